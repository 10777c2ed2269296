package io.ibemu.harness.internal.studies.fit;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.harness.internal.input.measured.Figure;
import io.ibemu.harness.internal.input.measured.Measurement;
import io.ibemu.harness.internal.input.measured.Option;
import io.ibemu.harness.internal.input.measured.Shape;
import io.ibemu.harness.internal.results.format.TextTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks the figures that a fit works on. */
final class Points {
    /** More would take longer, and tell no more about a dozen constants. */
    private static final int MOST = 96;

    private static final int MOST_OF_A_TEST = 32;

    /** For one trial of all points. It is more than any one point within the limits takes. */
    private static final long MOST_WORK = 90_000;

    /** Every run holds a few messages for each of these, so its time grows with them. */
    private static final Map<Option, Integer> LIMITS =
            new TreeMap<>(Map.of(Option.QPS, 128, Option.PAIRS, 64, Option.POST_LIST, 128, Option.WINDOW, 512));

    private static final int MOST_IN_A_ROUND = 4096;

    /** One size in so many is left out, from the second largest down. The ends always stay in. */
    private static final int LEFT_OUT_EVERY = 3;

    /** Two runs of one test on the same hosts are closer than this ratio at most sizes. */
    private static final double SAME_HOSTS = 1.3;

    /** No change of protocol slows one size by this ratio, against both a smaller and a larger one. */
    private static final double STRAY = 4;

    private Points() {}

    /** Repeats of a test count by their median. */
    static List<Point> of(List<Measurement> tables, Notes notes) {
        Map<Shape, Map<Long, List<Figure>>> tests = new LinkedHashMap<>();
        for (Measurement table : tables) {
            checkLimits(table);
            Map<Long, List<Figure>> bySize = tests.computeIfAbsent(table.shape(), shape -> new TreeMap<>());
            table.figures()
                    .forEach(figure -> bySize.computeIfAbsent(figure.sizeBytes(), size -> new ArrayList<>())
                            .add(figure));
        }
        List<List<Point>> all = new ArrayList<>();
        tests.forEach((shape, bySize) -> {
            checkRepeats(shape, bySize.values());
            all.add(withoutStrays(
                    bySize.values().stream()
                            .map(repeats -> new Point(shape, median(repeats), false))
                            .toList(),
                    notes));
        });
        List<Point> used =
                thinned(all).stream().flatMap(Points::withSomeLeftOut).toList();
        int count = all.stream().mapToInt(List::size).sum();
        if (used.size() < count) {
            notes.add("to keep the fit short, " + used.size() + " of the " + count + " figures are used");
        }
        return used;
    }

    /** At the end of a sweep such a row has no neighbour to outweigh it, and would pass for a slow slot. */
    private static List<Point> withoutStrays(List<Point> test, Notes notes) {
        List<Point> kept = new ArrayList<>(test);
        for (int i = 1; i < test.size(); i++) {
            double raised = STRAY * test.get(i).measuredGbps();
            if (raised < test.get(i - 1).measuredGbps()
                    && (i == test.size() - 1 || raised < test.get(i + 1).measuredGbps())) {
                notes.add(
                        test.get(i).measured().origin(),
                        "this row has less than a quarter of its neighbours' throughput, as after a stall, and is passed over");
                kept.remove(test.get(i));
            }
        }
        return kept;
    }

    /** Takes sizes from whichever test is the most work, so that cheap tests keep all of theirs. */
    private static List<List<Point>> thinned(List<List<Point>> tests) {
        List<List<Point>> whole = spread(tests, MOST);
        List<List<Point>> kept = whole.stream()
                .map(test -> spread(test, MOST_OF_A_TEST))
                .collect(Collectors.toCollection(ArrayList::new));
        List<Long> works = kept.stream().map(Points::work).collect(Collectors.toCollection(ArrayList::new));
        while (kept.stream().mapToInt(List::size).sum() > MOST
                || works.stream().mapToLong(work -> work).sum() > MOST_WORK) {
            int dearest = works.indexOf(Collections.max(works));
            kept.set(dearest, spread(whole.get(dearest), kept.get(dearest).size() - 1));
            works.set(dearest, work(kept.get(dearest)));
        }
        return kept;
    }

