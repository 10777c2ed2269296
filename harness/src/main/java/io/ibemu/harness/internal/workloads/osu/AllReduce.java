package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/**
 * {@code MPI_Allreduce}, by the algorithms and threshold of MPICH: recursive doubling for short vectors, and for long ones
 * a reduce-scatter by halving and then an allgather. Ranks beyond a power of two hand their vector to a neighbour first,
 * and get the result last.
 */
final class AllReduce extends Exchange {
    private static final int SHORT_BYTES = 2048;

    private final int powerOfTwo;
    private final int steps;
    private final int surplus;

    /** What came in the round before, and is still to be added. */
    private int unreducedBytes;

    AllReduce(Rank rank) {
        super(rank);
        powerOfTwo = Integer.highestOneBit(ranks);
        steps = Integer.numberOfTrailingZeros(powerOfTwo);
        surplus = ranks - powerOfTwo;
    }

    @Override
    boolean post(int round, int sizeBytes) {
        if (unreducedBytes > 0) {
            compute(rank.costs().reducePs(unreducedBytes));
            unreducedBytes = 0;
        }
        boolean halving = sizeBytes > SHORT_BYTES && sizeBytes / Float.BYTES >= powerOfTwo;
        int last = 1 + (halving ? 2 * steps : steps);
        boolean paired = self < 2 * surplus;
        boolean standsAside = paired && self % 2 == 0;
        if (round == 0 || round == last) {
            if (paired && standsAside == (round == 0)) {
                send(self ^ 1, sizeBytes);
            } else if (paired) {
                receive(self ^ 1);
                unreducedBytes = round == 0 ? sizeBytes : 0;
            }
        } else if (round < last && !standsAside) {
            int step = round <= steps ? round - 1 : 2 * steps - round;
            int bytes = halving ? sizeBytes >> (step + 1) : sizeBytes;
            int place = (paired ? self / 2 : self - surplus) ^ (1 << step);
            int partner = place < surplus ? 2 * place + 1 : place + surplus;
            receive(partner);
            send(partner, bytes);
            unreducedBytes = round <= steps ? bytes : 0;
        }
        return round <= last;
    }
}
