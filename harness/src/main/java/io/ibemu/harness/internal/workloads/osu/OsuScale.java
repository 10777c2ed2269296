package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.core.InputException;

/** How much work an OSU command line is, on a job of a known size. */
record OsuScale(OsuOptions options, int ranks, int pairs) {
    private static final long MAX_IN_FLIGHT = 1 << 22;

    /** Where every rank talks to every other, connections grow with the square of this. */
    private static final int MAX_ALL_PAIRS_RANKS = 4096;

    /** Without {@code -i}, a size gets as many iterations as stay within both of these. */
    private static final long MESSAGES_PER_SIZE = 4000;

    private static final long BYTES_PER_SIZE = 64 << 20;

    static OsuScale of(OsuOptions options, int ranks) {
        String program = options.benchmark().program();
        int fixed = options.benchmark().fixedRanks();
        if (fixed > 0 ? ranks != fixed : ranks < 2) {
            throw new InputException(
                    options.origin(),
                    program + " needs " + (fixed > 0 ? "exactly" : "at least") + " 2 ranks, not " + ranks
                            + "; change -np, 'on' or 'ranks_per_host'");
        }
        int mostPairs = options.benchmark() == Benchmark.MBW_MR ? ranks / 2 : 1;
        int pairs =
                options.pairs().map(asked -> (int) asked.integer(1, mostPairs)).orElse(mostPairs);
        OsuScale scale = new OsuScale(options, ranks, pairs);
        scale.check();
        return scale;
    }

    int iterationsOf(int sizeBytes) {
        if (options.iterations() != OsuOptions.UNSET) {
            return options.iterations();
        }
        long affordable = Math.min(MESSAGES_PER_SIZE, BYTES_PER_SIZE / Math.max(1, sizeBytes)) / messagesPerIteration();
        return (int) Math.max(1, Math.min(options.benchmark().usualIterations(sizeBytes), affordable));
    }

    int warmUpsOf(int sizeBytes) {
        return options.warmUps() != OsuOptions.UNSET ? options.warmUps() : Math.min(10, iterationsOf(sizeBytes) / 10);
    }

    /** As the program sees them: a collective counts each rank's block, whatever its algorithm sends. */
    long messagesPerIteration() {
        return switch (options.benchmark()) {
            case LATENCY -> 2;
            case BW, MBW_MR -> (long) pairs * options.window();
            case BIBW -> 2L * options.window();
            case ALLTOALL -> (long) ranks * (ranks - 1);
            case ALLREDUCE -> ranks;
        };
    }

    private void check() {
        if ((long) pairs * options.window() > MAX_IN_FLIGHT) {
            throw new InputException(
                    options.origin(),
                    pairs + " pairs keep " + (long) pairs * options.window() + " messages in flight, and the limit is "
                            + MAX_IN_FLIGHT + "; lower -W");
        }
        if (options.benchmark() == Benchmark.ALLTOALL
                && ranks > MAX_ALL_PAIRS_RANKS
                && options.sizes().get(options.sizes().size() - 1) > AllToAll.SHORT_BYTES) {
            throw new InputException(
                    options.origin(),
                    "an all-to-all of larger blocks connects every pair of ranks, and the limit for that is "
                            + MAX_ALL_PAIRS_RANKS + " ranks; use fewer, or -m " + AllToAll.SHORT_BYTES);
        }
    }
}
