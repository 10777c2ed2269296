package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** iperf3, ping and the TCP patterns where stretches are skipped. */
class LongIpRunsTest {
    private static final String PACKET = "fidelity=packet";
    private static final String NEIGHBOUR = """
            [[workload]]
            name = "other"
            command = "%s"
            from = "%s"
            to = "node0"
            start = "%s"
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "iperf3 -t 0.2 -O 0.1 -w 64K -l 8K",
                "iperf3 -t 1.5",
                "iperf3 -n 60M -P 2 -w 32K -l 8K",
                "iperf3 -t 1.5 -b 1G -l 8K",
                "iperf3 -t 3 --fq-rate 1G -w 64K -l 8K",
                "iperf3 -u -k 150000 -b 500M -P 2",
                "iperf3 -u -t 0.1 -b 0 -P 4",
                "ping -f -c 30000 -l 3",
                "ping -A -c 80000",
                "ping -i 0.002 -w 160"
            })
    void aSkippedRunAgreesWithOneThatIsPlayed(String command) {
        assertAgrees(scenario(command, ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"iperf3 -t 0.15 -w 256K -P 3", "iperf3 -u -t 0.1 -b 0 -P 2", "ping -f -c 90000"})
    void soDoesOneOnEnhancedIpoib(String command) {
        assertAgrees(scenario(command, "").with("hosts.device=connectx-5"));
    }

    @Test
    void soDoRoundsOverTcp() {
        assertAgrees(scenario("", "")
                .without("workload.w.command")
                .with("workload.w.pattern=incast")
                .with("workload.w.transport=tcp")
                .with("workload.w.from=node[1-3]")
                .with("workload.w.size=8KiB")
                .with("workload.w.rounds=12000"));
    }

    @Test
    void lossesThatRecurAreCountedOverTheWholeTime() {
        RunResult result = Runs.finished(scenario("iperf3 -t 60 -P 8", ""));
        double drops = result.totals().drops().get("recv-ring");
        assertThat(result.simulatedNs() / 1_000_000).isEqualTo(60_000);
        assertThat(drops).isGreaterThan(30_000);
        assertThat(Runs.row(result, 0).extras().get("retransmits")).isCloseTo(drops, withinPercentage(5));
    }

    /** To so slow a receiver slow start ends early, and the window then takes over 10 s to outgrow the ring. */
    @Test
    void aWindowThatStillGrowsIsPlayedUntilItOverflows() {
        Scenario slow = scenario("iperf3 -t 20 -l 8K", "")
                .with("hosts.profile.ipoib.receive=1000000 cycles")
                .with("hosts.ib_ipoib.recv_queue_size=1024");
        assertThat(Runs.finished(slow).totals().drops())
                .containsKey("recv-ring")
                .isEqualTo(Runs.finished(slow, PACKET).totals().drops());
    }

    @Test
    void theDropsOfSlowStartAreNotRepeated() {
        RunResult result = Runs.finished(scenario("iperf3 -t 2", ""));
        assertThat(result.played().ns()).isLessThan(result.simulatedNs());
        assertThat(result.totals().drops())
                .containsKey("recv-ring")
                .isEqualTo(Runs.finished(scenario("iperf3 -t 0.1", ""), PACKET)
                        .totals()
                        .drops());
        assertThat(result.findings())
                .extracting(RunFinding::kind)
                .containsExactly(FindingKind.CPU, FindingKind.RECV_RING);
    }

    @Test
    void pacedDatagramsKeepTheirRateAndAllArriveWhileOthersAreLost() {
        RunResult result = Runs.finished(
                scenario("iperf3 -u -t 20 -b 1G", NEIGHBOUR.formatted("iperf3 -u -t 20 -b 0 -P 4", "node2", "0s")),
                "workload.other.to=node3");
        assertThat(result.played().ns()).isLessThan(result.simulatedNs() / 4);
        assertThat(Runs.row(result, 0).extras().get("lost_percent")).isZero();
        assertThat(Runs.row(result, 0).extras().get("sent_gbps")).isCloseTo(1, withinPercentage(0.1));
        assertThat(Runs.row(result, 1).extras().get("lost_percent")).isGreaterThan(30);
    }

    @Test
    void aLateOutageIsMetAndEndsAClientThatWaitsTooLong() {
        RunResult result = Runs.run(scenario("iperf3 -u -R -t 100 -b 100M --rcv-timeout 500", outage("node1", "80s")));
        assertThat(result.workloads().get(0).error()).contains("no data went between");
        assertThat(result.simulatedNs() / 1_000_000).isBetween(80_499L, 80_501L);
        assertThat(result.played().ns()).isLessThan(result.simulatedNs() / 2);
    }

    @Test
    void anEndlessTestLastsItsUsualTimeOrUntilItsTimeoutOrAsLongAsTheOthers() {
        String endless = "iperf3 -u -t 0";
        RunResult alone = Runs.finished(scenario(endless, ""));
        assertThat(alone.notes()).anyMatch(note -> note.contains("would never end"));
        assertThat(seconds(alone)).isCloseTo(10, withinPercentage(1));
        assertThat(seconds(Runs.finished(scenario("timeout 25 " + endless, ""))))
                .isCloseTo(25, withinPercentage(1));
        assertThat(seconds(Runs.finished(scenario(endless, NEIGHBOUR.formatted("ping -c 4", "node2", "20s")))))
                .isCloseTo(23, withinPercentage(1));
        assertThat(seconds(Runs.finished(scenario(endless, NEIGHBOUR.formatted(endless, "node2", "4s")))))
                .isCloseTo(14, withinPercentage(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"iperf3 -t 86400 -w 64K", "ping -w 86400 -i 60", "ping -c 1441 -i 60"})
    void theDefaultTimeLimitLeavesRoomForADay(String command) {
        assertThat(Runs.finished(scenario(command, "")).simulatedNs() / 1_000_000_000)
                .isEqualTo(86_400);
    }

    @Test
    void aSlowPingMeetsTheLoadAndAnOutageAndLetsTheLoadBeSkipped() {
        String load = NEIGHBOUR.formatted("ib_write_bw -D 2", "node[2-3]", "0s");
        Row idle = Runs.row(Runs.finished(scenario("ping -c 8 -i 0.25", "")), 0);
        RunResult result = Runs.finished(scenario("ping -c 8 -i 0.25", load + outage("node1", "900ms")));
        Row loaded = Runs.row(result, 0);
        assertThat(loaded.extras().get("lost_percent")).isEqualTo(50);
        assertThat(loaded.latency().sampled()).isFalse();
        assertThat(loaded.latency().p50Ns()).isGreaterThan(idle.latency().p50Ns() + 1000);
        assertThat(result.played().ns()).isLessThan(result.simulatedNs() / 4);
    }

    private static void assertAgrees(Scenario scenario) {
        RunResult fast = Runs.finished(scenario);
        RunResult packet = Runs.finished(scenario, PACKET);
        Row row = Runs.row(fast, 0);
        Row right = Runs.row(packet, 0);
        assertThat(fast.played().dataPackets()).isLessThan(packet.played().dataPackets() * 2 / 3);
        assertThat(fast.simulatedNs()).isCloseTo(packet.simulatedNs(), withinPercentage(2));
        assertThat(fast.totals().dataPacketsDelivered())
                .isCloseTo(packet.totals().dataPacketsDelivered(), withinPercentage(2));
        assertThat(row.messages()).isCloseTo(right.messages(), withinPercentage(2));
        assertThat(row.gbps()).isCloseTo(right.gbps(), withinPercentage(2));
        right.extras()
                .forEach((key, value) ->
                        assertThat(row.extras().get(key)).as(key).isCloseTo(value, withinPercentage(2)));
        if (right.latency() != null) {
            assertThat(row.latency().p99Ns()).isCloseTo(right.latency().p99Ns(), withinPercentage(10));
        }
    }

    /** For how long the first workload sent at its default rate. */
    private static double seconds(RunResult result) {
        Row row = Runs.row(result, 0);
        return (double) row.messages() * row.sizeBytes() * Byte.SIZE / (1 << 20);
    }

    private static String outage(String host, String at) {
        return "[[fault]]\nlink = \"" + host + "\"\nat = \"" + at + "\"\n";
    }

    private static Scenario scenario(String command, String rest) {
        return Runs.scenario("""
                fidelity = "fast"
                fabric.generate = "star:hosts=4"
                fabric.link = "4xQDR"
                hosts.device = "connectx-2"
                [[workload]]
                name = "w"
                command = "%s"
                from = "node1"
                to = "node0"
                %s""", command, rest);
    }
}
