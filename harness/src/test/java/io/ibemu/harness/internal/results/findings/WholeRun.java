package io.ibemu.harness.internal.results.findings;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import java.util.List;

/** Judges hosts over a whole run, without asking whether what is found limited a workload. */
public final class WholeRun {
    private WholeRun() {}

    public static List<String> messages(Scenario scenario, FindingKind kind) {
        Simulation simulation = new Simulation(scenario);
        RunResult result = simulation.run(part -> {});
        assertThat(result.failed()).isFalse();
        return simulation.setup().testbed().hostsInUse().stream()
                .flatMap(
                        host -> HostEvidence.judge(
                                host.machine(), host.settings().revisions(), result.simulatedNs() * Time.NANOSECOND)
                                .stream())
                .filter(limit -> limit.kind() == kind)
                .map(Limit::message)
                .toList();
    }
}
