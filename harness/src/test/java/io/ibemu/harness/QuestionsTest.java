package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The answers of docs/questions.md. */
class QuestionsTest {
    private static RunResult run(String example, String... assignments) {
        return Runs.run(Examples.scenario(example), assignments);
    }

    private static double gbps(RunResult result) {
        return Runs.row(result, 0).gbps();
    }

    private static String firstFinding(RunResult result) {
        return result.findings().get(0).kind() + ": " + result.findings().get(0).where();
    }

    @Test
    void oneStreamFillsACoreSoAFasterLinkDoesNotHelp() {
        RunResult qdr = run("one-stream");
        assertThat(gbps(qdr)).isCloseTo(13.5, withinPercentage(5));
        assertThat(firstFinding(qdr)).startsWith("cpu");
        assertThat(gbps(run("one-stream", "fabric.link=4xFDR"))).isCloseTo(gbps(qdr), withinPercentage(1));
        assertThat(gbps(run("one-stream", "hosts.ipoib.mode=datagram"))).isCloseTo(8.6, withinPercentage(5));
        RunResult four = run("one-stream", "workload.tcp.command=iperf3 -t 0.1 -P 4");
        assertThat(gbps(four)).isCloseTo(25.7, withinPercentage(5));
        assertThat(firstFinding(four)).startsWith("pcie");
    }

    @Test
    void largerQueuesEndTheTimeoutsButConnectedModeBringsTheThroughput() {
        RunResult usual = run("eighty-clients");
        assertThat(firstFinding(usual)).isEqualTo("cpu: node0 cpu7");
        assertThat(usual.findings().get(1).kind()).isEqualTo(FindingKind.RECV_RING);
        assertThat(Runs.row(usual, 0).extras().get("timeouts")).isPositive();
        RunResult larger = run("eighty-clients", "hosts.ib_ipoib.recv_queue_size=8192");
        assertThat(Runs.row(larger, 0).extras().get("timeouts")).isZero();
        assertThat(gbps(larger) / gbps(usual)).isBetween(1.0, 1.15);
        assertThat(larger.findings())
                .anyMatch(finding ->
                        finding.kind() == FindingKind.CPU && finding.where().startsWith("node0"));
        assertThat(gbps(run("eighty-clients", "hosts.ipoib.mode=connected"))).isCloseTo(25.6, withinPercentage(5));
    }

    @Test
    void aSlowCableKeepsAHostOutOfTheGroupUntilItsRateIsLowered(@TempDir Path folder) throws IOException {
        RunResult result = run("no-join");
        assertThat(firstFinding(result)).isEqualTo("ipoib-join: node2 ib0");
        assertThat(result.findings().get(0).message()).contains("1xDDR", "rate=");
        assertThat(result.workloads().get(0).error()).isNull();
        Path partitions =
                Files.writeString(folder.resolve("partitions.conf"), "Default=0x7fff,ipoib,rate=2:ALL=full;\n");
        assertThat(run("no-join", "opensm.partition_config_file=" + partitions).failed())
                .isFalse();
    }

    @Test
    void adaptiveModerationCostsNothingAtDepthOneUntilAfterABurst() {
        Map<String, List<Row>> rows = new HashMap<>();
        for (String policy : List.of("off", "rdma_dim", "blk_dim", "fixed")) {
            rows.put(
                    policy,
                    run("queue-depth-1", "hosts.cq.moderation=" + policy)
                            .workloads()
                            .get(0)
                            .rows());
        }
        ToDoubleBiFunction<String, Integer> p99OverOff =
                (policy, phase) -> rows.get(policy).get(phase).latency().p99Ns()
                        / rows.get("off").get(phase).latency().p99Ns();
        for (String adaptive : List.of("rdma_dim", "blk_dim")) {
            assertThat(p99OverOff.applyAsDouble(adaptive, 0)).isCloseTo(1, withinPercentage(2));
            assertThat(rows.get(adaptive).get(1).gbps())
                    .isGreaterThan(rows.get("off").get(1).gbps());
        }
        Map.of("off", 144_000, "rdma_dim", 152_000, "blk_dim", 169_000, "fixed", 184_000)
                .forEach((policy, iops) -> assertThat(
                                rows.get(policy).get(1).extras().get("iops"))
                        .as(policy)
                        .isCloseTo(iops.doubleValue(), withinPercentage(3)));
        assertThat(p99OverOff.applyAsDouble("rdma_dim", 2)).isBetween(1.02, 1.5);
        assertThat(p99OverOff.applyAsDouble("blk_dim", 2)).isGreaterThan(2);
        assertThat(p99OverOff.applyAsDouble("fixed", 0)).isGreaterThan(2);
    }

    @Test
    void twoPortsShareASlotAndTwoAdaptersDoNot() {
        String servers = "workload.bw.to=node1:1,node1:2";
        assertThat(gbps(run("second-port", servers, "workload.bw.from=node0:1/1")))
                .isCloseTo(199, withinPercentage(2));
        RunResult both = run("second-port");
        assertThat(gbps(both)).isCloseTo(224, withinPercentage(5));
        assertThat(firstFinding(both)).startsWith("pcie");
        assertThat(gbps(run("second-port", servers, "workload.bw.from=node0:1,node0:2")))
                .isCloseTo(397, withinPercentage(2));
    }

    @Test
    void aFailedSpineStallsItsFlowsAndThenHalvesTheBandwidth() {
        RunResult result = run("spine-failure");
        assertThat(result.failed()).isFalse();
        assertThat(gbps(result)).isCloseTo(198, withinPercentage(2));
        assertThat(Runs.row(result, 1).latency().p99Ns()).isCloseTo(134e6, withinPercentage(2));
        assertThat(Runs.row(result, 2).gbps()).isCloseTo(99, withinPercentage(2));
        assertThat(firstFinding(result)).contains("spine0");
        assertThat(run("spine-failure", "fabric.sweep_delay=1s")
                        .workloads()
                        .get(1)
                        .error())
                .contains("retry exceeded");
    }

    @Test
    void aVlHasTwoEnginesButTheReceiversContextsAreTheLimit() {
        RunResult usual = run("uneven-engines");
        RunResult oneVl = run("uneven-engines", "hosts.hfi1.num_vls=1");
        long bytesPerQp = 200 * 65_536;
        assertThat(engineBytes(usual)).containsExactlyInAnyOrder(3 * bytesPerQp, 2 * bytesPerQp);
        assertThat(engineBytes(oneVl)).hasSize(5).containsOnly(bytesPerQp);
        assertThat(gbps(oneVl)).isCloseTo(gbps(usual), withinPercentage(2));
        assertThat(firstFinding(usual)).startsWith("cpu: node1");
        assertThat(gbps(run("uneven-engines", "hosts.hfi1.krcvqs=5"))).isGreaterThan(1.5 * gbps(usual));
    }

    private static List<Long> engineBytes(RunResult result) {
        return result.counters().stream()
                .filter(counter -> counter.name().equals("sdma_bytes") && counter.value() > 0)
                .map(RunResult.Counter::value)
                .toList();
    }
}
