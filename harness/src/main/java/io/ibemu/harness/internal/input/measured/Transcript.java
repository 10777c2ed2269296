package io.ibemu.harness.internal.input.measured;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the tables in what one process, or one terminal, printed. */
final class Transcript {
    /** What goes to standard error, and so can land in the middle of a row. It runs to the end of its line. */
    private static final Pattern WARNING = Pattern.compile(
            "Conflicting CPU frequency|Warning: measured timestamp|Test integrity may be|\\[\\d{10}\\.\\d{6}] |\\[[\\w.-]{1,64}:\\d+]|libibverbs: ");

    /** Figures, whole or damaged. Prose that starts with a number is no row. */
    private static final Pattern FIGURES = Pattern.compile("(?i)\\d[\\d.,]*+(?:[ ;|]++(?:[-+]?\\d|-?nan|-?inf).*)?");

    private static final Pattern OTHER_HEADING = Pattern.compile("(?i)# ?(size|bytes)\\b.*");

    private final Commands commands;
    private final Notes notes;
    private final List<Measurement> tables;

    private Banner banner = new Banner();
    private Banner lastBanner = banner;
    private @Nullable Table table;
    private boolean passingOver;

    /** The start of a line that a warning has cut, and its place. */
    private String cut = "";

    private Origin cutOrigin = Origin.NONE;

    private record Row(String text, Origin origin) {}

    private record Table(Measurement head, Columns columns, List<Row> rows) {}

    /** @param tables gets each table when it ends */
    Transcript(Commands commands, Notes notes, List<Measurement> tables) {
        this.commands = commands;
        this.notes = notes;
        this.tables = tables;
    }

    /** Takes a line with its spaces as they were printed. */
    void read(String printed, Origin origin) {
        Matcher warning = WARNING.matcher(printed);
        boolean isCut = warning.find();
        String line = isCut ? printed.substring(0, warning.start()) : printed;
        Origin start = origin;
        if (goesOn(line, isCut)) {
            line = cut + line;
            start = cutOrigin;
        } else {
            take(cut, cutOrigin);
        }
        cut = isCut ? line : "";
        cutOrigin = start;
        if (!isCut) {
            take(line, start);
        }
    }

    void end() {
        take(cut, cutOrigin);
        endTable();
    }

    private boolean goesOn(String line, boolean isCut) {
        return table != null
                && !cut.isBlank()
                && !(table.columns().isRow(squeezed(cut)) && table.columns().isRow(squeezed(line)))
                && (isCut || table.columns().isRow(squeezed(cut + line)));
    }

    private static String squeezed(String line) {
        return line.replaceAll("[\\s\\h]++", " ").strip();
    }

    private void take(String printed, Origin origin) {
        String line = squeezed(printed);
        if (line.isEmpty()) {
            return;
        }
        Optional<Columns> columns = Columns.of(line);
        if (columns.isPresent() || OTHER_HEADING.matcher(line).matches()) {
            startTable(columns, origin);
        } else if (FIGURES.matcher(line).matches()) {
            row(line, origin);
        } else {
            text(line, origin);
        }
    }

    private void row(String line, Origin origin) {
        if (table != null) {
            table.rows().add(new Row(line, origin));
        } else if (!passingOver && line.contains(" ")) {
            notes.add(origin, "these figures stand under no heading of perftest or OSU, and are passed over");
            passingOver = true;
        }
    }

    private void text(String line, Origin origin) {
        // Open MPI frames its warnings with the same rule that ends a table of perftest.
        boolean isRule =
                table != null && table.columns().perftest() && !table.rows().isEmpty() && line.startsWith("-----");
        if (isRule || Banner.isTitle(line)) {
            endTable();
            banner = new Banner();
        } else if (line.startsWith("# Datatype") && banner.title().isEmpty()) {
            // With -T all, one title stands above a table for each type.
            banner = lastBanner;
        }
        commands.read(line);
        banner.read(line, origin);
    }

    private void startTable(Optional<Columns> columns, Origin heading) {
        endTable();
        Optional<Benchmark> benchmark = columns.flatMap(known -> benchmark(known, heading));
        if (benchmark.isPresent()) {
            Measurement head = banner.above(heading, benchmark.get(), commands.argumentsOf(benchmark.get()));
            if (benchmark.get().isPerftest() && !banner.hasSettings()) {
                notes.add(
                        heading,
                        "this table has no banner, and is taken for that of '"
                                + head.shape().command() + "'");
            }
            table = new Table(head, columns.get(), new ArrayList<>());
        } else {
            notes.add(
                    heading,
                    "this table" + (banner.title().isEmpty() ? "" : ", of the " + banner.title() + ",")
                            + " is of no kind that can be read, and is passed over");
            passingOver = true;
        }
        commands.used(benchmark);
        lastBanner = banner;
        banner = new Banner();
    }

    /** Empty for a benchmark that cannot be read. */
    private Optional<Benchmark> benchmark(Columns columns, Origin heading) {
        Optional<Benchmark> benchmark = !banner.title().isEmpty()
                ? Benchmark.titled(banner.title())
                : banner.hasPairs() ? Optional.of(Benchmark.OSU_MBW_MR) : commands.untitled(columns, heading, notes);
        if (benchmark.isPresent() && !columns.suit(benchmark.get())) {
            throw new InputException(
                    heading,
                    "these are not the columns of " + benchmark.get().program()
                            + "; keep each table under its own banner");
        }
        return benchmark;
    }

    private void endTable() {
        passingOver = false;
        if (table == null) {
            return;
        }
        Measurement head = table.head();
        List<Figure> figures = figures(table.columns(), table.rows());
        if (figures.isEmpty()) {
            notes.add(head.origin(), "this table has no rows, and is passed over; did its run fail?");
        } else {
            tables.add(new Measurement(head.origin(), head.shape(), head.adapter(), head.byServer(), figures));
        }
        table = null;
    }

    /** A job that is killed, or a paste that falls short, ends within a row. */
    private List<Figure> figures(Columns columns, List<Row> rows) {
        int last = rows.size() - 1;
        if (last > 0
                && columns.isCutOff(rows.get(last).text(), rows.get(last - 1).text())) {
            notes.add(rows.get(last).origin(), "the table's last row is not whole, and is passed over");
            last--;
        }
        List<Figure> figures = new ArrayList<>();
        for (Row row : rows.subList(0, last + 1)) {
            Figure figure = columns.read(row.text(), row.origin());
            if (figure.value() > 0 && (figure.sizeBytes() > 0 || columns.latency())) {
                figures.add(figure);
            } else {
                notes.add(row.origin(), "a row of 0 is passed over");
            }
        }
        return List.copyOf(figures);
    }
}
