package io.ibemu.harness.internal.results.report;

import io.ibemu.harness.internal.results.format.Csv;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * One quantity over a run's time, at each of the places that have it.
 *
 * @param byPlace a value for each of the times
 */
record Timeline(Quantity quantity, List<Long> timesNs, Map<String, double[]> byPlace) {
    /**
     * What a timeline shows.
     *
     * @param metric its name in the CSV
     * @param unit empty for a plug-in's gauge, which has it in its name
     */
    record Quantity(String metric, String title, String unit, boolean isLevel) {}

    private static final int MAX_DRAWN = 8;

    /** A row for each metric, place and time. */
    static String csv(List<Timeline> timelines) {
        StringBuilder csv = new StringBuilder(Csv.record(List.of("time_ns", "metric", "where", "value", "unit")));
        for (Timeline each : timelines) {
            each.byPlace.forEach((where, values) -> {
                for (int i = 0; i < values.length; i++) {
                    csv.append(Csv.record(
                            List.of(each.timesNs.get(i), each.quantity.metric, where, values[i], each.quantity.unit)));
                }
            });
        }
        return csv.toString();
    }

    Chart chart() {
        Chart chart = Chart.overTime(
                byPlace.size() > MAX_DRAWN ? quantity.title + ": the highest " + MAX_DRAWN : quantity.title,
                timesNs.stream().mapToDouble(Long::doubleValue).toArray(),
                quantity.isLevel ? "" : quantity.unit);
        List<Map.Entry<String, double[]>> lines = List.copyOf(byPlace.entrySet());
        lines.stream()
                .sorted(Comparator.comparingDouble(
                        line -> -Arrays.stream(line.getValue()).sum()))
                .limit(MAX_DRAWN)
                .sorted(Comparator.comparingInt(lines::indexOf))
                .forEach(line -> chart.line(line.getKey(), line.getValue()));
        return quantity.isLevel ? chart.stepped() : chart;
    }
}
