package io.ibemu.harness.internal.studies.tune;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.studies.Progress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Runs a scenario under sets of changes, on all cores, and no run twice. Runs share their fabrics and routes.
 * Seeds are counted from the scenario's.
 */
final class Trials {
    private record Key(List<Change> changes, int seed) {}

    private final Scenario base;
    private final long firstSeed;
    private final Function<String, Progress> bars;

    /** Empty where the changes do not go with the rest of the scenario. */
    private final Map<Key, Optional<RunResult>> results = new HashMap<>();

    Trials(Scenario base, Function<String, Progress> bars) {
        this.base = base.readingThrough(base.inputs().forkWithMemo());
        this.bars = bars;
        firstSeed = base.open().integer("seed", 1, 0, Long.MAX_VALUE - Integer.MAX_VALUE);
    }

    long seed(int index) {
        return firstSeed + index;
    }

    /** Makes the runs of each set of changes with the seeds {@code from} up to, but without, {@code to}. */
    void run(String task, List<List<Change>> sets, int from, int to) {
        List<Key> missing = sets.stream()
                .flatMap(changes -> IntStream.range(from, to).mapToObj(seed -> new Key(changes, seed)))
                .distinct()
                .filter(key -> !results.containsKey(key))
                .toList();
        try (Progress progress = bars.apply(task)) {
            List<Optional<RunResult>> made = Batch.map(missing, this::simulate, Integer.MAX_VALUE, progress::update);
            IntStream.range(0, made.size()).forEach(i -> results.put(missing.get(i), made.get(i)));
        }
    }

    /** Of a run that has been made. */
    Optional<RunResult> result(List<Change> changes, int seed) {
        return Objects.requireNonNull(results.get(new Key(changes, seed)));
    }

    private Optional<RunResult> simulate(Key key, DoubleConsumer progress) {
        Scenario scenario = base.with("seed", Long.toString(seed(key.seed())), Origin.NONE);
        try {
            for (Change change : key.changes()) {
                scenario = change.apply(scenario);
            }
            return Optional.of(new Simulation(scenario).run(progress));
        } catch (InputException e) {
            if (key.changes().isEmpty()) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
