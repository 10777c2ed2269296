package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;

/** One scenario, run fast and packet by packet. */
record Fidelities(RunResult fast, RunResult packet) {
    static final double RATE_TOLERANCE = 0.02;
    static final double P99_TOLERANCE = 0.1;

    static Fidelities of(Scenario scenario) {
        return new Fidelities(Runs.run(scenario, "fidelity=fast"), Runs.run(scenario, "fidelity=packet"));
    }

    /** The share of the packets that the fast run played. */
    double played() {
        return (double) fast.played().dataPackets()
                / (double) Math.max(1, fast.totals().dataPacketsDelivered());
    }

    double throughputError() {
        return worst(Row::gbps);
    }

    double p99Error() {
        return worst(row -> row.latency() == null ? 0 : row.latency().p99Ns());
    }

    double timeError() {
        return error((double) fast.simulatedNs(), (double) packet.simulatedNs());
    }

    /** Whether the same workloads fail, with as many rows, and the same kinds of finding limit each. */
    boolean findingsAgree() {
        return verdicts(fast).equals(verdicts(packet));
    }

    Fidelities assertAgree() {
        assertThat(verdicts(fast)).isEqualTo(verdicts(packet));
        assertThat(throughputError()).as("throughput").isLessThanOrEqualTo(RATE_TOLERANCE);
        assertThat(timeError()).as("completion time").isLessThanOrEqualTo(RATE_TOLERANCE);
        assertThat(p99Error()).as("p99").isLessThanOrEqualTo(P99_TOLERANCE);
        return this;
    }

    static Set<String> verdicts(RunResult result) {
        Set<String> verdicts = new TreeSet<>();
        for (WorkloadResult each : result.workloads()) {
            verdicts.add(each.name()
                    + (each.error() == null ? " ends with " : " fails after ")
                    + each.rows().size());
        }
        for (RunFinding finding : result.findings()) {
            finding.workloads().forEach(name -> verdicts.add(name + " " + finding.kind() + " " + finding.severity()));
        }
        return verdicts;
    }

    private double worst(ToDoubleFunction<Row> figure) {
        double worst = 0;
        for (int job = 0; job < packet.workloads().size(); job++) {
            List<Row> these = fast.workloads().get(job).rows();
            List<Row> those = packet.workloads().get(job).rows();
            for (int row = 0; row < Math.min(these.size(), those.size()); row++) {
                worst = Math.max(
                        worst, error(figure.applyAsDouble(these.get(row)), figure.applyAsDouble(those.get(row))));
            }
        }
        return worst;
    }

    private static double error(double value, double truth) {
        return value == truth ? 0 : Math.abs(value / truth - 1);
    }
}
