package io.ibemu.harness.internal.studies.accuracy;

import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import java.util.Map;
import java.util.Objects;

/** The set-up of a measurement, as a scenario. */
record Bench(Scenario scenario) {
    /** Two hosts on one switch. */
    static Bench of(String device, String link) {
        return new Bench(Scenario.empty())
                .with("fabric.generate=star:hosts=2", "fabric.link=" + link, "hosts.device=" + device);
    }

    /** Applies assignments as {@code --set} does. */
    Bench with(String... assignments) {
        Scenario changed = scenario;
        for (String assignment : assignments) {
            changed = changed.with(assignment);
        }
        return new Bench(changed);
    }

    Bench running(String name, Map<String, String> keys) {
        return new Bench(scenario.withWorkload(name, keys, Origin.NONE));
    }

    /** The first row of a command. */
    Row run(String command) {
        return running("test", Map.of("command", command)).run();
    }

    Row run() {
        WorkloadResult result = Simulation.run(scenario).workloads().get(0);
        if (result.error() != null) {
            throw new IllegalStateException(result.error() + " in\n" + scenario.toToml());
        }
        return result.rows().get(0);
    }

    double meanLatencyUs(String command) {
        return Objects.requireNonNull(run(command).latency()).meanNs() / 1000;
    }

    /** In OSU's megabytes, of 10^6 bytes. */
    double megabytesPerSecond(String command) {
        return run(command).gbps() * 1000 / Byte.SIZE;
    }
}
