package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.internal.queue.WorkEntry;
import org.jspecify.annotations.Nullable;

/**
 * A requester on a port with TID RDMA. It announces a large write, and sends the segments that the responder grants. It
 * asks for a large read segment by segment, as its own chip gets ready for each.
 *
 * <p>The data keeps the PSNs of plain RC, and so its recovery too. An announcement and a grant take none: they are
 * repeated whenever the requester goes back.
 */
final class TidRequester extends RcRequester {
    // The limits of Linux's driver.
    private static final int MOST_READ_SEGMENTS = 6;
    static final int MOST_WRITES = 8;

    private enum Agreement {
        NOT_ASKED,
        ASKED,
        AGREED,
        REFUSED
    }

    /** How a request goes. */
    private enum Way {
        PLAIN,
        TID_WRITE,
        TID_READ
    }

    private Agreement agreement = Agreement.NOT_ASKED;

    /** The request after the latest write that was announced, and its first PSN. */
    private long unannouncedSend;

    private long unannouncedPsn;
    private long grantedPsn;

    private @Nullable TidSegments reads;
    /** The segment of a read that the chip is to expect next: its request, its offset in that, and its PSN. */
    private long unexpectedSend;

    private int unexpectedOffset;
    private long unexpectedPsn;

    TidRequester(RcContext qp) {
        super(qp);
    }

    @Override
    void start(int psn) {
        super.start(psn);
        agreement = TidSegments.suit(qp.mtuBytes) && !qp.isLoopback() ? Agreement.NOT_ASKED : Agreement.REFUSED;
        grantedPsn = psn;
        unexpectedSend = -1;
    }

    @Override
    void halt() {
        super.halt();
        if (reads != null) {
            reads.clear();
        }
    }

    @Override
    public boolean hasPacket() {
        if (!maySend()) {
            return false;
        }
        if (agreement == Agreement.ASKED) {
            return nextPsn == ackedPsn;
        }
        Way way = wayOf(nextSend);
        if (way != Way.PLAIN && agreement == Agreement.NOT_ASKED) {
            return nextSend == qp.oldestSend;
        }
        return switch (way) {
            case PLAIN -> !followsTidWrite() && super.hasPacket();
            case TID_WRITE -> mayAnnounce() || (nextPsn < grantedPsn && super.hasPacket());
            case TID_READ -> !followsTidWrite() && !followsPlainRead() && (mayExpect() || mayAskForSegment());
        };
    }

    @Override
    public @Nullable Packet nextPacket() {
        if (!hasPacket()) {
            return null;
        }
        Way way = wayOf(nextSend);
        if (agreement == Agreement.ASKED || (way != Way.PLAIN && agreement == Agreement.NOT_ASKED)) {
            agreement = Agreement.ASKED;
            return launch(Opfn.offer(qp, nextPsn++));
        }
        return switch (way) {
            case PLAIN -> super.nextPacket();
            case TID_WRITE -> mayAnnounce() ? announcement() : writeData();
            case TID_READ -> segmentRequest();
        };
    }

    @Override
    void receive(Packet packet) {
        if (agreement == Agreement.ASKED) {
            takeAnswerToOffer(packet);
        } else if (packet.opcode == Opcode.TID_WRITE_RESPONSE) {
            takeGrant(ackedPsn + Psn.distance(packet.psn, ackedPsn));
        } else {
            super.receive(packet);
            if (reads != null) {
                reads.arrivedUpTo(ackedPsn);
            }
        }
        qp.transport.provider.schedule(this);
    }

    @Override
    void rewind() {
        super.rewind();
        unannouncedSend = nextSend;
    }

    /** The time-out also runs while a write has nothing to send but for a grant. */
    @Override
    boolean awaitsAnswer() {
        return super.awaitsAnswer() || awaitsGrant();
    }

    private boolean awaitsGrant() {
        return unannouncedSend > nextSend && nextPsn >= grantedPsn;
    }

    /** One whose own memory is bad goes the plain way, to fail there. */
    private Way wayOf(long position) {
        if (agreement == Agreement.REFUSED || position >= qp.sends.tail()) {
            return Way.PLAIN;
        }
        WorkEntry send = qp.sendAt(position);
        if (send.bytes() < TidSegments.BYTES || send.bytes() % TidSegments.PAGE_BYTES != 0 || send.isInline()) {
            return Way.PLAIN;
        }
        ScatterList memory = qp.segmentsOf(send);
        boolean isRead = send.operation() == Operation.RDMA_READ;
        boolean qualifies = isRead
                ? memory.isAligned(TidSegments.PAGE_BYTES)
                : send.operation() == Operation.RDMA_WRITE
                        && !send.hasImmediate()
                        && send.remoteAddress() % TidSegments.PAGE_BYTES == 0;
        if (!qualifies
                || !memory.isValid(qp.transport.regions, qp.domain, isRead ? Region.LOCAL_WRITE : Region.LOCAL_READ)) {
            return Way.PLAIN;
        }
        return isRead ? Way.TID_READ : Way.TID_WRITE;
    }

