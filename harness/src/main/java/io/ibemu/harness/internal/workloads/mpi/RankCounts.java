package io.ibemu.harness.internal.workloads.mpi;

/** How large a job is asked to be. A count that is 0 follows from the others, and from the scenario. */
public record RankCounts(int ranks, int ranksPerHost, int hosts) {
    public static final int MAX_RANKS = 1 << 16;
    public static final RankCounts ANY = new RankCounts(0, 0, 0);

    public RankCounts withRanks(int count) {
        return new RankCounts(count, ranksPerHost, hosts);
    }
}
