package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.collectives.Collective;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of the programs, with the defaults of OSU 5.6.
 *
 * @param collective what it times, if its kind is that
 */
record Benchmark(String program, Kind kind, @Nullable Collective collective) {
    /** How often one size is run. */
    record Counts(int iterations, int warmUps) {}

    /** The point-to-point programs by name, and all the others. */
    enum Kind {
        LATENCY(0, 4 << 20, 10_000, 100, 1000, 10),
        MULTI_LAT(0, 4 << 20, 10_000, 100, 1000, 10),
        BW(1, 4 << 20, 100, 10, 20, 2),
        BIBW(1, 4 << 20, 100, 10, 20, 2),
        MBW_MR(1, 4 << 20, 100, 10, 20, 2),
        COLLECTIVE(1, 1 << 20, 1000, 100, 100, 10);

        final int smallestBytes;
        final int largestBytes;
        private final int smallIterations;
        private final int smallWarmUps;
        private final int largeIterations;
        private final int largeWarmUps;

        Kind(
                int smallestBytes,
                int largestBytes,
                int smallIterations,
                int smallWarmUps,
                int largeIterations,
                int largeWarmUps) {
            this.smallestBytes = smallestBytes;
            this.largestBytes = largestBytes;
            this.smallIterations = smallIterations;
            this.smallWarmUps = smallWarmUps;
            this.largeIterations = largeIterations;
            this.largeWarmUps = largeWarmUps;
        }
    }

    static final List<Benchmark> ALL = Stream.concat(
                    Arrays.stream(Kind.values())
                            .filter(kind -> kind != Kind.COLLECTIVE)
                            .map(kind -> new Benchmark(programOf(kind), kind, null)),
                    Arrays.stream(Collective.values())
                            .filter(collective -> collective != Collective.REDUCE_LOCAL)
                            .map(collective -> new Benchmark(programOf(collective), Kind.COLLECTIVE, collective)))
            .toList();

    private static final int LARGEST_SMALL_BYTES = 8192;

    static Benchmark of(String program) {
        return ALL.stream()
                .filter(benchmark -> benchmark.program.equals(program))
                .findFirst()
                .orElseThrow();
    }

    boolean isBandwidth() {
        return kind == Kind.BW || kind == Kind.BIBW || kind == Kind.MBW_MR;
    }

    boolean isLatency() {
        return kind == Kind.LATENCY || kind == Kind.MULTI_LAT;
    }

    /** The number of ranks that it needs, or 0 if it takes any. */
    int fixedRanks() {
        return kind == Kind.LATENCY || kind == Kind.BW || kind == Kind.BIBW ? 2 : 0;
    }

    Counts usualCounts(int sizeBytes) {
        return sizeBytes <= LARGEST_SMALL_BYTES
                ? new Counts(kind.smallIterations, kind.smallWarmUps)
                : new Counts(kind.largeIterations, kind.largeWarmUps);
    }

    private static String programOf(Enum<?> name) {
        return "osu_".concat(name.name().toLowerCase(Locale.ROOT));
    }
}
