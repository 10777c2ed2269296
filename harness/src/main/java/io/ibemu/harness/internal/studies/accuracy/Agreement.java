package io.ibemu.harness.internal.studies.accuracy;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * How a comparison came out. Its errors are magnitudes.
 *
 * @param largeMedianError of the points at 1 MiB and above, if there are any
 * @param largeWorstError likewise
 */
public record Agreement(
        String name,
        boolean fitted,
        String hardware,
        String source,
        String unit,
        double medianError,
        @Nullable Double largeMedianError,
        @Nullable Double largeWorstError,
        Aim aim,
        boolean meetsAim,
        List<Point> points) {
    private static final int LARGE_BYTES = 1 << 20;

    static Agreement of(Comparison comparison, Aim aim, List<Point> points) {
        List<Point> large = points.stream()
                .filter(point -> point.sizeBytes() >= LARGE_BYTES)
                .toList();
        double median = median(errors(points));
        Double largeMedian = large.isEmpty() ? null : median(errors(large));
        return new Agreement(
                comparison.name(),
                comparison.fitted(),
                comparison.table().hardware(),
                comparison.table().source(),
                comparison.unit(),
                median,
                largeMedian,
                large.isEmpty() ? null : errors(large).max().orElseThrow(),
                aim,
                aim.isMetBy(median, largeMedian),
                points);
    }

    Point worst() {
        return Collections.max(points, Comparator.comparingDouble(point -> Math.abs(point.error())));
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static DoubleStream errors(List<Point> points) {
        return points.stream().mapToDouble(point -> Math.abs(point.error()));
    }
}
