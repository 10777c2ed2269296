package io.ibemu.harness.internal.workloads.imb;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** An IMB-MPI1 command line. */
record ImbOptions(
        Origin origin,
        List<Benchmark> benchmarks,
        Lengths lengths,
        Repetitions repetitions,
        Grouping grouping,
        Buffers buffers,
        int window) {

    /**
     * Which ranks work together.
     *
     * @param fewestRanks groups double from so many ranks to all
     * @param map as typed, since it must fit the number of ranks
     */
    record Grouping(int fewestRanks, Multi multi, Optional<Setting> map) {}

    /** What a rank's buffers may take, and what they hold: in a reduction, and in all else. */
    record Buffers(double limitBytes, Type added, Type sent) {}

    /** How many groups run at once, and how they are reported. In the order of {@code -multi}, from -1. */
    enum Multi {
        ONE_GROUP,
        WORST_OF_ALL,
        EACH_OF_ALL
    }

    /** The type of a message's elements. */
    enum Type {
        BYTE(1),
        CHAR(1),
        FLOAT16(2),
        BFLOAT16(2),
        INT(4),
        FLOAT(4),
        DOUBLE(8);

        final int bytes;

        Type(int bytes) {
            this.bytes = bytes;
        }
    }

    private static final ToolOptions OPTIONS = ToolOptions.of("--include=", "--exclude=", "--input=")
            .and("--msglog=", "--msglen=", "--msgsize=", "--zero_size=", "--data_type=", "--red_data_type=")
            .and("--iter=", "--iter_policy=", "--time=", "--warm_up=", "--sync=", "--root_shift=")
            .and("--npmin=", "--multi=", "--map=", "--window_size=", "--mem=")
            .and("--contig_type=", "--thread_level=", "--mem_alloc_type=")
            .ignoring("--off_cache=", "--imb_barrier=", "--msg_pause=", "--dump=")
            .refusing("is not read; give its options on the command line", "--load=")
            .refusing("runs no benchmark; remove it", "-h --help", "--list")
            .replacing("--msglog", "--msglen", "--msgsize")
            .replacing("--msglen", "--msgsize");

    /** The options whose value turns something on or off. */
    private static final Set<String> FLAGS = Set.of("zero_size", "warm_up", "sync", "root_shift", "imb_barrier");

    private static final int USUAL_WINDOW = 256;
    private static final int MAX_WINDOW = 1 << 14;

    static ImbOptions parse(ToolCommand command, WorkloadTable table) {
        // IMB never runs letters together, so a word is an option's name even if it is an unknown one.
        List<String> words = command.arguments().stream()
                .map(word -> word.matches("-\\p{Alpha}{2}.*") ? "-" + word : word)
                .toList();
        ToolArguments arguments = OPTIONS.parse(
                command.withArguments(words), table.overrides().withDigitsFor(FLAGS::contains), table.notes());
        allow(arguments, "--mem_alloc_type", "cpu|host", "asks for buffers in GPU memory, which is");
        allow(arguments, "--contig_type", "base(_vec)?", "sends data with gaps, whose packing is");
        allow(arguments, "--thread_level", "single|funneled|serialized", "makes the library take locks, which is");
        return new ImbOptions(
                command.origin(),
                benchmarks(command, arguments, table),
                Lengths.read(arguments, table),
                Repetitions.read(arguments),
                new Grouping(
                        (int) arguments.integer("--npmin", 2, 1, Job.MAX_RANKS),
                        Multi.values()[1 + (int) arguments.integer("--multi", -1, -1, 1)],
                        arguments.find("--map")),
                new Buffers(
                        arguments
                                        .find("--mem")
                                        .map(gib -> gib.decimal(0, Integer.MAX_VALUE))
                                        .orElse(1.0)
                                * (1 << 30),
                        type(arguments, "--red_data_type", Type.FLOAT),
                        type(arguments, "--data_type", Type.BYTE)),
                (int) arguments.integer("--window_size", USUAL_WINDOW, 1, MAX_WINDOW));
    }

    private static Type type(ToolArguments arguments, String option, Type fallback) {
        return arguments.find(option).map(type -> type.choice(Type.class)).orElse(fallback);
    }

    static List<Setting> split(Setting list, String separator) {
        return Arrays.stream(list.text().split(separator, -1))
                .map(list::withText)
                .toList();
    }

    static boolean flag(ToolArguments arguments, String option, boolean fallback) {
        return arguments
                .find(option)
                .map(flag -> switch (flag.text().toLowerCase(Locale.ROOT)) {
                    case "enable" -> true;
                    case "disable" -> false;
                    default -> flag.bool();
                })
                .orElse(fallback);
    }

    private static void allow(ToolArguments arguments, String option, String modelled, String otherwise) {
        arguments.find(option).filter(value -> !value.text().matches(modelled)).ifPresent(value -> {
            throw new InputException(
                    value.origin(), value.key() + " " + value.text() + " " + otherwise + " not modelled; remove it");
        });
    }

    /** Those included come first, and then those named or else the usual ones. */
    private static List<Benchmark> benchmarks(ToolCommand command, ToolArguments arguments, WorkloadTable table) {
        List<Benchmark> asked = named(arguments.operands());
        arguments
                .find("--input")
                .ifPresent(file -> TextFile.read(table.inputs(), file.path(), TextFile.SMALL_LIMIT_BYTES)
                        .forEachLine((line, origin) -> {
                            if (!line.startsWith("#")) {
                                asked.add(Benchmark.named(line.split("\\s", 2)[0], origin));
                            }
                        }));
        Set<Benchmark> all = new LinkedHashSet<>(named(arguments.all("--include")));
        all.addAll(
                asked.isEmpty()
                        ? Arrays.stream(Benchmark.values())
                                .filter(usual -> !usual.hasWindow())
                                .toList()
                        : asked);
        named(arguments.all("--exclude")).forEach(all::remove);
        if (all.isEmpty()) {
            throw new InputException(command.origin(), "-exclude leaves IMB-MPI1 no benchmark to run; name one");
        }
        return List.copyOf(all);
    }

    private static List<Benchmark> named(List<Setting> lists) {
        List<Benchmark> benchmarks = new ArrayList<>();
        for (Setting list : lists) {
            split(list, ",").stream()
                    .filter(name -> !name.text().isEmpty())
                    .forEach(name -> benchmarks.add(Benchmark.named(name.text(), name.origin())));
        }
        return benchmarks;
    }
}
