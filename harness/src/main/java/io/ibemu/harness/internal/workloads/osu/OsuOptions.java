package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * An OSU command line.
 *
 * @param iterations for each size, or {@link #UNSET}
 * @param warmUps likewise
 * @param pairs as typed, since its range depends on the number of ranks
 */
record OsuOptions(
        Origin origin,
        Benchmark benchmark,
        List<Integer> sizes,
        int iterations,
        int warmUps,
        int window,
        Optional<Setting> pairs) {
    static final int UNSET = -1;

    private static final ToolOptions COMMON = ToolOptions.of("-m --message-size=", "-i --iterations=", "-x --warmup=")
            .ignoring("-M --mem-limit=", "-d --accelerator=", "-c --validation", "-b --buffer-num=", "-T --type=")
            // These ask for figures that every row has.
            .and("-f --full", "-z --tail-lat=?");
    private static final ToolOptions BANDWIDTH = COMMON.and("-W --window-size=");
    private static final ToolOptions MANY_PAIRS =
            BANDWIDTH.and("-p --num-pairs=", "-R --print-rate=").ignoring("-V --vary-window");

    private static final int MAX_BYTES = 1 << 30;
    private static final int MAX_ITERATIONS = 100_000_000;
    private static final int MAX_WINDOW = 1 << 14;

    static OsuOptions parse(ToolCommand command, Notes notes) {
        Benchmark benchmark = Benchmark.of(command.program());
        boolean manyPairs = benchmark == Benchmark.MBW_MR;
        ToolArguments arguments =
                (manyPairs ? MANY_PAIRS : benchmark.isBandwidth() ? BANDWIDTH : COMMON).parse(command, notes);
        for (Setting operand : arguments.operands()) {
            notes.add(operand.origin(), "'" + operand.text() + "' is ignored; buffers are in host memory");
        }
        OsuOptions options = new OsuOptions(
                command.origin(),
                benchmark,
                sizes(benchmark, arguments),
                (int) arguments.integer("-i", UNSET, 1, MAX_ITERATIONS),
                (int) arguments.integer("-x", UNSET, 0, MAX_ITERATIONS),
                benchmark.isBandwidth() ? (int) arguments.integer("-W", 64, 1, MAX_WINDOW) : 1,
                manyPairs ? arguments.find("-p") : Optional.empty());

        if (!arguments.has("-i")) {
            notes.add(command.origin(), command.program() + " runs fewer iterations than OSU does; -i sets them");
        }
        return options;
    }

    /** {@code -m} takes {@code MAX}, {@code MIN:MAX}, {@code MIN:} or {@code :MAX}, and sizes double between them. */
    private static List<Integer> sizes(Benchmark benchmark, ToolArguments arguments) {
        long smallest = benchmark.smallestBytes;
        long largest = benchmark.largestBytes;
        if (arguments.has("-m")) {
            Setting range = arguments.find("-m").orElseThrow();
            int colon = range.text().indexOf(':');
            smallest = Math.max(smallest, bound(range, range.text().substring(0, Math.max(0, colon)), smallest));
            largest = bound(range, range.text().substring(colon + 1), Math.max(smallest, largest));
            if (smallest > largest || largest > MAX_BYTES) {
                throw range.mustBe("[MIN:]MAX, with MAX from MIN and " + benchmark.smallestBytes + " up to 1GiB");
            }
        }
        long last = largest;
        return LongStream.iterate(smallest, size -> size <= last, size -> Math.max(1, 2 * size))
                .mapToObj(size -> (int) size)
                .toList();
    }

    private static long bound(Setting range, String text, long fallback) {
        return text.isEmpty() ? fallback : new Setting(range.key(), text, range.origin(), range.folder()).bytes();
    }
}
