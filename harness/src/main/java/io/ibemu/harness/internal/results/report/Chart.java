package io.ibemu.harness.internal.results.report;

import io.ibemu.harness.internal.results.format.Json;
import io.ibemu.harness.internal.results.format.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A line chart for a {@link Page}. A value that is not finite leaves a gap. */
public final class Chart {
    /** The units that the page scales by itself, so that 2,500,000 ns reads as 2.5 ms. Any other is shown as given. */
    public static final String NANOSECONDS = "ns";

    private record Line(
            String name,
            List<@Nullable Double> y,
            @Nullable List<@Nullable Double> low,
            @Nullable List<@Nullable Double> high) {}

    private final String title;
    private final String xLabel;
    private final String unit;
    private final @Nullable List<String> categories;
    private final List<@Nullable Double> x;
    private final List<Line> lines = new ArrayList<>();
    private boolean logarithmic;
    private boolean stepped;

    private Chart(String title, String xLabel, String unit, @Nullable List<String> categories, double[] x) {
        this.title = title;
        this.xLabel = xLabel;
        this.unit = unit;
        this.categories = categories;
        this.x = values(x);
    }

    /** A chart over evenly spaced labels, such as the values of a setting. {@code unit} is that of the lines. */
    public static Chart over(String title, String xLabel, List<String> categories, String unit) {
        return new Chart(
                title,
                xLabel,
                unit,
                categories.stream().map(PlainText::line).toList(),
                IntStream.range(0, categories.size()).asDoubleStream().toArray());
    }

    /** A chart over simulated time, in rising order. All of a page's timelines share one cursor. */
    public static Chart overTime(String title, double[] timesNs, String unit) {
        return new Chart(title, "time", unit, null, timesNs);
    }

    public Chart line(String name, double... y) {
        lines.add(new Line(PlainText.line(name), checked(y), null, null));
        return this;
    }

    /** A line with a shaded band round it, such as the spread over seeds. */
    public Chart line(String name, double[] y, double[] low, double[] high) {
        lines.add(new Line(PlainText.line(name), checked(y), checked(low), checked(high)));
        return this;
    }

    /** For values that span decades. Those of 0 and below are left out. */
    public Chart logarithmic() {
        logarithmic = true;
        return this;
    }

    /** For levels, each of which stands for the time since the one before. */
    public Chart stepped() {
        stepped = true;
        return this;
    }

    String title() {
        return title;
    }

    /** What {@code charts.js} reads. */
    Map<String, Object> data() {
        return Json.object(
                "xLabel",
                PlainText.line(xLabel),
                "unit",
                unit,
                "categories",
                categories,
                "x",
                x,
                "lines",
                lines,
                "log",
                logarithmic,
                "stepped",
                stepped);
    }

    private List<@Nullable Double> checked(double[] y) {
        if (y.length != x.size()) {
            throw new IllegalArgumentException(y.length + " values for " + x.size() + " places on the axis");
        }
        return values(y);
    }

    private static List<@Nullable Double> values(double[] numbers) {
        List<@Nullable Double> values = new ArrayList<>();
        for (double number : numbers) {
            values.add(Double.isFinite(number) ? number : null);
        }
        return values;
    }
}
