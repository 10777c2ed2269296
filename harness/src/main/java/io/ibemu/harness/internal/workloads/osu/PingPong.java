package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/** A message from rank 0, and one back. */
final class PingPong extends Exchange {
    PingPong(Rank rank) {
        super(rank);
    }

    @Override
    boolean post(int round, int sizeBytes) {
        if (round == self) {
            send(1 - self, sizeBytes);
        } else if (round < 2) {
            receive(1 - self);
        }
        return round < 2;
    }
}