    /** Only another of its kind may start before a TID write is complete. */
    private boolean followsTidWrite() {
        return ackedPsn < grantedPsn && grantedPsn <= nextPsn;
    }

    private boolean followsPlainRead() {
        return nextSend > qp.oldestSend
                && qp.sendAt(nextSend - 1).operation() == Operation.RDMA_READ
                && wayOf(nextSend - 1) == Way.PLAIN;
    }

    private void takeAnswerToOffer(Packet packet) {
        if (packet.opcode == Opcode.ATOMIC_ACKNOWLEDGE && Psn.distance(packet.psn, ackedPsn) == 0) {
            agreement = packet.atomicValue == Opfn.TID_RDMA ? Agreement.AGREED : Agreement.REFUSED;
            resumeAt(ackedPsn + 1);
            restartTimeout();
        }
    }

    /** Writes are announced ahead of their turn, as far as the next request of another kind. */
    private boolean mayAnnounce() {
        long position = Math.max(unannouncedSend, nextSend);
        return position - nextSend < MOST_WRITES
                && wayOf(position) == Way.TID_WRITE
                && (readsInFlight == 0 || !qp.sendAt(position).isFenced());
    }

    private Packet announcement() {
        boolean timerRuns = awaitsAnswer();
        if (unannouncedSend <= nextSend) {
            unannouncedSend = nextSend;
            unannouncedPsn = nextPsn - nextOffset / qp.mtuBytes;
        }
        WorkEntry send = qp.sendAt(unannouncedSend++);
        Packet packet = qp.newPacket(Opcode.TID_WRITE_REQUEST, unannouncedPsn);
        ConnectedContext.aim(packet, send, 0);
        unannouncedPsn += Psn.count(send.bytes(), qp.mtuBytes);
        if (!timerRuns) {
            restartTimeout();
        }
        return launch(packet);
    }

    /** A grant of nothing new says that the responder is alive, and waits for its chip. That costs no retry. */
    private void takeGrant(long psn) {
        if (psn > grantedPsn) {
            grantedPsn = psn;
            restartTimeout();
        } else if (psn == ackedPsn && awaitsGrant()) {
            renewRetries();
        }
    }

    private Packet writeData() {
        Packet packet = qp.cut(qp.sendAt(nextSend), nextOffset, nextPsn++);
        if (packet == null) {
            throw new IllegalStateException("the memory of a TID write has just been checked");
        }
        boolean endsWrite = packet.opcode.last;
        nextSend += endsWrite ? 1 : 0;
        nextOffset = endsWrite ? 0 : nextOffset + qp.mtuBytes;
        boolean endsSegment = nextOffset % TidSegments.BYTES == 0;
        packet.opcode = endsSegment ? Opcode.TID_WRITE_DATA_LAST : Opcode.TID_WRITE_DATA;
        packet.ackRequest = endsSegment || isWindowFull();
        return launch(packet);
    }

    /** Likewise, the chip gets ready for the reads that follow. */
    private boolean mayExpect() {
        return (reads == null || !reads.isFull()) && wayOf(Math.max(unexpectedSend, nextSend)) == Way.TID_READ;
    }

    private boolean mayAskForSegment() {
        return reads != null && reads.hasReady() && nextPsn < reads.readyPsn() && super.hasPacket();
    }

    /** Null while the chip is not ready. After a loss it asks for the rest of the segment. */
    private @Nullable Packet segmentRequest() {
        while (mayExpect()) {
            expectSegment();
        }
        if (!mayAskForSegment()) {
            return null;
        }
        WorkEntry send = qp.sendAt(nextSend);
        int bytes = send.bytes();
        Packet packet = qp.newPacket(Opcode.TID_READ_REQUEST, nextPsn);
        ConnectedContext.aim(packet, send, nextOffset);
        packet.dmaBytes = Math.min(bytes - nextOffset, TidSegments.BYTES - nextOffset % TidSegments.BYTES);
        packet.ackRequest = true;
        nextPsn += Psn.count(packet.dmaBytes, qp.mtuBytes);
        nextOffset = (nextOffset + packet.dmaBytes) % bytes;
        nextSend += nextOffset == 0 ? 1 : 0;
        readsInFlight++;
        return launch(packet);
    }

    private void expectSegment() {
        if (reads == null) {
            reads = new TidSegments(qp, MOST_READ_SEGMENTS, () -> qp.transport.provider.schedule(this));
        }
        if (unexpectedSend < nextSend) {
            unexpectedSend = nextSend;
            unexpectedOffset = 0;
            unexpectedPsn = nextPsn;
        }
        int readBytes = qp.sendAt(unexpectedSend).bytes();
        int bytes = Math.min(readBytes - unexpectedOffset, TidSegments.BYTES);
        unexpectedPsn += Psn.count(bytes, qp.mtuBytes);
        unexpectedOffset = (unexpectedOffset + bytes) % readBytes;
        unexpectedSend += unexpectedOffset == 0 ? 1 : 0;
        reads.expect(bytes, unexpectedPsn);
    }
}
