package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.collectives.Collective;
import io.ibemu.harness.internal.workloads.collectives.Transfers;
import io.ibemu.harness.internal.workloads.timing.Loop;
import java.util.List;
import java.util.Locale;

/** How much work an OSU command line is, on a job of a known size and with one window. */
record OsuScale(OsuOptions options, int ranks, int pairs, int window) {
    static OsuScale of(OsuOptions options, int ranks, int window) {
        Benchmark benchmark = options.benchmark();
        boolean fixed = benchmark.fixedRanks() > 0;
        boolean paired = benchmark.kind() == Benchmark.Kind.MULTI_LAT;
        if (fixed ? ranks != benchmark.fixedRanks() : ranks < 2 || (paired && ranks % 2 != 0)) {
            throw new InputException(
                    options.origin(),
                    benchmark.program() + " needs " + (fixed ? "exactly" : paired ? "a multiple of" : "at least")
                            + " 2 ranks, not " + ranks + "; change -np, 'on' or 'ranks_per_host'");
        }
        int pairs =
                options.pairs().map(asked -> (int) asked.integer(1, ranks / 2)).orElse(ranks / 2);
        Transfers.checkInFlight(pairs, window, "-W", options.origin());
        return new OsuScale(options, ranks, pairs, window);
    }

    /** The sizes whose buffers fit in the memory that a collective may take. */
    List<Integer> sizes(Notes notes) {
        Collective collective = options.benchmark().collective();
        if (collective == null) {
            return options.buffers().sizes();
        }
        long mostBytes =
                options.buffers().limitBytes() / (collective.hasBlocks() && !collective.scattersSums() ? ranks : 1);
        List<Integer> sizes = options.buffers().sizes().stream()
                .filter(size -> size <= mostBytes)
                .toList();
        if (sizes.size() < options.buffers().sizes().size()) {
            String cause = options.benchmark().program() + " has memory for sizes up to " + mostBytes + " bytes on "
                    + ranks + " ranks; raise -M for larger ones";
            if (sizes.isEmpty()) {
                throw new InputException(options.origin(), cause);
            }
            notes.add(options.origin(), cause);
        }
        return sizes;
    }

    Loop loopOf(int sizeBytes) {
        Benchmark.Counts usual = options.benchmark().usualCounts(sizeBytes);
        OsuOptions.Counts asked = options.counts();
        int iterations = asked.iterations() != OsuOptions.UNSET ? asked.iterations() : usual.iterations();
        int warmUps = asked.warmUps() != OsuOptions.UNSET ? asked.warmUps() : usual.warmUps();
        boolean rotates =
                options.root().isPresent() && options.root().get().text().equalsIgnoreCase("rotate");
        int root = rotates ? 0 : options.root().map(this::fixedRoot).orElse(0);
        boolean meets = warmUps > 0 && options.benchmark().kind() == Benchmark.Kind.MBW_MR;
        return new Loop(
                warmUps,
                iterations,
                Math.max(0, options.counts().rehearsals()),
                barriers(),
                root,
                rotates ? 1 : 0,
                meets ? Loop.NO_LIMIT_PS : 0);
    }

    /** As the program sees them. */
    long messagesPerIteration() {
        Collective collective = options.benchmark().collective();
        if (collective != null) {
            return collective.messages(ranks);
        }
        boolean oneWay =
                options.benchmark().isBandwidth() && options.benchmark().kind() != Benchmark.Kind.BIBW;
        return (oneWay ? 1L : 2L) * pairs * window;
    }

    private Loop.Barriers barriers() {
        Benchmark benchmark = options.benchmark();
        if (benchmark.kind() == Benchmark.Kind.MULTI_LAT || benchmark.kind() == Benchmark.Kind.COLLECTIVE) {
            return benchmark.collective() == Collective.BARRIER ? Loop.Barriers.NONE : Loop.Barriers.EACH_RUN;
        }
        return options.counts().rehearsals() == OsuOptions.UNSET ? Loop.Barriers.NONE : Loop.Barriers.EACH_ITERATION;
    }

    private int fixedRoot(Setting root) {
        String prefix = "fixed:";
        if (!root.text().toLowerCase(Locale.ROOT).startsWith(prefix)) {
            throw root.mustBe("rotate or fixed:RANK");
        }
        return (int) root.withText(root.text().substring(prefix.length())).integer(0, ranks - 1);
    }
}
