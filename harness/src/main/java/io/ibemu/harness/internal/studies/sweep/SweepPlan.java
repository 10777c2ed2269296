package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.FabricSource;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The runs of a sweep: each combination of the axes' values, with each seed. The last axis changes fastest. Their inputs
 * share a memo, so the fabrics that are routed to check the plan serve its runs too.
 *
 * @param fingerprint what named the runs
 */
record SweepPlan(List<Axis> axes, int seeds, List<Point> points, Fingerprint fingerprint) {
    static final int MAX_RUNS = 100_000;

    /** One value of each axis, and its runs in order of their seeds. */
    record Point(List<String> labels, List<Run> runs) {}

    /** A scenario with its seed, and the {@link Fingerprint} under which its result is kept. */
    record Run(String id, long seed, Scenario scenario) {
        /**
         * The text that is run, here as on another machine. Its notes cite no line of the user's file, so they hold for
         * as long as the fingerprint does.
         */
        String toml() {
            return scenario.toToml();
        }
    }

    /** @param atOnce the most combinations to set up side by side */
    static SweepPlan of(Scenario given, List<Axis> axes, int seeds, int atOnce) {
        checkSize(axes, seeds);
        Scenario base = given.readingThrough(given.inputs().forkWithMemo());
        Map<List<String>, Scenario> scenarios =
                setUp(withEveryValue(axes), values -> checked(apply(base, axes, values)), atOnce);
        List<List<String>> combinations = combinations(axes);
        List<List<String>> others = combinations.stream()
                .filter(values -> !scenarios.containsKey(values))
                .toList();
        scenarios.putAll(setUp(others, values -> tried(apply(base, axes, values)), atOnce));
        Fingerprint fingerprint = new Fingerprint();
        List<Point> points = new ArrayList<>();
        for (List<String> values : combinations) {
            Scenario scenario = Objects.requireNonNull(scenarios.get(values));
            long firstSeed = scenario.open().integer("seed", 1, 0, Long.MAX_VALUE - seeds);
            List<Run> runs = new ArrayList<>();
            for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
                Scenario seeded = scenario.with("seed", Long.toString(seed), Origin.NONE);
                runs.add(new Run(fingerprint.of(seeded), seed, seeded));
            }
            points.add(new Point(values.stream().map(Axis::label).toList(), runs));
        }
        return new SweepPlan(axes, seeds, points, fingerprint);
    }

    List<String> keys() {
        return axes.stream().map(Axis::key).toList();
    }

    /** Each different run once. */
    List<Run> runs() {
        Set<String> seen = new HashSet<>();
        return points.stream()
                .flatMap(point -> point.runs().stream())
                .filter(run -> seen.add(run.id()))
                .toList();
    }

    /** The same for two sweeps only if they hold the same runs. */
    String id() {
        return Fingerprint.ofText(runs().stream().map(Run::id).collect(Collectors.joining(" ")));
    }

    private static void checkSize(List<Axis> axes, int seeds) {
        Set<String> keys = new HashSet<>();
        double runs = seeds;
        for (Axis axis : axes) {
            if (!keys.add(axis.key())) {
                throw new InputException(
                        Origin.of("--vary " + axis.key()), "given twice; list all its values in one --vary");
            }
            runs *= axis.values().size();
        }
        if (runs > MAX_RUNS) {
            throw new InputException(
                    Origin.NONE, "a sweep holds at most " + MAX_RUNS + " runs; use fewer values or --seeds");
        }
    }

    private static Map<List<String>, Scenario> setUp(
            List<List<String>> combinations, Function<List<String>, Scenario> job, int atOnce) {
        List<Scenario> made = Batch.map(combinations, (values, own) -> job.apply(values), atOnce, done -> {});
        Map<List<String>, Scenario> scenarios = new HashMap<>();
        for (int i = 0; i < made.size(); i++) {
            scenarios.put(combinations.get(i), made.get(i));
        }
        return scenarios;
    }

    /** A few combinations that between them hold every value. They must work, so that a slip is refused before any run. */
    private static List<List<String>> withEveryValue(List<Axis> axes) {
        List<List<String>> combinations = new ArrayList<>();
        int longest = axes.stream().mapToInt(axis -> axis.values().size()).max().orElse(1);
        for (int i = 0; i < longest; i++) {
            List<String> values = new ArrayList<>();
            for (Axis axis : axes) {
                values.add(axis.values().get(Math.min(i, axis.values().size() - 1)));
            }
            combinations.add(values);
        }
        return combinations;
    }

    /** Only setting a scenario up shows which files it reads. */
    private static Scenario checked(Scenario scenario) {
        Simulation unused = new Simulation(scenario);
        return scenario;
    }

    private static Scenario tried(Scenario scenario) {
        try {
            return checked(scenario);
        } catch (InputException valuesDoNotGoTogether) {
            return scenario; // Its runs fail in the same way, and the table says why.
        }
    }

    private static List<List<String>> combinations(List<Axis> axes) {
        List<List<String>> combinations = List.of(List.of());
        for (Axis axis : axes) {
            combinations = combinations.stream()
                    .flatMap(head -> axis.values().stream()
                            .map(value -> Stream.concat(head.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        return combinations;
    }

    private static Scenario apply(Scenario base, List<Axis> axes, List<String> values) {
        Scenario scenario = base.readingThrough(base.inputs().fork());
        for (int i = 0; i < axes.size(); i++) {
            scenario = axes.get(i).apply(scenario, values.get(i));
        }
        return FabricSource.withoutLeftOverLink(scenario);
    }
}
