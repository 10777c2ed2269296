package io.ibemu.harness.internal.workloads.mpi.rank;

/**
 * What one rank runs. It asks its {@link Rank} for operations, each under a cookie of its choice, hears as they complete,
 * and ends with {@link Rank#exit}.
 */
public interface Program {
    void start();

    /** A send or a receive has been posted, or a computation has begun. */
    default void started(int cookie) {}

    void completed(int cookie);

    /** What it waits for, to follow "rank 3 waits for". */
    String waitingFor();
}
