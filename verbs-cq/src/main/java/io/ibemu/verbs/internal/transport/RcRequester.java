package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.provider.PacketSource;
import org.jspecify.annotations.Nullable;

/**
 * The sending side of a connection: cuts requests into packets, completes them as they are acknowledged, and goes back
 * to the first unacknowledged packet after a loss.
 *
 * <p>PSNs here are longs that never wrap, with {@code oldestPsn <= ackedPsn <= nextPsn <= sentPsn}.
 */
sealed class RcRequester extends PacketSource permits TidRequester {
    private static final int RETRY_FOR_EVER = 7;

    final RcContext qp;
    private @Nullable Timer timer;

    /** The first PSN of the oldest incomplete request. */
    private long oldestPsn;

    /** The first PSN not yet acknowledged. */
    long ackedPsn;

    /** The next packet to send: its PSN, its request, and its offset in that request. */
    long nextPsn;

    long nextSend;
    int nextOffset;

    /** The next packets that are whole, in mid-message and only a length, so that they need no look at the request. */
    private int blankPackets;

    private Opcode blankOpcode = Opcode.SEND_MIDDLE;

    /** The PSN after the highest ever sent. */
    private long sentPsn;

    /** The PSN after the latest packet that asked for an answer. The time-out runs while this is unacknowledged. */
    private long awaitedPsn;

    /** Atomics count as reads. */
    int readsInFlight;

    /** The PSN after the latest packet that was spread. Until that is acknowledged, any later one may pass it. */
    private long spreadPsn;

    private @Nullable EarlyPackets early;

    private int retriesLeft;
    private int rnrRetriesLeft;
    private boolean waitingOutRnr;

    /** Set from a retry until the next progress, so that one loss costs one retry however many packets reveal it. */
    private boolean recovering;

    /** Whether the request at {@code nextSend} names bad memory. It fails once those before it have completed. */
    private boolean faulted;

    RcRequester(RcContext qp) {
        this.qp = qp;
    }

    void start(int psn) {
        resumeAt(psn);
    }

    /** With nothing in flight, the oldest request is to start at a PSN. */
    final void resumeAt(long psn) {
        oldestPsn = psn;
        ackedPsn = psn;
        sentPsn = psn;
        spreadPsn = psn;
        renewRetries();
        rewind();
    }

    /** That of the next packet that has never been sent. */
    int newPsn() {
        return (int) sentPsn & Psn.MASK;
    }

    void halt() {
        waitingOutRnr = false;
        if (early != null) {
            early.clear();
        }
        if (timer != null) {
            timer.release();
        }
    }

    @Override
    public boolean hasPacket() {
        if (!maySend() || isWindowFull()) {
            return false;
        }
        return blankPackets > 0
                || (nextSend < qp.sends.tail() && (readsInFlight == 0 || mayFollowReads(qp.sendAt(nextSend))));
    }

    final boolean maySend() {
        return qp.isSending() && !waitingOutRnr && !faulted && !qp.isResting();
    }

    final boolean isWindowFull() {
        return nextPsn - ackedPsn >= qp.transport.constants.windowPackets();
    }

    private boolean mayFollowReads(WorkEntry send) {
        return !send.isFenced() && (readsInFlight < qp.maxReads || !WorkEntry.fetches(send.operation()));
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
        Packet packet = blankPackets > 0 ? blankPacket() : packetOf(qp.sendAt(nextSend));
        if (packet == null) {
            faulted = true;
            reportFault();
            return null;
        }
        return launch(packet);
    }

    @Override
    public @Nullable Packet nextListedTrain(int sourceLid, int maxBytes) {
        if (!hasPacket() || blankPackets > 0 || qp.isPaced()) {
            return null;
        }
        long windowLeft = qp.transport.constants.windowPackets() - (nextPsn - ackedPsn);
        WriteRun run = qp.transport.runs().list(qp, nextSend, nextOffset, windowLeft, maxBytes);
        if (run == null) {
            return null;
        }
        boolean whole = nextOffset == 0;
        Packet leader = qp.newPacket(whole ? Opcode.WRITE_ONLY : Opcode.WRITE_MIDDLE, nextPsn);
        leader.rkey = qp.sendAt(nextSend).remoteKey();
        run.leadBy(leader, sourceLid);
        nextPsn += run.count();
        nextSend += whole ? run.count() : 0;
        nextOffset += whole ? 0 : run.bytes();
        leader.ackRequest = whole || isAckDue();
        inline = false;
        return launch(leader);
    }

    final Packet launch(Packet packet) {
        qp.launched(packet);
        if (qp.spreads) {
            allowReordering(packet);
        }
        sentPsn = Math.max(sentPsn, nextPsn);
        if (packet.ackRequest) {
            boolean timerRuns = awaitedPsn > ackedPsn;
            awaitedPsn = nextPsn;
            if (!timerRuns) {
                restartTimeout();
            }
        }
        return packet;
    }

