package io.ibemu.harness.internal.studies.fit;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.harness.internal.input.measured.Measurement;
import io.ibemu.harness.internal.input.measured.Shape;
import io.ibemu.harness.internal.results.format.TextTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Refuses measurements that no healthy host of the base's kind gives, since a profile would hide their cause. */
final class Doubts {
    /** The plateau is the median of the figures within this share of the highest. */
    private static final double NEAR_TOP = 0.85;

    /** A benchmark's clock may be off by a little. */
    private static final double ABOVE_LINK = 1.03;

    /** A stream of such messages fills a link, and so does a single one of the second size. */
    private static final long STREAM_BYTES = 64 << 10;

    private static final long LONE_BYTES = 2 << 20;

    /** A plateau below this share of the base's has a cause. */
    private static final double LOW = 0.9;

    /** Half the lanes, or the generation before, is a slot that healthy servers have. Less is not. */
    private static final double HALF_SLOT = 0.45;

    private static final double NARROW_SLOT = 0.65;

    private static final double FAR_OFF = 0.25;
    private static final double MOST_MEDIAN_ERROR = 0.15;

    /** A test that is missed by more gets a note. */
    private static final double AIM = 0.05;

    private Doubts() {}

    static void checkAdapters(List<Measurement> tables, Base base) {
        for (Measurement table : tables) {
            if (table.adapter().startsWith(base.isOmniPath() ? "mlx" : "hfi1")) {
                throw new InputException(
                        table.origin(),
                        "this ran on " + table.adapter() + ", which is no "
                                + base.profile().name() + "; give --device "
                                + (base.isOmniPath() ? "the ConnectX that it is" : "omni-path-100"));
            }
        }
    }

    static void checkLinkCarries(List<Point> points, Base base) {
        for (List<Point> test : Points.byTest(points, point -> point)) {
            List<Point> top = top(test);
            double plateau = measuredGbps(top);
            if (plateau > ABOVE_LINK * Links.gbps(base.link())) {
                String faster = Links.carrying(plateau, base)
                        .map(link -> "If the link is faster, give it, as in --link " + link + ". ")
                        .orElse("");
                throw new InputException(
                        last(top),
                        reaches(top) + ", faster than a link of " + base.link() + " can carry ("
                                + figure(Links.gbps(base.link())) + " Gb/s). " + faster
                                + "If the run used several adapters or stayed within one host, measure one link between two hosts");
            }
        }
    }

    /**
     * Looks at the fastest test alone, since a fault of the link or the slot holds back all.
     *
     * @return the link that the figures show in place of the base's, where the user stated none
     */
    static Optional<LinkRate> checkPlateau(List<Point> points, double[] predicted, Base base, Notes notes) {
        List<Point> top = top(points);
        List<Point> large = top.stream()
                .filter(point -> point.sizeBytes() >= (point.isLatency() ? LONE_BYTES : STREAM_BYTES))
                .toList();
        if (large.isEmpty()) {
            return Optional.empty();
        }
        double plateau = measuredGbps(large);
        double expected =
                Fit.median(large.stream().mapToDouble(point -> point.oneWayGbps(predicted[points.indexOf(point)])));
        if (plateau > LOW * expected) {
            return Optional.empty();
        }
        String low = reaches(large) + ", where " + base.profile().name() + " on " + base.link() + " gives "
                + figure(expected) + ". ";
        String meant = "is meant to be so slow, start from a profile file that sets its pcie.rate";
        List<LinkRate> full = Links.filledBy(plateau, base);
        if (!full.isEmpty()) {
            String fills = low + "That just fills a link of "
                    + full.stream().map(LinkRate::toString).collect(Collectors.joining(" or "));
            Optional<LinkRate> usual =
                    full.stream().filter(link -> Links.isUsual(link, base)).findFirst();
            if (base.isLinkStated() || usual.isEmpty()) {
                throw new InputException(
                        last(large),
                        fills
                                + ", so the link is degraded or --link is wrong; see the rate in ibstatus, and mend the link or give --link "
                                + full.get(0) + ". If the link is whole and the slot " + meant);
            }
            notes.add(
                    last(large),
                    fills + ", so the profile is for " + usual.get()
                            + ". If ibstatus shows another rate, give it with --link");
            return usual;
        }
        // Omni-Path's cores do its transport, so they are often the limit.
        if (!base.isOmniPath() && plateau < NARROW_SLOT * expected) {
            String slot = low
                    + "The PCIe slot is probably narrower or older than the adapter's; compare LnkSta with LnkCap in lspci -vv";
            if (plateau < HALF_SLOT * expected) {
                throw new InputException(
                        last(large),
                        slot
                                + ", and the rate in ibstatus with --link. MPI may also have fallen back to TCP. If the slot "
                                + meant);
            }
            notes.add(last(large), slot + ". The profile describes it as it is");
        }
        return Optional.empty();
    }

