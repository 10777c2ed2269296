package io.ibemu.harness.internal.workloads.osu;

import java.util.Locale;

/** The benchmarks, with the defaults of OSU 5.6. */
enum Benchmark {
    LATENCY(0, 4 << 20, 10_000, 1000),
    BW(1, 4 << 20, 100, 20),
    BIBW(1, 4 << 20, 100, 20),
    MBW_MR(1, 4 << 20, 100, 20),
    ALLTOALL(1, 1 << 20, 1000, 100),
    ALLREDUCE(Float.BYTES, 1 << 20, 1000, 100);

    static final String PREFIX = "osu_";
    private static final int LARGEST_SMALL_BYTES = 8192;

    final int smallestBytes;
    final int largestBytes;
    private final int smallIterations;
    private final int largeIterations;

    Benchmark(int smallestBytes, int largestBytes, int smallIterations, int largeIterations) {
        this.smallestBytes = smallestBytes;
        this.largestBytes = largestBytes;
        this.smallIterations = smallIterations;
        this.largeIterations = largeIterations;
    }

    static Benchmark of(String program) {
        return valueOf(program.substring(PREFIX.length()).toUpperCase(Locale.ROOT));
    }

    String program() {
        return PREFIX + name().toLowerCase(Locale.ROOT);
    }

    boolean isCollective() {
        return this == ALLTOALL || this == ALLREDUCE;
    }

    boolean isBandwidth() {
        return this == BW || this == BIBW || this == MBW_MR;
    }

    /** The number of ranks that it needs, or 0 if it takes any. */
    int fixedRanks() {
        return isCollective() || this == MBW_MR ? 0 : 2;
    }

    int usualIterations(int sizeBytes) {
        return sizeBytes <= LARGEST_SMALL_BYTES ? smallIterations : largeIterations;
    }
}