    /** A write with immediate data takes a receive, and so keeps its route as a send does. */
    private void allowReordering(Packet packet) {
        if (packet.opcode.kind == Opcode.Kind.WRITE
                && !qp.sendAt(packet.opcode.last ? nextSend - 1 : nextSend).hasImmediate()) {
            packet.mark(Packet.SPREAD);
            spreadPsn = Math.max(spreadPsn, nextPsn);
        }
        if (spreadPsn > ackedPsn) {
            packet.mark(Packet.MAY_BE_EARLY);
        }
    }

    @Override
    public int readAhead() {
        return (int) (latestReadyPs + awaitedPsn) + qp.readAheadAddress() + qp.transport.constants.windowPackets();
    }

    private @Nullable Packet packetOf(WorkEntry send) {
        return WorkEntry.fetches(send.operation()) ? fetchRequest(send) : dataPacket(send);
    }

    private Packet blankPacket() {
        Packet packet = qp.newPacket(blankOpcode, nextPsn++);
        packet.payloadBytes = qp.mtuBytes;
        packet.ackRequest = isAckDue();
        nextOffset += qp.mtuBytes;
        blankPackets--;
        return packet;
    }

    private boolean isAckDue() {
        return nextPsn - awaitedPsn >= qp.transport.constants.ackIntervalPackets();
    }

    private @Nullable Packet dataPacket(WorkEntry send) {
        Packet packet = qp.cut(send, nextOffset, nextPsn);
        if (packet == null) {
            return null;
        }
        nextPsn++;
        Opcode opcode = packet.opcode;
        packet.ackRequest = opcode.last || isAckDue();
        inline = opcode.first && opcode.last && send.isInline();
        if (opcode.last) {
            nextSend++;
            nextOffset = 0;
            return packet;
        }
        nextOffset += qp.mtuBytes;
        if (packet.dataBytes == 0 && (send.isInline() || qp.transport.segments.isOneSegment())) {
            blankPackets = Psn.count(send.bytes() - nextOffset, qp.mtuBytes) - 1;
            blankOpcode = opcode.kind == Opcode.Kind.WRITE ? Opcode.WRITE_MIDDLE : Opcode.SEND_MIDDLE;
        }
        return packet;
    }

    /** A read takes one PSN for each packet of its response. After a loss it asks only for what is missing. */
    private @Nullable Packet fetchRequest(WorkEntry send) {
        Packet packet = qp.fetch(send, nextOffset, nextPsn);
        if (packet == null) {
            return null;
        }
        packet.ackRequest = true;
        inline = true;
        nextPsn += Psn.count(packet.dmaBytes, qp.mtuBytes);
        nextSend++;
        nextOffset = 0;
        readsInFlight++;
        return packet;
    }

    /** Takes an ACK, a NAK or a response. Each also acknowledges every packet before its own PSN. */
    void receive(Packet packet) {
        take(packet);
        if (early != null) {
            takeDue(early);
        }
    }

    private void takeDue(EarlyPackets held) {
        for (Packet next = held.first(); next != null && !followsMissingData(next); next = held.first()) {
            take(held.take());
            qp.transport.packets.recycle(next);
        }
    }

    /** Whether an answer lies beyond what has come of the oldest request, and that is a read. */
    private boolean followsMissingData(Packet answer) {
        return Psn.distance(answer.psn, ackedPsn) + (Syndrome.isAck(answer) ? 1 : 0) > 0
                && ackedPsn < sentPsn
                && WorkEntry.fetches(qp.sendAt(qp.oldestSend).operation());
    }

    private void take(Packet packet) {
        long psn = ackedPsn + Psn.distance(packet.psn, ackedPsn);
        if (psn < ackedPsn || psn >= sentPsn) {
            return;
        }
        long ackedBefore = ackedPsn;
        boolean isAck = Syndrome.isAck(packet);
        boolean inOrder = acknowledgeUpTo(isAck ? psn + 1 : psn);
        if (inOrder && packet.opcode != Opcode.ACKNOWLEDGE) {
            takeResponse(packet);
        }
        qp.announceSends();
        if (ackedPsn > ackedBefore && qp.isSending()) {
            progressed();
        }
        if (!qp.isSending()) {
            return;
        }
        if (!inOrder && EarlyPackets.mayWait(packet, psn - ackedPsn, qp.transport)) {
            early = early != null ? early : new EarlyPackets(qp.transport);
            early.add(packet);
        } else if (!inOrder) {
            retryOnce();
        } else if (packet.opcode == Opcode.ACKNOWLEDGE && !isAck) {
            takeNak(packet.syndrome);
        }
        qp.transport.provider.schedule(this);
    }

    /** Returns false on meeting a read whose response has not come, and so must have been lost. */
    private boolean acknowledgeUpTo(long psn) {
        while (ackedPsn < psn) {
            WorkEntry send = qp.sendAt(qp.oldestSend);
            if (WorkEntry.fetches(send.operation())) {
                return false;
            }
            advance(send, psn);
            if (!qp.isSending()) {
                return false;
            }
        }
        return true;
    }

