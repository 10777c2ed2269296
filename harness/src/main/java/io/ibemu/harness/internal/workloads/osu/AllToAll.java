package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/**
 * {@code MPI_Alltoall}, by the algorithms and thresholds of MPICH (Thakur, Rabenseifner and Gropp, 2005): Bruck's for short
 * blocks, scattered sends for medium ones, and one partner at a time for long ones.
 */
final class AllToAll extends Exchange {
    static final int SHORT_BYTES = 256;
    private static final int FEWEST_RANKS_FOR_BRUCK = 8;
    private static final int MEDIUM_BYTES = 32_768;
    private static final int SCATTERED_PARTNERS = 32;

    AllToAll(Rank rank) {
        super(rank);
    }

    @Override
    boolean post(int round, int sizeBytes) {
        if (sizeBytes <= SHORT_BYTES && ranks >= FEWEST_RANKS_FOR_BRUCK) {
            return postBruck(1 << round, sizeBytes);
        }
        if (round == 0) {
            compute(rank.costs().copyPs(sizeBytes));
        }
        int partners = sizeBytes <= MEDIUM_BYTES ? SCATTERED_PARTNERS : 1;
        int first = 1 + round * partners;
        int end = Math.min(ranks, first + partners);
        for (int distance = first; distance < end; distance++) {
            receive(at(-distance));
        }
        for (int distance = first; distance < end; distance++) {
            send(at(distance), sizeBytes);
        }
        return first < ranks;
    }

    /** Packs and passes on the blocks whose index has the bit of this distance set. */
    private boolean postBruck(int distance, int sizeBytes) {
        if (distance >= ranks) {
            return false;
        }
        int blocks = ranks / (2 * distance) * distance + Math.max(0, ranks % (2 * distance) - distance);
        compute(rank.costs().copyPs(2L * blocks * sizeBytes));
        receive(at(-distance));
        send(at(distance), blocks * sizeBytes);
        return true;
    }
}
