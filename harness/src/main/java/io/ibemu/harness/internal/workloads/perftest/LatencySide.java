package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.kapi.device.IbDevice;

/**
 * Plays ping-pong, and reports half the round trip. A read needs no player at the far end, and is reported whole.
 *
 * <p>The real {@code ib_write_lat} spins on the last byte of its buffer. Here each write carries immediate data, whose
 * completion shows at that same moment; the receive that it consumes is not charged for.
 */
final class LatencySide extends Side {
    /** Send completions can lag the answers to them, by as much as an ACK time-out. */
    private static final int SEND_DEPTH = 64;

    private final boolean client;
    private final boolean reads;
    private boolean myTurn;
    private boolean repostDue;
    private int uncompletedSends;
    private long rounds;
    private long roundStartPs;

    LatencySide(Perftest test, IbDevice device, boolean client) {
        super(test, device, SEND_DEPTH, test.options.operation != Operation.RDMA_READ);
        this.client = client;
        reads = options.operation == Operation.RDMA_READ;
        request.hasImmediate = options.operation == Operation.RDMA_WRITE;
    }

    @Override
    boolean isMeasured() {
        return client;
    }

    @Override
    void startSize() {
        rounds = 0;
        myTurn = client;
        roundStartPs = test.nowPs();
        super.startSize();
    }

    @Override
    protected long price() {
        if (!myTurn || uncompletedSends == SEND_DEPTH) {
            return NO_WORK;
        }
        return postPs()
                + (repostDue && options.operation == Operation.SEND
                        ? device.costs().postReceivePs()
                        : 0);
    }

    @Override
    protected void work() {
        if (repostDue) {
            postReceive(0);
            repostDue = false;
        }
        myTurn = false;
        uncompletedSends++;
        post(0, 0, true);
    }

    @Override
    protected void completed(Completion completion) {
        if (takeReceive(completion)) {
            repostDue = true;
            answered();
        } else {
            uncompletedSends--;
            if (reads) {
                answered();
            }
        }
    }

    private void answered() {
        myTurn = true;
        if (!client) {
            return;
        }
        long tripPs = test.nowPs() - roundStartPs;
        roundStartPs = test.nowPs();
        test.latency.record(reads ? tripPs : tripPs / 2);
        test.count(1);
        if (!test.wantsMore(++rounds)) {
            myTurn = false;
            test.senderDone(rounds);
        }
    }
}
