package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.harness.internal.workloads.PollingThread;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbPd;
import java.util.Collections;

/** One side of a perftest run: its QPs, its buffer, and the receives that it keeps posted. */
abstract class Side extends PollingThread {
    /** perftest polls this many completions at a time. */
    private static final int POLL_BATCH = 16;

    final Perftest test;
    final PerftestOptions options;
    final SendRequest request = new SendRequest();
    private final ReceiveRequest receive = new ReceiveRequest();
    private final MemoryRegion memory;
    private final QueuePair[] qps;
    private final int[] peerQpNumbers;
    private final boolean receives;
    private final int receiveBytes;
    private long received;
    private long lastReceivedPs;

    /** @param receives whether the peer's messages consume receives */
    Side(Perftest test, IbDevice device, int sendDepth, boolean receives) {
        super(test, device, test.options.qps * (sendDepth + test.options.rxDepth), POLL_BATCH);
        this.test = test;
        this.receives = receives;
        options = test.options;
        receiveBytes = (int) Math.min(
                Integer.MAX_VALUE,
                (long) Collections.max(options.sizes) + (options.type == QueuePair.Type.UD ? Headers.GRH_BYTES : 0));
        IbPd pd = device.allocateProtectionDomain();
        memory = pd.registerLengthOnly(Integer.MAX_VALUE);
        qps = new QueuePair[options.qps];
        peerQpNumbers = new int[qps.length];
        for (int i = 0; i < qps.length; i++) {
            qps[i] = pd.createQueuePair(options.type, cq, sendDepth, cq, receives ? options.rxDepth : 0);
        }
    }

    /** Whether its messages count in the result. */
    abstract boolean isMeasured();

    void startSize() {
        received = 0;
        wake();
    }

    /** Learns the peer's buffer and QPs, and fills the receive queues, all before the clock starts. */
    final void meet(Side peer) {
        request.remote(peer.memory.address(), peer.memory.rkey());
        for (int index = 0; index < qps.length; index++) {
            peerQpNumbers[index] = peer.qps[index].number();
            for (int i = 0; receives && i < options.rxDepth; i++) {
                postReceive(index);
            }
        }
    }

    final IbDevice device() {
        return device;
    }

    final QueuePair qp(int index) {
        return qps[index];
    }

    final long received() {
        return received;
    }

    final long lastReceivedPs() {
        return lastReceivedPs;
    }

    final long postPs() {
        boolean inline = isInline() && options.operation != Operation.RDMA_READ;
        return inline
                ? device.costs().postInlinePs(test.sizeBytes())
                : device.costs().postSendPs();
    }

    final void post(int index, long id, boolean signalled) {
        request.send(id, memory, 0, test.sizeBytes());
        request.operation = options.operation;
        request.signalled = signalled;
        request.inline = isInline();
        request.remoteQp = peerQpNumbers[index];
        if (!qps[index].postSend(request)) {
            throw new IllegalStateException(device.name() + " posted to a full send queue");
        }
    }

    /** Counts a completion if it is a receive, and tells whether it is. Its id is the index of its QP. */
    final boolean takeReceive(Completion completion) {
        boolean isReceive =
                completion.operation == Operation.RECEIVE || completion.operation == Operation.RECEIVE_RDMA_WRITE;
        if (isReceive) {
            received++;
            lastReceivedPs = test.nowPs();
        }
        return isReceive;
    }

    final void postReceive(int index) {
        qps[index].postReceive(receive.into(index, memory, 0, receiveBytes));
    }

    private boolean isInline() {
        return test.sizeBytes() <= options.inlineBytes;
    }
}
