package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.studies.Progress;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Makes runs on this machine's cores, and saves each as it ends. */
final class LocalRunner implements Runner {
    private final @Nullable RunStore store;
    private final Fingerprint fingerprint;
    private final int atOnce;

    LocalRunner(@Nullable RunStore store, Fingerprint fingerprint, int atOnce) {
        this.fingerprint = fingerprint;
        this.store = store;
        this.atOnce = atOnce;
    }

    /** Runs a saved scenario, unless it is no longer the run that {@code id} names. */
    static RunResult simulate(String id, Scenario scenario, Fingerprint fingerprint, DoubleConsumer progress) {
        Simulation simulation = new Simulation(scenario);
        if (!fingerprint.of(scenario).equals(id)) {
            throw new InputException(
                    Origin.NONE,
                    "an input folder, or ibemu itself, changed after the sweep began; start the sweep again");
        }
        return simulation.run(progress);
    }

    @Override
    public List<Sample> run(List<SweepPlan.Run> runs, Progress progress) {
        return Batch.map(runs, this::sample, atOnce, progress::update);
    }

    private Sample sample(SweepPlan.Run run, DoubleConsumer progress) {
        RunResult result;
        try {
            result = simulate(
                    run.id(),
                    Scenario.parse(run.toml(), "")
                            .readingThrough(run.scenario().inputs().fork()),
                    fingerprint,
                    progress);
        } catch (InputException e) {
            return Sample.failed(String.valueOf(e.getMessage()));
        }
        if (store != null) {
            store.saveScenario(run);
            store.saveResult(run.id(), result);
        }
        return Sample.of(result);
    }
}
