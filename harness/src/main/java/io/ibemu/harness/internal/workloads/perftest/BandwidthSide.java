package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.Arrays;
import org.agrona.collections.IntArrayQueue;

/**
 * Keeps each QP's send queue full, taking the QPs in turn, and reposts what it receives. Latency is that of the
 * signalled requests, from the post to the completion.
 */
final class BandwidthSide extends Side {
    private static final int INDEX_BITS = 16;

    private final boolean sends;
    private final long[] posted;
    private final long[] completed;

    /** How many messages each QP will post of this size, once that is known. */
    private final long[] quota;

    /** For each QP, when its requests in flight were posted, by their number modulo the depth. */
    private final long[][] postedPs;

    private final IntArrayQueue qpsWithRoom = new IntArrayQueue(-1);
    private final IntArrayQueue reposts = new IntArrayQueue(-1);
    private int activeQps;

    BandwidthSide(Perftest test, IbDevice device, boolean sends) {
        super(
                test,
                device,
                test.options.txDepth,
                test.options.operation == Operation.SEND && (!sends || test.options.bidirectional));
        this.sends = sends;
        posted = new long[options.qps];
        completed = new long[options.qps];
        quota = new long[options.qps];
        postedPs = new long[sends ? options.qps : 0][options.txDepth];
    }

    @Override
    boolean isMeasured() {
        return sends;
    }

    @Override
    void startSize() {
        Arrays.fill(posted, 0);
        Arrays.fill(completed, 0);
        Arrays.fill(quota, Long.MAX_VALUE);
        activeQps = postedPs.length;
        for (int index = 0; index < activeQps; index++) {
            qpsWithRoom.addInt(index);
        }
        super.startSize();
    }

    @Override
    protected long price() {
        if (qpsWithRoom.isEmpty() && reposts.isEmpty()) {
            return NO_WORK;
        }
        return (qpsWithRoom.isEmpty() ? 0 : postPs())
                + reposts.size() * device.costs().postReceivePs();
    }

    @Override
    protected void work() {
        while (!reposts.isEmpty()) {
            postReceive(reposts.pollInt());
        }
        if (qpsWithRoom.isEmpty()) {
            return;
        }
        int index = qpsWithRoom.pollInt();
        long number = ++posted[index];
        boolean last = !test.wantsMore(number);
        if (last) {
            quota[index] = number;
        }
        postedPs[index][(int) (number % options.txDepth)] = test.nowPs();
        post(index, number << INDEX_BITS | index, last || number % options.signalEvery == 0);
        if (hasRoom(index)) {
            qpsWithRoom.addInt(index);
        }
    }

    @Override
    protected void completed(Completion completion) {
        if (takeReceive(completion)) {
            reposts.addInt((int) completion.id);
            return;
        }
        int index = (int) completion.id & ((1 << INDEX_BITS) - 1);
        long number = completion.id >>> INDEX_BITS;
        boolean hadRoom = hasRoom(index);
        test.latency.record(test.nowPs() - postedPs[index][(int) (number % options.txDepth)]);
        test.count(number - completed[index]);
        completed[index] = number;
        if (!hadRoom && hasRoom(index)) {
            qpsWithRoom.addInt(index);
        }
        if (number == quota[index] && --activeQps == 0) {
            test.senderDone(Arrays.stream(completed).sum());
        }
    }

    private boolean hasRoom(int index) {
        return posted[index] < quota[index] && posted[index] - completed[index] < options.txDepth;
    }
}
