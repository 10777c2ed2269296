package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.latency.Latency;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One run of the example, watched for how long moderation lasts after the load has fallen.
 *
 * @param adaptMs from the fall until no CQ's period is above {@link #SETTLED_US} any more, or else to the run's end
 * @param adapted false if some period was still above it at the end
 */
record LoadSwitch(RunResult result, double adaptMs, boolean adapted) {
    /** Every policy's table has two rows or more up to this period, which is about half an unmoderated I/O. */
    static final int SETTLED_US = 8;

    /** The example's jobs, in the order of their rows. */
    enum Phase {
        HEAVY,
        FALL,
        LIGHT;

        Row of(RunResult result) {
            return result.workloads().get(0).rows().get(ordinal());
        }

        double extra(RunResult result, String name) {
            return Objects.requireNonNull(of(result).extras().get(name), name);
        }

        Latency latency(RunResult result) {
            return Objects.requireNonNull(of(result).latency());
        }
    }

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
        Map<List<Integer>, Long> periodsUs = new HashMap<>();
        long longestUs = 0;
        double settledMs = 0;
        for (Change change : changes) {
            if (longestUs > SETTLED_US) {
                settledMs = change.timeMs();
            }
            periodsUs.put(change.cq(), change.periodUs());
            longestUs = Collections.max(periodsUs.values());
        }
        boolean adapted = longestUs <= SETTLED_US;
        double endMs = adapted ? settledMs : (double) result.simulatedNs() / 1e6;
        return new LoadSwitch(result, Math.max(0, endMs - Phase.FALL.extra(result, "start_ms")), adapted);
    }
}
