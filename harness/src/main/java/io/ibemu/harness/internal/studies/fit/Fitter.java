package io.ibemu.harness.internal.studies.fit;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.harness.internal.input.measured.Measurement;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hipparchus.linear.RealVector;

/** Fits a profile to measurements, or says why they cannot be explained. */
public final class Fitter {
    /** A point is named as evidence of a constant if the fit moved it by this share of the most that it moved any. */
    private static final double EVIDENT = 0.5;

    private static final double SIDE_STEP = 0.4;

    private Fitter() {}

    public static Fit fit(List<Measurement> tables, Base base, Notes notes) {
        Doubts.checkAdapters(tables, base);
        List<Point> points = Points.of(tables, notes);
        Doubts.checkLinkCarries(points, base);
        return fitPoints(points, base, notes);
    }

    private static Fit fitPoints(List<Point> points, Base base, Notes notes) {
        Replica replica = new Replica(base);
        double[] before = replica.predict(points, Effort.CHECK, Map.of());
        Optional<LinkRate> slower = Doubts.checkPlateau(points, before, base, notes);
        if (slower.isPresent()) {
            return fitPoints(points, base.on(slower.get()), notes);
        }

        List<Point> fitted = points.stream().filter(point -> !point.leftOut()).toList();
        Trials trials = new Trials(replica, fitted);
        Turned turned = new Search(replica, trials, Dial.of(base, fitted)).run();
        double[] after = replica.predict(points, Effort.CHECK, turned.constants());
        Fit fit = new Fit(
                base,
                turned.positions().keySet().stream()
                        .map(dial -> new Fit.Change(
                                dial.key(),
                                base.profile().text(dial.key()),
                                dial.valueAt(turned.at(dial)),
                                evidence(fitted, trials.change(turned, dial, 0)),
                                isOneSided(dial, turned, trials)))
                        .toList(),
                IntStream.range(0, points.size())
                        .mapToObj(i -> new Fit.Compared(points.get(i), before[i], after[i]))
                        .toList());
        Doubts.checkExplained(fit, turned, notes);
        return fit;
    }

    /** Whether something else takes over as the limit as soon as this cost is lower. */
    private static boolean isOneSided(Dial dial, Turned turned, Trials trials) {
        double here = turned.at(dial);
        return !dial.isThreshold()
                && here < 0
                && here - SIDE_STEP > dial.lowest()
                && trials.change(turned, dial, here - SIDE_STEP).getLInfNorm()
                        < EVIDENT
                                * trials.change(turned, dial, here + SIDE_STEP).getLInfNorm();
    }

    private static String evidence(List<Point> points, RealVector moved) {
        List<Point> evident = IntStream.range(0, points.size())
                .filter(i -> Math.abs(moved.getEntry(i)) >= EVIDENT * moved.getLInfNorm())
                .mapToObj(points::get)
                .toList();
        return evident.stream()
                .collect(Collectors.groupingBy(
                        point -> point.shape().benchmark(), TreeMap::new, Collectors.summarizingLong(Point::sizeBytes)))
                .entrySet()
                .stream()
                .map(test -> test.getKey().program() + range(test.getValue()))
                .collect(Collectors.joining(", "));
    }

    private static String range(LongSummaryStatistics sizes) {
        String largest = Quantities.formatBytes(sizes.getMax());
        return sizes.getMin() == sizes.getMax()
                ? " at " + largest
                : " from " + Quantities.formatBytes(sizes.getMin()) + " to " + largest;
    }
}
