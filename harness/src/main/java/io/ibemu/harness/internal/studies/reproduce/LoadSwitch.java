package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One run of a heavy phase and then a light one.
 *
 * @param periodAtFallUs the longest period of any CQ when the load fell
 * @param adaptMs from the switch until no CQ's period is above {@link #SETTLED_US} any more, or else to the run's end
 * @param adapted false if some period was still above it at the end
 */
record LoadSwitch(Row heavy, Row light, double periodAtFallUs, double adaptMs, boolean adapted) {
    /** Every policy's table has two rows or more up to this period, which is about half an unmoderated I/O. */
    static final int SETTLED_US = 8;

    /** A call of modify_cq. A CQ is known by its node and number. */
    private record Change(double timeMs, List<Integer> cq, long periodUs) {}

    static LoadSwitch run(Scenario scenario) {
        Simulation simulation = new Simulation(scenario, "the time to adapt");
        List<Change> changes = new ArrayList<>();
        simulation.setup().testbed().kernel().hostLoop().trace().listen((timePs, kind, node, cq, count, periodUs) -> {
            if (kind == Trace.Kind.MODERATION) {
                changes.add(new Change((double) timePs / Time.MILLISECOND, List.of(node, cq), periodUs));
            }
        });
        RunResult result = simulation.run(fraction -> {});
        List<Row> rows = result.workloads().get(0).rows();
        double fallMs = extra(rows.get(1), "start_ms");
        Map<List<Integer>, Long> periodsUs = new HashMap<>();
        long longestUs = 0;
        long periodAtFallUs = 0;
        double settledMs = 0;
        for (Change change : changes) {
            if (longestUs > SETTLED_US) {
                settledMs = change.timeMs();
            }
            periodsUs.put(change.cq(), change.periodUs());
            longestUs = Collections.max(periodsUs.values());
            if (change.timeMs() <= fallMs) {
                periodAtFallUs = longestUs;
            }
        }
        boolean adapted = longestUs <= SETTLED_US;
        double adaptMs = (adapted ? settledMs : (double) result.simulatedNs() / 1e6) - fallMs;
        return new LoadSwitch(rows.get(0), rows.get(1), (double) periodAtFallUs, Math.max(0, adaptMs), adapted);
    }

    double heavyIops() {
        return extra(heavy, "iops");
    }

    double lightIops() {
        return extra(light, "iops");
    }

    double heavyP99Us() {
        return Objects.requireNonNull(heavy.latency()).p99Ns() / 1000;
    }

    double p99Us() {
        return Objects.requireNonNull(light.latency()).p99Ns() / 1000;
    }

    double p9999Us() {
        return Objects.requireNonNull(light.latency()).p9999Ns() / 1000;
    }

    /** On host and target together. */
    static double interruptsPerIo(Row row) {
        return extra(row, "host_irq_per_io") + extra(row, "target_irq_per_io");
    }

    private static double extra(Row row, String name) {
        return Objects.requireNonNull(row.extras().get(name), name);
    }
}
