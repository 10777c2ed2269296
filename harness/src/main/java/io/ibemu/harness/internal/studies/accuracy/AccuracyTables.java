package io.ibemu.harness.internal.studies.accuracy;

import io.ibemu.harness.internal.results.format.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out agreements, for a terminal or for the manual. */
public final class AccuracyTables {
    /** The manual explains each error above this. */
    static final double LARGE_MISS = 0.25;

    private AccuracyTables() {}

    public static String text(List<Agreement> agreements, boolean withPoints) {
        List<String> parts = new ArrayList<>();
        for (Agreement each : withPoints ? agreements : List.<Agreement>of()) {
            parts.add("== " + each.comparison.name() + ", in " + each.comparison.unit() + " ==\n"
                    + each.comparison.table().hardware() + "\n"
                    + each.comparison.table().source() + "\n" + aligned(points(each)));
        }
        summaries(agreements).forEach(summary -> parts.add(aligned(summary)));
        heldOut(agreements).ifPresent(parts::add);
        return String.join("\n", parts);
    }

    public static String markdown(List<Agreement> agreements) {
        List<String> parts = new ArrayList<>(List.of("## Results\n"));
        heldOut(agreements).ifPresent(parts::add);
        summaries(agreements).forEach(summary -> parts.add(piped(summary)));
        parts.add("## Every figure, with its source\n");
        for (Agreement each : agreements) {
            parts.add("<details><summary>" + each.comparison.name() + ", in " + each.comparison.unit()
                    + "</summary>\n\n" + each.comparison.table().hardware() + ". Source: "
                    + each.comparison.table().source() + "\n\n" + piped(points(each)) + "\n</details>\n");
        }
        return String.join("\n", parts);
    }

    /** What to expect on a cluster that the model has not seen, if several comparisons tell. */
    private static Optional<String> heldOut(List<Agreement> agreements) {
        List<Agreement> unseen = agreements.stream()
                .filter(each -> each.comparison.role() == Role.HELD_OUT)
                .toList();
        if (unseen.size() < 2) {
            return Optional.empty();
        }
        Agreement all = Agreement.pooled(unseen);
        return Optional.of("Over the " + all.points.size() + " figures of held-out clusters, the median error is "
                + percent(all.medianError())
                + (all.largeMedianError() == null ? "" : ", and " + percent(all.largeMedianError()) + " from 1 MiB")
                + ". "
                + all.points.stream()
                        .filter(point -> Math.abs(point.error()) > LARGE_MISS)
                        .count()
                + " are off by more than " + Math.round(100 * LARGE_MISS) + "%.\nThe worst is " + error(all.worst())
                + ", at "
                + all.worst().label() + " in " + all.comparison.name() + ".\n");
    }

    /** One table for each role. A table is its headings, and then its rows. */
    private static List<List<List<String>>> summaries(List<Agreement> agreements) {
        return Stream.of(Role.values())
                .map(role -> summary(agreements, role))
                .filter(table -> table.size() > 1)
                .toList();
    }

    private static List<List<String>> summary(List<Agreement> agreements, Role role) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of(
                role.heading, "points", "median error", "from 1 MiB", "worst from 1 MiB", "aim", "worst", "at"));
        for (Agreement each : agreements) {
            if (each.comparison.role() == role) {
                table.add(List.of(
                        each.comparison.name(),
                        String.valueOf(each.points.size()),
                        percent(each.medianError()),
                        percent(each.largeMedianError()),
                        percent(each.largeWorstError()),
                        each.meetsAim() ? "met" : "missed",
                        error(each.worst()),
                        each.worst().label()));
            }
        }
        return table;
    }

    private static List<List<String>> points(Agreement agreement) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("case", "hardware", "ibemu", "error"));
        for (Point point : agreement.points) {
            table.add(List.of(
                    point.label(), TextTable.figure(point.hardware()), TextTable.figure(point.ibemu()), error(point)));
        }
        return table;
    }

    private static String aligned(List<List<String>> table) {
        TextTable text = new TextTable(table.get(0));
        table.stream().skip(1).forEach(text::add);
        return text.toString();
    }

    private static String piped(List<List<String>> table) {
        List<String> lines = new ArrayList<>();
        table.forEach(row -> lines.add("| " + String.join(" | ", row) + " |\n"));
        lines.add(1, "|---|" + "--:|".repeat(table.get(0).size() - 1) + "\n");
        return String.join("", lines);
    }

    private static String error(Point point) {
        return (point.error() < 0 ? "-" : "+") + percent(Math.abs(point.error()));
    }

    private static String percent(@Nullable Double share) {
        return share == null ? "" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
