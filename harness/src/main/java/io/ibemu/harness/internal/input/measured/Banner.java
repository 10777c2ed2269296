package io.ibemu.harness.internal.input.measured;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What stands above one table: the benchmark's title and settings, and perhaps the command that ran it. */
final class Banner {
    private static final Pattern TITLE =
            Pattern.compile("(?i)(?:# ?)?((?:OSU |RDMA_|Send|Atomic )[\\w /()-]{1,80}? Test)\\b.*");
    private static final Pattern PROGRAM =
            Pattern.compile("(?<![a-z0-9])(?:ib_[a-z]+_(?:bw|lat)(?![a-z])|osu_[a-z]+(?:_[a-z]+){0,3})");
    private static final Pattern DEVICE = Pattern.compile("(?i)\\bDevice ?: ?(\\w+)");
    private static final Pattern ADDRESS = Pattern.compile("(local|remote) address: LID (0x\\p{XDigit}+)");
    private static final Pattern HOST_BUFFERS = Pattern.compile("Send Buffer on HOST .* Receive Buffer on HOST");

    private final Map<Option, String> settings = new EnumMap<>(Option.class);
    private final Map<String, String> lids = new HashMap<>();
    private String title = "";
    private String adapter = "";
    private boolean hostBuffers;

    /** The program that a line mentions, if it is one alone, with what follows it. */
    record Mention(String program, String arguments) {
        static Optional<Mention> in(String line) {
            List<MatchResult> found = PROGRAM.matcher(line).results().toList();
            if (found.stream().map(MatchResult::group).distinct().count() != 1) {
                return Optional.empty();
            }
            return Optional.of(new Mention(
                    found.get(0).group(), line.substring(found.get(0).end()).split("[|;&>\"#`]", 2)[0]));
        }

        Optional<Benchmark> benchmark() {
            return Stream.of(Benchmark.values())
                    .filter(benchmark -> benchmark.program().equals(program))
                    .findFirst();
        }
    }

    static boolean isTitle(String line) {
        return TITLE.matcher(line).matches();
    }

    void read(String line, Origin origin) {
        Unmodelled.checkOutput(line, origin);
        Matcher titled = TITLE.matcher(line);
        title = titled.matches() ? titled.group(1) : title;
        Matcher device = DEVICE.matcher(line);
        adapter = device.find() && isPerftest() ? device.group(1) : adapter;
        hostBuffers |= HOST_BUFFERS.matcher(line).find();
        ADDRESS.matcher(line).results().forEach(address -> lids.put(address.group(1), address.group(2)));
        for (Option option : Option.values()) {
            option.inBanner(line).ifPresent(value -> settings.put(option, value));
        }
    }

    /** Empty if there is none. */
    String title() {
        return title;
    }

    boolean hasPairs() {
        return settings.containsKey(Option.PAIRS);
    }

    boolean hasSettings() {
        return !settings.isEmpty();
    }

    /** The banner's word counts before the command's, since the program may have changed what it was asked for. */
    Measurement above(Origin heading, Benchmark benchmark, String arguments) {
        Unmodelled.checkCommand(benchmark, arguments, heading);
        if (title.matches("(?i)OSU MPI-.*") && !hostBuffers) {
            throw new InputException(heading, Unmodelled.GPU);
        }
        if (lids.size() == 2 && Objects.equals(lids.get("local"), lids.get("remote"))) {
            throw new InputException(
                    heading,
                    "both ends have the LID " + lids.get("local")
                            + ", so nothing crossed a link; run the server and the client on two hosts");
        }
        Map<Option, String> options = new EnumMap<>(Option.class);
        for (Option option : Option.values()) {
            Optional.ofNullable(settings.get(option))
                    .or(() -> option.onCommandLine(arguments))
                    .filter(value -> option.appliesTo(benchmark) && !option.isUsual(value))
                    .ifPresent(value -> options.put(option, checked(option, value, heading)));
        }
        if (benchmark == Benchmark.OSU_MBW_MR && !options.containsKey(Option.PAIRS)) {
            throw new InputException(
                    heading, "this table does not say how many pairs ran; keep the line '# [ pairs: N ]' above it");
        }
        boolean byServer = settings.containsKey(Option.CONNECTION) && !settings.containsKey(Option.TX_DEPTH);
        return new Measurement(heading, new Shape(benchmark, options), adapter, byServer, List.of());
    }

    private boolean isPerftest() {
        return !title.isEmpty() && !title.toUpperCase(Locale.ROOT).startsWith("OSU");
    }

    private static String checked(Option option, String value, Origin heading) {
        boolean mayBeZero = option == Option.INLINE;
        if (option.takesCount() && !value.matches(mayBeZero ? "\\d{1,6}" : "[1-9]\\d{0,5}")) {
            throw new InputException(
                    heading,
                    "this run's " + option.flag() + " is '" + value
                            + "', which is no count; give the output of a run with one fixed number for it");
        }
        return value;
    }
}
