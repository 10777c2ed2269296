package io.ibemu.harness.internal.workloads.mpi.rank;

/** How the ranks of one job reach other hosts. */
@FunctionalInterface
public interface Transport {
    /**
     * Opens a rank's end, before the clock starts. It is called for each rank in order.
     *
     * @throws io.ibemu.core.InputException if the host cannot take another rank
     */
    Channel open(Rank rank);
}
