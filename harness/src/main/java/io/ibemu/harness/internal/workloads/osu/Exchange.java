package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/** One rank's part in a pattern of messages, as rounds. A round starts when all of the one before has completed. */
abstract class Exchange {
    private static final int DATA_TAG = 0;

    final Rank rank;
    final int self;
    final int ranks;
    int pending;

    Exchange(Rank rank) {
        this.rank = rank;
        self = rank.number();
        ranks = rank.job().size();
    }

    /** Posts the operations of a round, which may be none, or returns false if it is past the last. */
    abstract boolean post(int round, int sizeBytes);

    final void send(int peer, int bytes) {
        pending++;
        rank.send(peer, DATA_TAG, bytes, 0);
    }

    final void receive(int peer) {
        pending++;
        rank.receive(peer, DATA_TAG, 0);
    }

    final void signal(int peer) {
        pending++;
        rank.send(peer, Message.CONTROL_TAG, 0, 0);
    }

    final void awaitSignal(int peer) {
        pending++;
        rank.receive(peer, Message.CONTROL_TAG, 0);
    }

    final void compute(long durationPs) {
        pending++;
        rank.compute(durationPs, 0);
    }

    /** The rank so many places on, round the ring. */
    final int at(int distance) {
        return Math.floorMod(self + distance, ranks);
    }
}
