package io.ibemu.harness.internal.studies.sweep;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;

/** One figure over several seeds. {@code sd} is the sample's standard deviation, and 0 for a single seed. */
public record Spread(double mean, double sd, double min, double max) {
    /** Of at least one value. */
    public static Spread of(double... values) {
        DoubleSummaryStatistics all = Arrays.stream(values).summaryStatistics();
        if (all.getMin() == all.getMax()) {
            return new Spread(all.getMin(), 0, all.getMin(), all.getMax());
        }
        double mean = all.getAverage();
        double squares = Arrays.stream(values)
                .map(value -> (value - mean) * (value - mean))
                .sum();
        return new Spread(mean, Math.sqrt(squares / (values.length - 1)), all.getMin(), all.getMax());
    }

    /** The deviation as a part of the mean, such as "1.2%". */
    public String relativeSd() {
        return Double.isFinite(sd) ? String.format(Locale.ROOT, "%.1f%%", sd == 0 ? 0 : 100 * sd / mean) : "-";
    }
}
