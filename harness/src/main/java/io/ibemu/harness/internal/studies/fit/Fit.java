package io.ibemu.harness.internal.studies.fit;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** What a fit found. */
public record Fit(Base base, List<Change> changes, List<Compared> figures) {
    /**
     * A constant that was fitted.
     *
     * @param evidence the tests and sizes that follow it
     * @param mayBeFaster whether they show only that the hardware is at least so fast
     */
    record Change(String key, String from, String to, String evidence, boolean mayBeFaster) {
        String origin() {
            return evidence + (mayBeFaster ? "; a faster one would fit too" : "");
        }
    }

    /** A measured figure, and ibemu's with the base and with the fitted profile. */
    record Compared(Point point, double before, double after) {
        double errorBefore() {
            return point.error(before);
        }

        double errorAfter() {
            return point.error(after);
        }
    }

    /** The figures that were left out of the fit; or all, if there were too few to leave any out. */
    List<Compared> judged() {
        return leavesOut()
                ? figures.stream().filter(figure -> figure.point().leftOut()).toList()
                : figures;
    }

    boolean leavesOut() {
        return figures.stream().anyMatch(figure -> figure.point().leftOut());
    }

    double errorBefore() {
        return errorBefore(judged());
    }

    static double errorBefore(List<Compared> figures) {
        return median(figures.stream().mapToDouble(Compared::errorBefore));
    }

    double errorAfter() {
        return errorAfter(judged());
    }

    static double errorAfter(List<Compared> figures) {
        return median(figures.stream().mapToDouble(Compared::errorAfter));
    }

    Collection<List<Compared>> tests() {
        return Points.byTest(figures, Compared::point);
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