    private static long work(List<Point> points) {
        return points.stream()
                .mapToLong(point -> Effort.TRIAL.cut(point).work())
                .sum();
    }

    static <T> Collection<List<T>> byTest(List<T> items, Function<T, Point> point) {
        return items.stream()
                .collect(Collectors.groupingBy(
                        item -> point.apply(item).shape(), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private static <T> List<T> spread(List<T> all, int most) {
        int count = Math.min(most, all.size());
        return IntStream.range(0, count)
                .mapToObj(i -> all.get((int) ((2L * i + 1) * all.size() / (2L * count))))
                .toList();
    }

    private static Stream<Point> withSomeLeftOut(List<Point> test) {
        return IntStream.range(0, test.size())
                .mapToObj(i -> new Point(
                        test.get(i).shape(),
                        test.get(i).measured(),
                        test.size() > LEFT_OUT_EVERY && i > 0 && (test.size() - 1 - i) % LEFT_OUT_EVERY == 1));
    }

    private static void checkLimits(Measurement table) {
        Shape shape = table.shape();
        LIMITS.forEach((option, limit) -> {
            if (shape.count(option) > limit) {
                throw new InputException(
                        table.origin(),
                        "this run has " + option.flag() + " " + shape.count(option) + ", and the limit of a fit is "
                                + limit + "; measure with fewer");
            }
        });
        int inARound = Math.max(
                shape.count(Option.QPS) * shape.count(Option.POST_LIST),
                shape.count(Option.PAIRS) * shape.count(Option.WINDOW));
        if (inARound > MOST_IN_A_ROUND) {
            throw new InputException(
                    table.origin(),
                    "this run posts " + inARound + " messages at once, and the limit of a fit is " + MOST_IN_A_ROUND
                            + "; measure with fewer");
        }
    }

    /** Refuses repeats that part at a quarter of their sizes. */
    private static void checkRepeats(Shape shape, Collection<List<Figure>> bySize) {
        List<List<Figure>> repeated =
                bySize.stream().filter(repeats -> repeats.size() > 1).toList();
        List<List<Figure>> apart =
                repeated.stream().filter(repeats -> ratio(repeats) > SAME_HOSTS).toList();
        if (!apart.isEmpty() && 4 * apart.size() >= repeated.size()) {
            List<Figure> worst = sorted(Collections.max(apart, Comparator.comparingDouble(Points::ratio)));
            throw new InputException(
                    worst.get(0).origin(),
                    "this contradicts " + worst.get(worst.size() - 1).origin()
                            + ": two runs of " + shape.benchmark().program() + " differ at " + apart.size() + " of "
                            + repeated.size()
                            + " sizes, by up to " + TextTable.figure(ratio(worst))
                            + " times; they are of other hosts, links, clocks or options, so fit"
                            + " each by itself");
        }
    }

    /** Of five or more, the highest and the lowest may be strays. */
    private static double ratio(List<Figure> repeats) {
        List<Figure> sorted = sorted(repeats);
        int strays = sorted.size() / 5;
        return sorted.get(sorted.size() - 1 - strays).value()
                / sorted.get(strays).value();
    }

    private static Figure median(List<Figure> repeats) {
        Figure first = repeats.get(0);
        return new Figure(
                first.origin(),
                first.sizeBytes(),
                first.iterations(),
                Fit.median(repeats.stream().mapToDouble(Figure::value)));
    }

    private static List<Figure> sorted(List<Figure> repeats) {
        return repeats.stream()
                .sorted(Comparator.comparingDouble(Figure::value))
                .toList();
    }
}