    private void takeResponse(Packet packet) {
        WorkEntry send = qp.sendAt(qp.oldestSend);
        int offset = (int) (ackedPsn - oldestPsn) * qp.mtuBytes;
        boolean atomic = packet.opcode == Opcode.ATOMIC_ACKNOWLEDGE;
        boolean expected = atomic
                ? WorkEntry.isAtomic(send.operation())
                : send.operation() == Operation.RDMA_READ
                        && packet.payloadBytes == Math.min(qp.mtuBytes, send.bytes() - offset);
        if (!expected) {
            qp.completeSend(Status.LOCAL_LENGTH_ERROR);
            return;
        }
        ScatterList segments = qp.segmentsOf(send);
        boolean stored = atomic
                ? segments.scatter(qp.transport.regions, qp.domain, packet.atomicValue)
                : segments.scatter(qp.transport.regions, qp.domain, offset, packet);
        if (!stored) {
            qp.completeSend(Status.LOCAL_PROTECTION_ERROR);
        } else if (advance(send, ackedPsn + 1) || packet.ackRequest) {
            // Only the last packet of a TID segment has that bit, and each segment counts as a read.
            readsInFlight--;
        }
    }

    /** Acknowledges the oldest request up to a PSN, and tells whether that completed it. */
    private boolean advance(WorkEntry oldest, long psn) {
        long endPsn = oldestPsn + Psn.count(oldest.bytes(), qp.mtuBytes);
        ackedPsn = Math.min(psn, endPsn);
        if (ackedPsn < endPsn) {
            return false;
        }
        oldestPsn = endPsn;
        qp.completeSendInBatch(oldest, Status.SUCCESS);
        return true;
    }

    private void progressed() {
        renewRetries();
        if (nextPsn < ackedPsn) {
            rewind();
        }
        restartTimeout();
        reportFault();
    }

    private void takeNak(int syndrome) {
        if (syndrome == Syndrome.SEQUENCE_NAK) {
            qp.transport.sequenceNaks++;
            qp.transport.show("sequence NAK received", qp.number);
            retryOnce();
        } else if (Syndrome.isRnrNak(syndrome)) {
            waitOutRnr(Syndrome.rnrWaitPs(syndrome));
        } else if (syndrome == Syndrome.ACCESS_NAK) {
            qp.completeSend(Status.REMOTE_ACCESS_ERROR);
        } else {
            qp.completeSend(
                    syndrome == Syndrome.OPERATION_NAK ? Status.REMOTE_OPERATION_ERROR : Status.REMOTE_INVALID_REQUEST);
        }
    }

    private void waitOutRnr(long waitPs) {
        qp.transport.rnrNaks++;
        qp.transport.show("RNR NAK received", qp.number);
        if (waitingOutRnr) {
            return;
        }
        if (qp.retries.rnrRetry() != RETRY_FOR_EVER && rnrRetriesLeft-- == 0) {
            qp.completeSend(Status.RNR_RETRY_EXCEEDED);
            return;
        }
        retriesLeft = qp.retries.retryCount();
        rewind();
        waitingOutRnr = true;
        timer().setAfter(waitPs);
    }

    private void timerExpired() {
        if (waitingOutRnr) {
            waitingOutRnr = false;
        } else {
            qp.transport.ackTimeouts++;
            qp.transport.show("ACK time-out", qp.number);
            retry();
        }
        qp.transport.provider.schedule(this);
    }

    private void retryOnce() {
        if (!recovering && !waitingOutRnr) {
            retry();
        }
    }

    private void retry() {
        if (retriesLeft-- == 0) {
            qp.completeSend(Status.RETRY_EXCEEDED);
            return;
        }
        recovering = true;
        rewind();
        restartTimeout();
    }

    void rewind() {
        nextPsn = ackedPsn;
        nextSend = qp.oldestSend;
        nextOffset = (int) (ackedPsn - oldestPsn) * qp.mtuBytes;
        awaitedPsn = ackedPsn;
        readsInFlight = 0;
        blankPackets = 0;
        faulted = false;
    }

    final void renewRetries() {
        retriesLeft = qp.retries.retryCount();
        rnrRetriesLeft = qp.retries.rnrRetry();
        recovering = false;
    }

    boolean awaitsAnswer() {
        return awaitedPsn > ackedPsn;
    }

    /** The wait after an RNR NAK has the same timer, and is left alone. */
    final void restartTimeout() {
        if (waitingOutRnr) {
            return;
        }
        if (awaitsAnswer() && qp.retries.timeout() != 0) {
            timer().setAfter(Time.ofExponent(qp.retries.timeout()));
        } else {
            timer().cancel();
        }
    }

    private void reportFault() {
        if (faulted && qp.oldestSend == nextSend) {
            qp.completeSend(Status.LOCAL_PROTECTION_ERROR);
        }
    }

    private Timer timer() {
        if (timer == null) {
            timer = new Timer(qp.transport.loop(), this::timerExpired);
        }
        return timer;
    }
}
