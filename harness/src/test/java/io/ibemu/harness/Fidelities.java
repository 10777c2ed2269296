package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.ResultText;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One scenario, run fast and packet by packet. */
record Fidelities(RunResult fast, RunResult packet) {
    private static final double RATE_TOLERANCE = 0.02;
    private static final double P99_TOLERANCE = 0.1;

    static Fidelities of(Scenario scenario) {
        return new Fidelities(Runs.run(scenario, "fidelity=fast"), Runs.run(scenario, "fidelity=packet"));
    }

    /** The share of the packets that the fast run played. */
    double played() {
        return (double) fast.played().dataPackets()
                / (double) Math.max(1, fast.totals().dataPacketsDelivered());
    }

    double throughputError() {
        return jobs().mapToDouble(job -> error(job, Row::gbps)).max().orElseThrow();
    }

    double p99Error() {
        return jobs().mapToDouble(job -> error(job, Fidelities::p99Ns)).max().orElseThrow();
    }

    double timeError() {
        return error((double) fast.simulatedNs(), (double) packet.simulatedNs());
    }

    /** What is further apart than it may be, such as "w0 p99". */
    Set<String> differences() {
        Set<String> found = new TreeSet<>();
        if (timeError() > RATE_TOLERANCE) {
            found.add("completion time");
        }
        jobs().forEach(job -> {
            String name = packet.workloads().get(job).name();
            if (error(job, Row::gbps) > RATE_TOLERANCE) {
                found.add(name + " throughput");
            }
            if (error(job, Fidelities::p99Ns) > P99_TOLERANCE) {
                found.add(name + " p99");
            }
            if (!verdicts(fast, job).equals(verdicts(packet, job))) {
                found.add(name + " findings");
            }
        });
        return found;
    }

    Fidelities assertAgree() {
        assertThat(differences())
                .as(() -> ResultText.write(fast) + ResultText.write(packet))
                .isEmpty();
        return this;
    }

    /** Whether a workload fails, how many rows it has, and the kinds of finding that limit it. */
    private static Set<String> verdicts(RunResult result, int job) {
        WorkloadResult workload = result.workloads().get(job);
        Set<String> verdicts = new TreeSet<>();
        verdicts.add((workload.error() == null ? "ends with " : "fails after ")
                + workload.rows().size());
        result.findings().stream()
                .filter(finding -> finding.workloads().contains(workload.name()))
                .forEach(finding -> verdicts.add(finding.kind() + " " + finding.severity()));
        return verdicts;
    }

    private IntStream jobs() {
        return IntStream.range(0, packet.workloads().size());
    }

    private double error(int job, ToDoubleFunction<Row> figure) {
        List<Row> these = fast.workloads().get(job).rows();
        List<Row> those = packet.workloads().get(job).rows();
        return IntStream.range(0, Math.min(these.size(), those.size()))
                .mapToDouble(row -> error(figure.applyAsDouble(these.get(row)), figure.applyAsDouble(those.get(row))))
                .max()
                .orElse(0);
    }

    private static double p99Ns(Row row) {
        return row.latency() == null ? 0 : row.latency().p99Ns();
    }

    private static double error(double value, double truth) {
        return value == truth ? 0 : Math.abs(value / truth - 1);
    }
}