    static void checkExplained(Fit fit, Turned turned, Notes notes) {
        List<String> bounded = turned.smooth().stream()
                .filter(dial -> turned.at(dial) == dial.lowest() || turned.at(dial) == dial.highest())
                .map(dial -> dial.key() + " is at its bound of " + dial.valueAt(turned.at(dial)))
                .toList();
        // Healthy hosts have one test that parts from the others, as where reads stay a fifth below writes.
        boolean isPoor = Fit.errorAfter(fit.figures()) > MOST_MEDIAN_ERROR;
        for (List<Fit.Compared> test : fit.tests()) {
            List<Fit.Compared> far = test.stream()
                    .filter(figure -> figure.errorAfter() > FAR_OFF)
                    .toList();
            double error = Fit.errorAfter(test);
            String program = test.get(0).point().shape().benchmark().program();
            if ((isPoor && error > MOST_MEDIAN_ERROR) || 3 * far.size() > test.size()) {
                throw new InputException(
                        test.get(0).point().measured().origin(),
                        "no profile explains this run of " + program
                                + ": after the fit its median error is " + Fit.percent(error) + ", with " + far.size()
                                + " of "
                                + test.size() + " sizes off by more than 25%"
                                + bounded.stream().map(", and "::concat).collect(Collectors.joining())
                                + ". " + cause(fit, test));
            }
            if (error > AIM) {
                notes.add(
                        test.get(0).point().measured().origin(),
                        "the profile misses " + program + " by a median of " + Fit.percent(error)
                                + ", and no constant that a fit may change mends that");
            }
            if (!far.isEmpty()) {
                notes.add(
                        far.get(0).point().measured().origin(),
                        "the profile misses " + program + " by more than 25% at "
                                + far.stream()
                                        .map(figure -> Quantities.formatBytes(
                                                figure.point().sizeBytes()))
                                        .collect(Collectors.joining(", ")));
            }
        }
        bounded.forEach(bound -> notes.add(bound + ", so it stands in for something that the model lacks"));
    }

    private static String cause(Fit fit, List<Fit.Compared> test) {
        long slower = test.stream()
                .filter(figure -> figure.point().lag(figure.after()) > MOST_MEDIAN_ERROR)
                .count();
        long faster = test.stream()
                .filter(figure -> figure.point().lag(figure.after()) < -MOST_MEDIAN_ERROR)
                .count();
        if (fit.tests().size() > 1) {
            return "It may contradict the other outputs, as those of other hosts or links would; fit each by itself to see";
        } else if (slower > 3 * faster) {
            return "The hardware is faster than two hosts on a switch can be; check that the run did not stay within one host";
        } else if (faster > 3 * slower) {
            return "The hardware is slower than a host of this kind can be; check that the cable is short, and that MPI did not fall back to TCP";
        }
        return "Its figures scatter, as when other jobs share the hosts or the fabric; measure again when they are idle";
    }

    private static List<Point> top(List<Point> points) {
        double highest = points.stream().mapToDouble(Point::measuredGbps).max().orElseThrow();
        return points.stream()
                .filter(point -> point.measuredGbps() >= NEAR_TOP * highest)
                .toList();
    }

    private static double measuredGbps(List<Point> points) {
        return Fit.median(points.stream().mapToDouble(Point::measuredGbps));
    }

    private static Origin last(List<Point> points) {
        return points.get(points.size() - 1).measured().origin();
    }

    private static String reaches(List<Point> top) {
        Shape shape = top.get(top.size() - 1).shape();
        return shape.benchmark().program() + " reaches " + figure(measuredGbps(top)) + " Gb/s"
                + (shape.directions() > 1 ? " each way" : "");
    }

    private static String figure(double gbps) {
        return TextTable.figure(gbps);
    }
}
