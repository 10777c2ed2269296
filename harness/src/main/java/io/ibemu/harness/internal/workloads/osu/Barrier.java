package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/** The dissemination barrier: in round k each rank signals the one 2^k places on. */
final class Barrier extends Exchange {
    Barrier(Rank rank) {
        super(rank);
    }

    @Override
    boolean post(int round, int sizeBytes) {
        int distance = 1 << round;
        if (distance >= ranks) {
            return false;
        }
        awaitSignal(at(-distance));
        signal(at(distance));
        return true;
    }
}
