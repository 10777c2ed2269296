package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.harness.internal.results.report.Chart;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The charts of a table whose first column is a number that the experiment varies. */
final class Curves {
    private static final int MIN_POINTS = 4;

    private Curves() {}

    /** With revisions in the second column, each figure gets a chart of them. Otherwise the figures share one. */
    static List<Chart> of(Outcome.Table table) {
        List<String> places = distinct(table, 0);
        if (!isNumeric(table, 0) || places.size() < MIN_POINTS) {
            return List.of();
        }
        List<String> headings = table.headings();
        IntStream figures = IntStream.range(1, headings.size()).filter(column -> isNumeric(table, column));
        if (!headings.get(1).equals("revision")) {
            Chart chart = Chart.over(table.title(), headings.get(0), places, "");
            figures.forEach(column -> chart.line(headings.get(column), values(table, column, row -> true)));
            return List.of(chart);
        }
        return figures.mapToObj(column -> {
                    Chart chart = Chart.over(headings.get(column), headings.get(0), places, "");
                    for (String revision : distinct(table, 1)) {
                        chart.line(
                                revision,
                                values(
                                        table,
                                        column,
                                        row -> row.get(1).toString().equals(revision)));
                    }
                    return chart;
                })
                .toList();
    }

    private static boolean isNumeric(Outcome.Table table, int column) {
        return table.rows().stream().allMatch(row -> row.get(column) instanceof Number);
    }

    private static List<String> distinct(Outcome.Table table, int column) {
        return table.rows().stream()
                .map(row -> row.get(column).toString())
                .distinct()
                .toList();
    }

    private static double[] values(Outcome.Table table, int column, Predicate<List<Object>> rows) {
        return table.rows().stream()
                .filter(rows)
                .mapToDouble(row -> ((Number) row.get(column)).doubleValue())
                .toArray();
    }
}
