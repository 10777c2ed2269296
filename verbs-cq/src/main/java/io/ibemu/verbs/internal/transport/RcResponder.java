package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.transport.IncomingMessage.Outcome;
import io.ibemu.verbs.kapi.provider.PacketSource;
import org.jspecify.annotations.Nullable;

/** The receiving side of a connection: executes requests once and in order, and answers with ACKs, NAKs and fetched data. */
sealed class RcResponder extends PacketSource permits TidResponder {
    private static final int NO_ANSWER = -1;

    final RcContext qp;
    private int expectedPsn;
    private int messages;

    /** After a NAK, packets that were already on their way are dropped in silence. */
    private boolean nakSent;

    /** Exists once a read or an atomic has come. From then on ACKs queue behind its data, since one that overtook would mean loss. */
    private @Nullable ReadBacklog reads;

    private @Nullable EarlyPackets early;

    private int queuedSyndrome = NO_ANSWER;
    private int queuedPsn;

    /** Why the QP fails when the queued NAK leaves. */
    private @Nullable Outcome failure;

    RcResponder(RcContext qp) {
        this.qp = qp;
    }

    void start(int psn) {
        expectedPsn = psn;
        messages = 0;
        nakSent = false;
    }

    int expectedPsn() {
        return expectedPsn;
    }

    void halt() {
        reads = null;
        if (early != null) {
            early.clear();
        }
        queuedSyndrome = NO_ANSWER;
        failure = null;
    }

    void receive(Packet packet) {
        take(packet);
        if (early != null) {
            takeDue(early);
        }
    }

    private void takeDue(EarlyPackets held) {
        for (Packet next = held.first();
                next != null && Psn.distance(next.psn, expectedPsn) <= 0;
                next = held.first()) {
            take(held.take());
            qp.transport.packets.recycle(next);
        }
    }

    private void take(Packet packet) {
        if (failure != null) {
            return;
        }
        int ahead = Psn.distance(packet.psn, expectedPsn);
        if (ahead == 0) {
            execute(packet);
        } else if (ahead > 0 && EarlyPackets.mayWait(packet, ahead, qp.transport)) {
            early = early != null ? early : new EarlyPackets(qp.transport);
            early.add(packet);
        } else if (ahead > 0) {
            reportGap();
        } else if (fetches(packet)) {
            backlog().addRepeat(packet, qp.mtuBytes);
            qp.transport.provider.schedule(this);
        } else if (packet.ackRequest) {
            answer(Syndrome.ACK, expectedPsn - 1);
        }
    }

    final void reportGap() {
        if (!nakSent) {
            nakSent = true;
            answer(Syndrome.SEQUENCE_NAK, expectedPsn);
        }
    }

    /** What it says to an offer of TID RDMA. */
    long answerTo(Packet offer) {
        return Opfn.REFUSED;
    }

    boolean takes(Packet leader, WriteRun run) {
        if (failure != null || leader.psn != expectedPsn || !qp.incoming.place(leader, run)) {
            return false;
        }
        expectedPsn = (expectedPsn + run.count()) & Psn.MASK;
        messages += leader.opcode.last ? run.count() : 0;
        nakSent = false;
        if (leader.ackRequest) {
            answer(Syndrome.ACK, expectedPsn - 1);
        }
        if (early != null) {
            takeDue(early);
        }
        return true;
    }

    private static boolean fetches(Packet request) {
        return request.opcode.kind == Opcode.Kind.READ_REQUEST || request.opcode.kind == Opcode.Kind.ATOMIC;
    }

    private void execute(Packet packet) {
        boolean fetches = fetches(packet);
        Outcome outcome = fetches ? queueFetch(packet) : qp.incoming.place(packet);
        if (outcome != Outcome.PLACED) {
            refuse(outcome);
            return;
        }
        int psns = packet.opcode.kind == Opcode.Kind.READ_REQUEST ? Psn.count(packet.dmaBytes, qp.mtuBytes) : 1;
        expectedPsn = (expectedPsn + psns) & Psn.MASK;
        messages += packet.opcode.last ? 1 : 0;
        nakSent = false;
        if (fetches) {
            qp.transport.provider.schedule(this);
        } else if (packet.ackRequest && qp.isReceiving()) {
            answer(Syndrome.ACK, packet.psn);
        }
    }

    /** An atomic takes effect now, and a read as its packets are cut. */
    private Outcome queueFetch(Packet request) {
        if (Opfn.isOffer(request)) {
            backlog().addAtomic(request.psn, answerTo(request));
            return Outcome.PLACED;
        }
        int access = request.opcode.kind == Opcode.Kind.READ_REQUEST ? Region.REMOTE_READ : Region.REMOTE_ATOMIC;
        if (qp.incoming.isInProgress()
                || (qp.remoteAccess & access) == 0
                || backlog().fresh() >= qp.maxIncomingReads) {
            return Outcome.INVALID;
        }
        if (access == Region.REMOTE_READ) {
            if (request.dmaBytes > 0
                    && qp.transport.regions.find(
                                    request.rkey, qp.domain, request.remoteAddress, request.dmaBytes, access)
                            == null) {
                return Outcome.BAD_TARGET;
            }
            backlog().addRead(request, qp.mtuBytes);
            return Outcome.PLACED;
        }
        if (request.remoteAddress % Long.BYTES != 0) {
            return Outcome.INVALID;
        }
        Region target = qp.transport.regions.find(request.rkey, qp.domain, request.remoteAddress, Long.BYTES, access);
        if (target == null) {
            return Outcome.BAD_TARGET;
        }
        long original = target.getLong(request.remoteAddress);
        if (target.isLost()) {
            return whyLost(target);
        }
        if (request.opcode == Opcode.FETCH_ADD) {
            target.putLong(request.remoteAddress, original + request.atomicValue);
        } else if (original == request.atomicCompare) {
            target.putLong(request.remoteAddress, request.atomicValue);
        }
        backlog().addAtomic(request.psn, original);
        return Outcome.PLACED;
    }

