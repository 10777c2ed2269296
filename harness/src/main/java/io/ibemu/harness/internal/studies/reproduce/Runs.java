package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleConsumer;

/** The runs of one mechanism's example. No scenario is run twice. */
final class Runs {
    private final Mechanism mechanism;
    private final Scenario example;
    private final Map<String, RunResult> byText = new HashMap<>();

    Runs(Mechanism mechanism) {
        this.mechanism = mechanism;
        example = Examples.scenario(mechanism.label());
    }

    Variant revision(Revision revision) {
        return Variant.of(revision.toString(), "revisions." + mechanism.label() + "=" + revision);
    }

    Scenario scenario(Variant variant) {
        return variant.change().apply(example);
    }

    /** Runs many on all cores, so that asking for them takes no time. */
    void prepare(List<Variant> variants, DoubleConsumer progress) {
        Map<String, Scenario> missing = new LinkedHashMap<>();
        for (Variant variant : variants) {
            Scenario scenario = scenario(variant);
            missing.put(scenario.toToml(), scenario);
        }
        missing.keySet().removeAll(byText.keySet());
        Iterator<RunResult> results = Batch.map(
                        List.copyOf(missing.values()),
                        (scenario, own) -> new Simulation(scenario).run(own),
                        Integer.MAX_VALUE,
                        progress)
                .iterator();
        missing.keySet().forEach(text -> byText.put(text, whole(results.next(), text)));
    }

    void prepare(List<Variant> variants) {
        prepare(variants, done -> {});
    }

    RunResult of(Variant variant) {
        prepare(List.of(variant));
        return Objects.requireNonNull(byText.get(scenario(variant).toToml()));
    }

    RunResult of(Variant variant, Revision revision) {
        return of(variant.then(revision(revision)));
    }

    /** From the revision before the patch to the patch. */
    double gain(Figure figure, Variant variant) {
        return figure.gain(of(variant, Revision.BEFORE), of(variant, Revision.PATCH));
    }

    private static RunResult whole(RunResult result, String scenario) {
        if (result.failed()) {
            throw new IllegalStateException("a workload failed in this scenario of an experiment:\n" + scenario);
        }
        return result;
    }
}
