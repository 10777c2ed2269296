package io.ibemu.harness.internal.studies.tune;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.studies.Monitor;
import java.util.ArrayList;
import java.util.List;

/** Searches for the settings that help a scenario. */
public final class Tuner {
    private Tuner() {}

    /**
     * Tries the knobs that the findings point to, and confirms the best on fresh seeds.
     *
     * @param workloads those that count; empty for all
     */
    public static Verdict tune(Scenario scenario, Goal goal, List<String> workloads, int seeds, Monitor monitor) {
        checkWorkloads(scenario, workloads);
        Trials trials = new Trials(scenario, task -> monitor.progress("tune: " + task));
        return new Search(new Objective(goal, workloads), Knobs.of(scenario), trials).run(seeds);
    }

    private static void checkWorkloads(Scenario scenario, List<String> workloads) {
        List<String> known = new ArrayList<>();
        scenario.open().tables("workload").forEach(table -> known.add(table.string("name", "" + (known.size() + 1))));
        for (String name : workloads) {
            if (!known.contains(name)) {
                throw new InputException(
                        Origin.of("--workload"),
                        "no workload is called '" + name + "'; " + Spelling.advice(name, known));
            }
        }
    }
}