    private ReadBacklog backlog() {
        if (reads == null) {
            reads = new ReadBacklog();
        }
        return reads;
    }

    private static Outcome whyLost(@Nullable Region region) {
        return region != null && region.isOrphaned() ? Outcome.ORPHANED : Outcome.BAD_TARGET;
    }

    /** The peer of a process that has ended gets no answer, and so runs out of retries. */
    private void refuse(Outcome outcome) {
        if (outcome == Outcome.ORPHANED) {
            qp.toError();
            return;
        }
        nakSent = true;
        failure = outcome == Outcome.NO_RECEIVE ? null : outcome;
        answer(
                switch (outcome) {
                    case NO_RECEIVE -> Syndrome.RNR_NAK | qp.retries.minRnrTimer();
                    case BAD_TARGET -> Syndrome.ACCESS_NAK;
                    case BAD_RECEIVE -> Syndrome.OPERATION_NAK;
                    default -> Syndrome.INVALID_REQUEST_NAK;
                },
                expectedPsn);
    }

    private void answer(int syndrome, int psn) {
        if (reads == null) {
            qp.transport.provider.acknowledge(response(Opcode.ACKNOWLEDGE, syndrome, psn), qp.number);
            failIfDue();
        } else {
            queuedSyndrome = syndrome;
            queuedPsn = psn;
            qp.transport.provider.schedule(this);
        }
    }

    /** The program learns of it from the receive's completion, if the receive is to blame, and else from an event. */
    private void failIfDue() {
        Outcome cause = failure;
        if (cause == Outcome.TOO_LONG_FOR_RECEIVE || cause == Outcome.BAD_RECEIVE) {
            qp.failReceive(cause == Outcome.BAD_RECEIVE ? Status.LOCAL_PROTECTION_ERROR : Status.LOCAL_LENGTH_ERROR);
        } else if (cause != null) {
            qp.toError();
            qp.raise(cause == Outcome.BAD_TARGET ? AsyncEvent.Type.QP_ACCESS_ERROR : AsyncEvent.Type.QP_REQUEST_ERROR);
        }
    }

    final Packet response(Opcode opcode, int syndrome, int psn) {
        Packet packet = qp.newPacket(opcode, psn);
        packet.syndrome = syndrome;
        packet.msn = messages & Psn.MASK;
        if (qp.spreads && reads != null) {
            packet.mark(Packet.MAY_BE_EARLY | (opcode.kind == Opcode.Kind.READ_RESPONSE ? Packet.SPREAD : 0));
        }
        return packet;
    }

    @Override
    public boolean hasPacket() {
        return reads != null && (reads.isEmpty() ? queuedSyndrome != NO_ANSWER : !qp.isResting());
    }

    @Override
    public boolean formsTrains() {
        return true;
    }

    @Override
    public int sl() {
        return qp.sl;
    }

    @Override
    public int qpNumber() {
        return qp.number;
    }

    @Override
    public @Nullable Packet nextPacket() {
        if (!hasPacket()) {
            return null;
        }
        if (!backlog().isEmpty()) {
            return fetchedData(backlog());
        }
        Packet answer = response(Opcode.ACKNOWLEDGE, queuedSyndrome, queuedPsn);
        queuedSyndrome = NO_ANSWER;
        failIfDue();
        return answer;
    }

    private @Nullable Packet fetchedData(ReadBacklog backlog) {
        ReadBacklog.Read read = backlog.oldest();
        Packet packet = read.atomic ? atomicResult(read) : readData(read);
        if (packet == null) {
            failure = whyLost(sourceOf(read));
            // This NAK keeps its place behind the data of earlier reads.
            Packet nak =
                    failure == Outcome.ORPHANED ? null : response(Opcode.ACKNOWLEDGE, Syndrome.ACCESS_NAK, read.psn);
            failIfDue();
            return nak;
        }
        backlog.served(packet.payloadBytes);
        qp.launched(packet);
        return packet;
    }

    private Packet atomicResult(ReadBacklog.Read atomic) {
        Packet packet = response(Opcode.ATOMIC_ACKNOWLEDGE, Syndrome.ACK, atomic.psn);
        packet.atomicValue = atomic.original;
        return packet;
    }

    /** Null if the memory may not be read. */
    private @Nullable Packet readData(ReadBacklog.Read read) {
        Region source = sourceOf(read);
        if (source == null && read.leftBytes > 0) {
            return null;
        }
        boolean last = read.leftBytes <= qp.mtuBytes;
        Opcode opcode = read.isTid ? Opcode.TID_READ_RESPONSE : Opcode.ofReadResponse(!read.started, last);
        Packet packet = response(opcode, Syndrome.ACK, read.psn);
        packet.ackRequest = read.isTid && last;
        packet.payloadBytes = Math.min(read.leftBytes, qp.mtuBytes);
        if (source != null) {
            source.willRead(read.address + read.leftBytes, !read.started);
            source.copyTo(packet, 0, read.address, packet.payloadBytes);
            if (source.isLost()) {
                qp.transport.packets.recycle(packet);
                return null;
            }
        }
        return packet;
    }

    private @Nullable Region sourceOf(ReadBacklog.Read read) {
        return qp.transport.regions.find(read.rkey, qp.domain, read.address, read.leftBytes, Region.REMOTE_READ);
    }
}
