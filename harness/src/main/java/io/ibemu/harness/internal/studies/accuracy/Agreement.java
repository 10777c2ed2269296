package io.ibemu.harness.internal.studies.accuracy;

import io.ibemu.harness.internal.results.format.Json;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** How a comparison came out. Its errors are magnitudes. */
public final class Agreement {
    private static final int LARGE_BYTES = 1 << 20;

    final Comparison comparison;
    final List<Point> points;
    private final Aim aim;
    private final List<Point> large;

    Agreement(Comparison comparison, Aim aim, List<Point> points) {
        this.comparison = comparison;
        this.aim = aim;
        this.points = points;
        large = points.stream()
                .filter(point -> point.sizeBytes() >= LARGE_BYTES)
                .toList();
    }

    /** All their points together, under the comparison that has the worst of them. */
    static Agreement pooled(List<Agreement> agreements) {
        Agreement worst = Collections.max(agreements, Comparator.comparingDouble(Agreement::worstError));
        return new Agreement(
                worst.comparison,
                worst.aim,
                agreements.stream().flatMap(each -> each.points.stream()).toList());
    }

    double worstError() {
        return Math.abs(worst().error());
    }

    double medianError() {
        return median(errors(points));
    }

    /** Of the points at 1 MiB and above, if there are any. */
    @Nullable
    Double largeMedianError() {
        return large.isEmpty() ? null : median(errors(large));
    }

    @Nullable
    Double largeWorstError() {
        return large.isEmpty() ? null : errors(large).max().orElseThrow();
    }

    boolean meetsAim() {
        return aim.isMetBy(medianError(), largeMedianError(), worstError());
    }

    /** The fields of {@code accuracy --json}. */
    public Map<String, Object> toJson() {
        return Json.object(
                "name",
                comparison.name(),
                "fitted",
                comparison.role() == Role.FITTED,
                "held_out",
                comparison.role() == Role.HELD_OUT,
                "hardware",
                comparison.table().hardware(),
                "source",
                comparison.table().source(),
                "unit",
                comparison.unit(),
                "median_error",
                medianError(),
                "large_median_error",
                largeMedianError(),
                "large_worst_error",
                largeWorstError(),
                "aim",
                aim,
                "meets_aim",
                meetsAim(),
                "points",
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
