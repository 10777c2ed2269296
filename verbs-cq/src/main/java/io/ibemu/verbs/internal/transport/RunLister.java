package io.ibemu.verbs.internal.transport;

import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.queue.WorkEntry;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Lists the plain writes that come next in a send queue as a {@link WriteRun}, with one look at their key. */
final class RunLister {
    /** One packet gains nothing by a train. */
    private static final int FEWEST_PACKETS = 2;

    private final ArrayDeque<WriteRun> spares = new ArrayDeque<>(0);

    /**
     * Whole messages from a request on, or else that request's middle packets from an offset. Null if there are too few.
     *
     * @param maxPackets what the window allows
     */
    @Nullable
    WriteRun list(RcContext qp, long position, int offset, long maxPackets, int maxBytes) {
        WorkEntry send = qp.sendAt(position);
        boolean whole = offset == 0;
        boolean promising = whole
                ? send.bytes() <= qp.mtuBytes && position + FEWEST_PACKETS <= qp.sends.tail()
                : send.bytes() - offset > FEWEST_PACKETS * qp.mtuBytes;
        Region source = promising && send.isPlainWrite()
                ? qp.transport.regions.find(
                        send.firstKey(), qp.domain, send.firstAddress(), send.bytes(), Region.LOCAL_READ)
                : null;
        if (source == null || source.isForeign()) {
            return null;
        }
        WriteRun run = spares.isEmpty() ? new WriteRun(spares) : spares.removeLast();
        run.begin(qp, source, maxBytes);
        if (whole) {
            listMessages(run, qp, position, Math.min(qp.sends.tail(), position + maxPackets));
        } else {
            listMiddle(run, send, offset, qp.mtuBytes, maxPackets);
        }
        if (run.count() < FEWEST_PACKETS) {
            run.discard();
            return null;
        }
        return run;
    }

    private static void listMessages(WriteRun run, RcContext qp, long start, long end) {
        WorkEntry send = qp.sendAt(start);
        int lkey = send.firstKey();
        int rkey = send.remoteKey();
        for (long position = start; position < end; position++) {
            send = qp.sendAt(position);
            boolean alike = send.isPlainWrite() && send.firstKey() == lkey && send.remoteKey() == rkey;
            if (!alike
                    || send.bytes() > qp.mtuBytes
                    || !run.add(send.firstAddress(), send.remoteAddress(), send.bytes())) {
                return;
            }
        }
    }

    private static void listMiddle(WriteRun run, WorkEntry send, int offset, int mtuBytes, long maxPackets) {
        int at = offset;
        while (send.bytes() - at > mtuBytes
                && run.count() < maxPackets
                && run.add(send.firstAddress() + at, 0, mtuBytes)) {
            at += mtuBytes;
        }
    }
}
