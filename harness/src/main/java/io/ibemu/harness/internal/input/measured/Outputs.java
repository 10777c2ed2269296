package io.ibemu.harness.internal.input.measured;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the saved output of perftest and OSU. */
public final class Outputs {
    private static final int MOST_TABLES = 1000;

    /** No line that matters is longer. */
    private static final int LONGEST_LINE = 2000;

    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;?]*+[a-zA-Z]");

    /** What a mail, a page or a log puts before each line. */
    private static final Pattern MARGIN =
            Pattern.compile("\\s*+(?:>[> ]*+|\\[?\\d{4}-\\d\\d-\\d\\d[T ][\\d:.,]++Z?]?)");

    /** What srun -l, mpirun --tag-output, Hydra's -l and pdsh put before the lines of each process. */
    private static final Pattern LABEL = Pattern.compile(
            "\\s*+(\\d++:|\\[[\\w@.,-]++]<std(?:out|err)>:|\\[\\d++] |[a-zA-Z][a-zA-Z.-]*+\\d[\\w.-]*+: )");

    private static final Pattern IBEMUS_OWN = Pattern.compile("(?m)^workload +size +messages|\"simulated_ns\"");

    private Outputs() {}

    /** The tables of all files. Where a perftest client's table is there, its server's is left out. */
    public static List<Measurement> read(List<Path> files, Inputs inputs, Notes notes) {
        List<Measurement> tables = new ArrayList<>();
        for (Path file : files) {
            tables.addAll(read(TextFile.read(inputs, file, TextFile.SMALL_LIMIT_BYTES), notes));
            if (tables.size() > MOST_TABLES) {
                throw new InputException(
                        Origin.of(file),
                        "the outputs have more than the limit of " + MOST_TABLES
                                + " tables; give those of one pair of hosts");
            }
        }
        Set<Benchmark> ofClients = tables.stream()
                .filter(table -> !table.byServer())
                .map(table -> table.shape().benchmark())
                .collect(Collectors.toSet());
        tables.removeIf(
                table -> table.byServer() && ofClients.contains(table.shape().benchmark()));
        tables.stream()
                .filter(table -> table.byServer() && !table.shape().benchmark().isLatency())
                .forEach(table -> notes.add(
                        table.origin(),
                        "a server's banner does not show the client's TX depth, so the default is assumed"));
        return tables;
    }

    /** The tables of one file, which has at least one. */
    static List<Measurement> read(TextFile file, Notes notes) {
        List<Measurement> tables = new ArrayList<>();
        Notes own = new Notes();
        Commands commands = new Commands(file.name().substring(file.name().lastIndexOf('/') + 1));
        Map<String, Transcript> byLabel = new LinkedHashMap<>();
        int number = 0;
        for (Iterator<String> lines = file.text().lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            line = COLOUR.matcher(line.substring(0, Math.min(line.length(), LONGEST_LINE)))
                    .replaceAll("");
            Matcher margin = MARGIN.matcher(line);
            line = margin.lookingAt() ? line.substring(margin.end()) : line;
            Matcher label = LABEL.matcher(line);
            boolean labelled = label.lookingAt();
            byLabel.computeIfAbsent(labelled ? label.group(1) : "", unused -> new Transcript(commands, own, tables))
                    .read(labelled ? line.substring(label.end()) : line, new Origin(file.name(), ++number));
        }
        byLabel.values().forEach(Transcript::end);
        if (tables.isEmpty()) {
            throw new InputException(
                    Origin.of(file.name()),
                    IBEMUS_OWN.matcher(file.text()).find()
                            ? "this is a prediction of ibemu's; give what perftest or OSU printed on the hardware"
                            : "no table that can be read"
                                    + own.list().stream()
                                            .findFirst()
                                            .map(note -> " (" + note + ")")
                                            .orElse("") + "; give the whole output, with banner and heading, of one of "
                                    + Benchmark.ALL);
        }
        notes.addAll(own);
        tables.sort(Comparator.comparingInt(table -> table.origin().line()));
        return tables;
    }
}
