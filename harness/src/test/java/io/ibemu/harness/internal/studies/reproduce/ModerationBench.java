package io.ibemu.harness.internal.studies.reproduce;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sets a moderation policy beside the best fixed setting, on NVMe-oF loads between two hosts.
 *
 * @param interruptScale times every cost of an interrupt: the adapter's, the bus's and the core's
 */
record ModerationBench(double interruptScale) {
    record Load(int depth, int jobs, String size, String direction) {
        Load(int depth, int jobs, String size) {
            this(depth, jobs, size, "read");
        }

        String job(String name, int rampMs, int runMs) {
            return " --name=%s --stonewall --rw=rand%s --bs=%s --iodepth=%d --numjobs=%d --ramp_time=%dms --runtime=%dms"
                    .formatted(name, direction, size, depth, jobs, rampMs, runMs);
        }

        @Override
        public String toString() {
            return "%d x %d %ss of %s".formatted(jobs, depth, direction, size);
        }
    }

    static final int RUN_MS = 50;

    private static final int BEFORE_STEP_MS = 30;
    private static final List<Integer> COUNTS = List.of(2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128);
    private static final List<Integer> PERIODS_US = List.of(1, 2, 4, 8, 16, 32, 64, 256);

    /** From a cold start, so the time that a policy takes to climb counts. */
    double iops(String policy, Load load) {
        return iops(last(load.job("steady", 0, RUN_MS), List.of("moderation=" + policy)));
    }

    /** From the moment of the step. */
    double iopsAfter(String policy, Load from, Load to) {
        return iops(
                last(from.job("from", 0, BEFORE_STEP_MS) + to.job("to", 0, RUN_MS), List.of("moderation=" + policy)));
    }

    /** Of the 10 ms that start 1 ms after the step. */
    double p99NsAfter(String policy, Load from, Load to) {
        return last(from.job("from", 0, BEFORE_STEP_MS) + to.job("to", 1, 10), List.of("moderation=" + policy))
                .latency()
                .p99Ns();
    }

    /** Short runs choose two of the settings near the load's depth, and those and off then run as a policy does. */
    double bestFixedIops(Load load) {
        Map<List<String>, Double> trials = new LinkedHashMap<>();
        for (int count : COUNTS) {
            for (int periodUs : PERIODS_US) {
                boolean near = count <= 2 * load.depth && count >= Math.min(32, load.depth / 3);
                if (near && (load.depth < 16 || periodUs >= 8)) {
                    List<String> keys = List.of("moderation=fixed", "count=" + count, "period_us=" + periodUs);
                    trials.put(keys, iops(last(load.job("trial", 1, 3), keys)));
                }
            }
        }
        return trials.keySet().stream()
                .sorted(Comparator.comparing(trials::get).reversed())
                .limit(2)
                .mapToDouble(keys -> iops(last(load.job("steady", 0, RUN_MS), keys)))
                .reduce(iops("off", load), Math::max);
    }

    private static double iops(Row row) {
        return row.extras().get("iops");
    }

    private Row last(String jobs, List<String> cqKeys) {
        Scenario scenario = Scenario.parse("""
                fidelity = "packet"
                fabric = { generate = "star:hosts=2", link = "4xEDR" }
                hosts.device = "connectx-5"
                [[workload]]
                name = "fio"
                command = "fio --ioengine=libaio --direct=1 --time_based --group_reporting %s"
                """.formatted(jobs), "bench.toml");
        scenario =
                CqModerationExperiment.interruptCosts(interruptScale).change().apply(scenario);
        for (String key : cqKeys) {
            scenario = scenario.with("hosts.cq." + key);
        }
        RunResult result = Simulation.run(scenario);
        assertThat(result.failed()).isFalse();
        List<Row> rows = result.workloads().get(0).rows();
        return rows.get(rows.size() - 1);
    }
}
