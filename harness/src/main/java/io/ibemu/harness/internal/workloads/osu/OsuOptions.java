package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.command.Overrides;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.collectives.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * An OSU command line.
 *
 * @param pairs as typed, since its range depends on the number of ranks
 * @param root likewise
 * @param full whether the quickest and the slowest rank are reported
 */
record OsuOptions(
        Origin origin,
        Benchmark benchmark,
        Buffers buffers,
        Counts counts,
        Optional<Setting> pairs,
        Optional<Setting> root,
        boolean full) {

    /** What is sent, and the memory that a collective may take for it. */
    record Buffers(List<Integer> sizes, List<Type> types, long limitBytes, boolean inPlace) {}

    /**
     * How often it is sent.
     *
     * @param iterations for each size, or {@link #UNSET}
     * @param warmUps likewise
     * @param rehearsals the untimed runs in each iteration of a test that validates its data, and otherwise unset
     * @param windows one, unless the test tries several
     */
    record Counts(int iterations, int warmUps, int rehearsals, List<Integer> windows) {}

    /** The type of a message's elements. */
    enum Type {
        MPI_CHAR,
        MPI_INT,
        MPI_FLOAT;

        int bytes() {
            return this == MPI_CHAR ? 1 : 4;
        }
    }

    static final int UNSET = -1;

    private static final String NO_GPU = "asks for buffers in GPU memory, which is not modelled; remove it";
    private static final ToolOptions COMMON = ToolOptions.of(
                    "-m --message-size=", "-i --iterations=", "-x --warmup=", "-M --mem-limit=", "-T --type=")
            // Every row has percentiles.
            .and("-c --validation=?", "-u --validation-warmup=", "-f --full", "-z --tail-lat=?")
            .ignoring("-b --buffer-num=", "-G --graph=", "-P --papi=", "-I --session", "-a --array-size=")
            .ignoring("-t --num-test-calls=", "-r --cuda-target=")
            .and("-d --accelerator=")
            .refusing("sends derived datatypes, whose packing is not modelled; remove it", "-D --ddt=")
            .refusing("runs no test; remove it", "-h --help", "-v --version");

    private static final int MAX_BYTES = 1 << 30;
    private static final int MAX_ITERATIONS = 100_000_000;
    private static final int MAX_WINDOW = 1 << 14;
    private static final int USUAL_WINDOW = 64;
    private static final List<Integer> VARIED_WINDOWS = List.of(1, 2, 4, 8, 16, 32, 64, 128);
    private static final int USUAL_REHEARSALS = 5;
    private static final int MAX_REHEARSALS = 10;
    private static final long USUAL_MEMORY_BYTES = 512 << 20;
    private static final long LEAST_MEMORY_BYTES = 1 << 20;

    static OsuOptions parse(ToolCommand command, Overrides overrides, Notes notes) {
        Benchmark benchmark = Benchmark.of(command.program());
        Collective collective = benchmark.collective();
        boolean manyPairs = benchmark.kind() == Benchmark.Kind.MBW_MR;
        ToolArguments arguments = optionsOf(benchmark).parse(command, overrides, notes);
        arguments.operands().forEach(buffer -> checkBuffer(command, buffer.text()));
        // Only a point-to-point test heeds H H beside -d.
        if (arguments.has("-d") && (collective != null || arguments.operands().isEmpty())) {
            throw new InputException(command.origin(), command.program() + " -d " + NO_GPU);
        }
        int rehearsals = (int) arguments.integer("-u", USUAL_REHEARSALS, 0, MAX_REHEARSALS);
        int window = benchmark.isBandwidth() ? (int) arguments.integer("-W", USUAL_WINDOW, 1, MAX_WINDOW) : 1;
        List<Type> types = types(benchmark, arguments);
        Buffers buffers = new Buffers(
                collective == Collective.BARRIER ? List.of(0) : sizes(benchmark, arguments, types.get(0)),
                types,
                Math.max(LEAST_MEMORY_BYTES, arguments.bytes("-M", USUAL_MEMORY_BYTES)),
                collective != null && arguments.has("-l"));
        Counts counts = new Counts(
                (int) arguments.integer("-i", UNSET, 1, MAX_ITERATIONS),
                (int) arguments.integer("-x", UNSET, 0, MAX_ITERATIONS),
                arguments.has("-c") ? rehearsals : UNSET,
                manyPairs && arguments.has("-V") ? VARIED_WINDOWS : List.of(window));
        return new OsuOptions(
                command.origin(),
                benchmark,
                buffers,
                counts,
                manyPairs ? arguments.find("-p") : Optional.empty(),
                takesRoot(benchmark) ? arguments.find("-k") : Optional.empty(),
                arguments.has("-f"));
    }

    private static ToolOptions optionsOf(Benchmark benchmark) {
        Collective collective = benchmark.collective();
        if (collective == null) {
            ToolOptions own = benchmark.isBandwidth() ? COMMON.and("-W --window-size=") : COMMON;
            return benchmark.kind() == Benchmark.Kind.MBW_MR
                    ? own.and("-p --num-pairs=", "-R --print-rate=", "-V --vary-window")
                            .replacing("-W", "-V")
                    : own;
        }
        ToolOptions own = takesRoot(benchmark) ? COMMON.and("-k --root-rank=") : COMMON;
        return collective.isAllToAll()
                ? own.refusing("takes an algorithm that is not modelled; remove it", "-l --in-place")
                : own.and("-l --in-place");
    }

    private static boolean takesRoot(Benchmark benchmark) {
        Collective collective = benchmark.collective();
        return collective != null && collective.hasRoot() && collective != Collective.BCAST;
    }

    /** The words after the options say where each rank has its buffer. */
    private static void checkBuffer(ToolCommand command, String word) {
        if (!word.equals("H")) {
            throw new InputException(
                    command.origin(),
                    command.program() + " " + word + " "
                            + (word.matches("D|M[DH]?")
                                    ? NO_GPU + ", or write H H"
                                    : "is no option, and no place for a buffer; remove it, or start it with '-'"));
        }
    }

    private static List<Type> types(Benchmark benchmark, ToolArguments arguments) {
        List<Type> types = new ArrayList<>();
        for (Setting type : arguments.all("-T")) {
            boolean all = type.text().toLowerCase(Locale.ROOT).equals("all");
            types.addAll(all ? List.of(Type.values()) : List.of(type.choice(Type.class)));
        }
        Collective collective = benchmark.collective();
        Type usual = collective != null && collective.adds() ? Type.MPI_FLOAT : Type.MPI_CHAR;
        return types.isEmpty()
                ? List.of(usual)
                : types.stream().distinct().sorted().toList();
    }

    /** {@code -m} takes {@code MAX}, {@code MIN:MAX}, {@code MIN:} or {@code :MAX}, and sizes double between them. */
    private static List<Integer> sizes(Benchmark benchmark, ToolArguments arguments, Type narrowest) {
        long least = narrowest == Type.MPI_CHAR ? benchmark.kind().smallestBytes : narrowest.bytes();
        long smallest = least;
        long largest = benchmark.kind().largestBytes;
        if (arguments.has("-m")) {
            Setting range = arguments.find("-m").orElseThrow();
            int colon = range.text().indexOf(':');
            smallest = Math.max(smallest, bound(range, range.text().substring(0, Math.max(0, colon)), smallest));
            largest = bound(range, range.text().substring(colon + 1), Math.max(smallest, largest));
            if (smallest > largest || largest > MAX_BYTES) {
                throw range.mustBe("[MIN:]MAX, with MAX from MIN and " + least + " up to 1GiB");
            }
        }
        long last = largest;
        return LongStream.iterate(smallest, size -> size <= last, size -> Math.max(1, 2 * size))
                .mapToObj(size -> (int) size)
                .toList();
    }

    private static long bound(Setting range, String text, long fallback) {
        return text.isEmpty() ? fallback : range.withText(text).bytes();
    }
}
