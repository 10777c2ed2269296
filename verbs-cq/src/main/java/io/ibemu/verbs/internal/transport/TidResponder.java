package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.AsyncEvent;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A responder on a port with TID RDMA. It grants an announced write segment by segment, as its chip gets ready for each.
 * The data is then checked, placed and acknowledged as that of a plain write.
 *
 * <p>PSNs here are longs that never wrap.
 */
final class TidResponder extends RcResponder {
    private static final int MOST_SEGMENTS = 4;
    /** As in Linux, a requester that stays silent for so many of its time-outs loses its segments, and the QP fails. */
    private static final int PATIENCE_TIMEOUTS = 56;

    /** An announced write. */
    private static final class Write {
        long psn;
        long endPsn;
        long address;
        int rkey;
        int bytes;
    }

    /** What exists once a peer has agreed. */
    private final class Writes {
        /** After a loss, the requester may be ahead by as many as have been granted. */
        final Write[] ring = new Write[TidRequester.MOST_WRITES + MOST_SEGMENTS];

        final TidSegments segments = new TidSegments(qp, MOST_SEGMENTS, TidResponder.this::grant);
        final Timer reaper = new Timer(qp.transport.loop(), TidResponder.this::giveUp);

        Writes() {
            Arrays.setAll(ring, slot -> new Write());
        }

        Write at(long position) {
            return ring[(int) (position % ring.length)];
        }
    }

    private @Nullable Writes writes;
    private long patiencePs;
    private long arrivedPsn;
    /** The oldest write, that of the next segment to expect, and the one after the latest. */
    private long head;

    private long unexpected;
    private long tail;
    private int unexpectedOffset;

    TidResponder(RcContext qp) {
        super(qp);
    }

    @Override
    void halt() {
        super.halt();
        head = tail;
        unexpected = tail;
        unexpectedOffset = 0;
        if (writes != null) {
            writes.segments.clear();
            writes.reaper.release();
            writes = null;
        }
    }

    @Override
    long answerTo(Packet offer) {
        if (!TidSegments.suit(qp.mtuBytes)) {
            return Opfn.REFUSED;
        }
        writes = writes != null ? writes : new Writes();
        patiencePs = PATIENCE_TIMEOUTS * Opfn.timeoutPs(offer);
        return Opfn.TID_RDMA;
    }

    @Override
    void receive(Packet packet) {
        Writes agreed = writes;
        if (agreed == null) {
            super.receive(packet);
            return;
        }
        if (packet.opcode == Opcode.TID_WRITE_REQUEST) {
            takeAnnouncement(agreed, packet);
        } else if (!packet.opcode.isExpected || packet.psn != expectedPsn() || restore(agreed, packet)) {
            super.receive(packet);
        }
        if (writes != null) {
            advance(agreed);
        }
    }

    /** One that comes again is told how far the grants have got. */
    private void takeAnnouncement(Writes agreed, Packet packet) {
        catchUp();
        long nextPsn = head == tail ? arrivedPsn : agreed.at(tail - 1).endPsn;
        int ahead = Psn.distance(packet.psn, nextPsn);
        if (ahead > 0) {
            reportGap();
        } else if (ahead < 0 && head != tail) {
            grant();
        } else if (ahead == 0 && tail - head < agreed.ring.length) {
            Write write = agreed.at(tail++);
            write.psn = nextPsn;
            write.endPsn = nextPsn + Psn.count(packet.dmaBytes, qp.mtuBytes);
            write.address = packet.remoteAddress;
            write.rkey = packet.rkey;
            write.bytes = packet.dmaBytes;
        }
    }

    /** Makes the next packet one of a plain write. Returns false if it has no segment, and so the chip drops it. */
    private boolean restore(Writes agreed, Packet packet) {
        if (!agreed.segments.hasReady()) {
            return false;
        }
        Write write = agreed.at(head);
        packet.opcode = Opcode.ofRequest(false, true, arrivedPsn == write.psn, arrivedPsn + 1 == write.endPsn, false);
        packet.remoteAddress = write.address;
        packet.rkey = write.rkey;
        packet.dmaBytes = write.bytes;
        return true;
    }

    private void advance(Writes agreed) {
        catchUp();
        agreed.segments.arrivedUpTo(arrivedPsn);
        while (head < unexpected && agreed.at(head).endPsn <= arrivedPsn) {
            head++;
        }
        while (unexpected < tail && !agreed.segments.isFull()) {
            Write write = agreed.at(unexpected);
            int bytes = Math.min(write.bytes - unexpectedOffset, TidSegments.BYTES);
            unexpectedOffset += bytes;
            agreed.segments.expect(bytes, write.psn + Psn.count(unexpectedOffset, qp.mtuBytes));
            if (unexpectedOffset == write.bytes) {
                unexpected++;
                unexpectedOffset = 0;
            }
        }
        restartReaper(agreed);
    }

    private void catchUp() {
        arrivedPsn += Psn.distance(expectedPsn(), arrivedPsn);
    }

    /** A grant names the PSN before which all may be sent, so a later one makes up for one that is lost. */
    private void grant() {
        Writes agreed = Objects.requireNonNull(writes);
        long psn = agreed.segments.hasReady() ? agreed.segments.readyPsn() : arrivedPsn;
        qp.transport.provider.acknowledge(response(Opcode.TID_WRITE_RESPONSE, Syndrome.ACK, (int) psn), qp.number);
        restartReaper(agreed);
    }

    private void restartReaper(Writes agreed) {
        if (agreed.segments.hasReady() && patiencePs > 0) {
            agreed.reaper.setAfter(patiencePs);
        } else {
            agreed.reaper.cancel();
        }
    }

    private void giveUp() {
        qp.toError();
        qp.raise(AsyncEvent.Type.QP_FATAL);
    }
}
