package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import java.util.Locale;

/** Runs scenarios that tests write inline. */
final class Runs {
    private Runs() {}

    static Scenario scenario(String toml, Object... values) {
        return Scenario.parse(String.format(Locale.ROOT, toml, values), "test.toml");
    }

    /** Runs a scenario whose workloads must all finish. */
    static RunResult finished(Scenario scenario, String... assignments) {
        RunResult result = run(scenario, assignments);
        assertThat(result.workloads())
                .allSatisfy(workload -> assertThat(workload.error()).isNull());
        return result;
    }

    static RunResult run(Scenario scenario, String... assignments) {
        for (String assignment : assignments) {
            scenario = scenario.with(assignment);
        }
        return Simulation.run(scenario);
    }

    /** One command between two hosts of a fabric of ideal devices. */
    static Scenario ideal(String shape, String command, String from, String to) {
        return scenario("""
                fabric.generate = "%s"
                hosts.device = "ideal"
                [[workload]]
                name = "w"
                command = "%s"
                from = "%s"
                to = "%s"
                """, shape, command, from, to);
    }

    static Row row(RunResult result, int workload) {
        return result.workloads().get(workload).rows().get(0);
    }
}
