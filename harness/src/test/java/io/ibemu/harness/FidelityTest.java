package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.harness.internal.input.Fidelity;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.latency.Latency;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long runs, against what their links allow and against runs that play every packet. */
class FidelityTest {
    /** What 4xEDR carries of 64 KiB writes. */
    private static final double LINK_GBPS = 99.345;

    /** Commands from node1, node2 and so on to node0, as workloads w0, w1 and so on. */
    private static String jobs(String... commands) {
        StringBuilder toml = new StringBuilder("fabric.generate = 'fat-tree:leaves=2,spines=2,hosts_per_leaf=1'\n");
        if (commands.length > 1) {
            toml = new StringBuilder("fabric.generate = 'star:hosts=4'\n");
        }
        for (int i = 0; i < commands.length; i++) {
            toml.append("[[workload]]\nname = 'w" + i + "'\nto = 'node0'\nfrom = 'node" + (i + 1) + "'\n");
            toml.append("command = '" + commands[i] + "'\n");
        }
        return toml.toString();
    }

    private static Scenario scenario(String... commands) {
        return Runs.scenario(jobs(commands));
    }

    private static Scenario faulty(String command, String fault) {
        return Runs.scenario(jobs(command) + "[[fault]]\n" + fault.replace("; ", "\n"));
    }

    private static long counter(RunResult result, Metric metric) {
        return result.counters().stream()
                .filter(each -> each.is(metric))
                .mapToLong(RunResult.Counter::value)
                .max()
                .orElse(0);
    }

    @Test
    void aSteadyRunTenTimesAsLongPlaysNoMore() {
        RunResult minute = Runs.finished(scenario("ib_write_bw -D 60"));
        RunResult longer = Runs.finished(scenario("ib_write_bw -D 600"));
        assertThat(minute.played().fidelity()).isEqualTo(Fidelity.FAST);
        assertThat(minute.simulatedNs()).isEqualTo(60_000_000_000L);
        assertThat(minute.played().dataPackets()).isLessThan(500_000);
        assertThat((double) longer.played().dataPackets())
                .isLessThan(1.2 * minute.played().dataPackets());
        assertThat(Runs.row(minute, 0).gbps()).isCloseTo(LINK_GBPS, withinPercentage(0.1));
        assertThat(Runs.row(minute, 0).latency().sampled()).isTrue();

        double packets = 60 * LINK_GBPS * 1e9 / 8 / 4096;
        assertThat((double) minute.totals().dataPacketsDelivered()).isCloseTo(packets, withinPercentage(0.1));
        assertThat((double) counter(minute, Metric.PORT_XMIT_PACKETS)).isCloseTo(packets, withinPercentage(0.1));
    }

    /** Each QP's share is a matter of chance, and would be fixed only by millions of packets. */
    @Test
    void qpsThatTakeRandomTurnsAreJudgedByTheirSum() {
        RunResult result = Runs.finished(scenario("ib_write_bw -q 32 -s 4096 -t 32 -Q 1 -n 10000000"));

        assertThat(result.played().dataPackets()).isLessThan(1_000_000);
        assertThat(Runs.row(result, 0).messages()).isEqualTo(320_000_000);
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(98.9, withinPercentage(1));
    }

    @Test
    void aCountThatTakesHoursIsNotCutByTheDefaultTimeLimit() {
        RunResult result = Runs.finished(scenario("ib_write_bw -s 1M -t 16 -n 100000000"));
        assertThat(Runs.row(result, 0).messages()).isEqualTo(100_000_000);
        assertThat((double) result.simulatedNs()).isCloseTo(1e8 * 8 * (1 << 20) / 99.37, withinPercentage(0.1));
    }

    @Test
    void autoPlaysAShortRunInFull() {
        RunResult auto = Runs.finished(scenario("ib_write_bw"));
        assertThat(auto).isEqualTo(Runs.finished(scenario("ib_write_bw"), "fidelity=packet"));
        assertThat(auto.played()).isEqualTo(new RunResult.Played(Fidelity.PACKET, auto.simulatedNs(), 80_000));
        assertThat(Runs.row(auto, 0).latency().sampled()).isFalse();
    }

    @Test
    void aSeedRepeatsAFastRun() {
        Scenario scenario = scenario("ib_write_bw -D 2", "ib_read_lat -n 100000");
        assertThat(Runs.finished(scenario)).isEqualTo(Runs.finished(scenario));
    }

    @Test
    void aJobThatStartsLateMeetsTheOneThatRuns() {
        RunResult result =
                Runs.finished(scenario("ib_write_bw -D 60 -f 0", "ib_write_bw -D 3"), "workload.w1.start=1s");
        assertThat(Runs.row(result, 1).gbps()).isCloseTo(LINK_GBPS / 2, withinPercentage(1));
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(LINK_GBPS * 58.5 / 60, withinPercentage(0.2));
    }

    @Test
    void aNeighbourInTheMarginsDoesNotCount() {
        RunResult result = Runs.finished(scenario("ib_write_bw -D 60", "ib_write_bw -D 30"));
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(0.75 * LINK_GBPS, withinPercentage(0.2));
        Latency latency = Runs.row(result, 0).latency();
        assertThat(latency.p99Ns() / latency.p50Ns()).isCloseTo(2, withinPercentage(1));
        assertThat(latency.meanNs() / latency.p50Ns()).isCloseTo(4.0 / 3, withinPercentage(1));
    }

    @Test
    void unequalFlowsEndEachInItsTime() {
        RunResult result = Runs.finished(scenario("ib_write_bw -n 1000000", "ib_write_bw -n 3000000"));
        assertThat(Runs.row(result, 0).messages()).isEqualTo(1_000_000);
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(LINK_GBPS / 2, withinPercentage(0.2));
        assertThat(Runs.row(result, 1).gbps()).isCloseTo(LINK_GBPS * 3 / 4, withinPercentage(0.2));
    }

    @Test
    void aFaultComesAtItsTimeAndItsRetriesArePlayed() {
        RunResult result = Runs.run(faulty("ib_write_bw -D 60", "link = 'node0'; at = '2s'; for = '1s'"));
        assertThat(result.workloads().get(0).error()).contains("retry exceeded", "at 2.5");
    }

    @Test
    void aDegradedLinkCountsForItsTime() {
        String fault = "link = 'node0'; at = '2s'; for = '4s'; action = 'degrade'; rate = '1xEDR'";
        RunResult result = Runs.finished(faulty("ib_write_bw -D 10 -f 0", fault));
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(0.7 * LINK_GBPS, withinPercentage(0.2));
    }

    @Test
    void timedSweepsKeepTheScenariosTime() {
        Scenario scenario = faulty("ib_write_bw -D 20 -f 0 -u 18", "link = 'leaf0[2-3]'; at = '7s'; for = '1s'");
        RunResult result = Runs.finished(scenario, "opensm.sweep_on_trap=FALSE", "opensm.sweep_interval=10");
        // The links are active again at 10.1 s, and the third time-out of 1.07 s finds them so.
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(LINK_GBPS * (20 - 3 * 1.074) / 20, withinPercentage(0.2));
    }

    @Test
    void aRareCorruptPacketIsMetAsInFull() {
        Fidelities runs = Fidelities.of(
                        faulty("ib_write_bw -D 0.5", "link = 'node0'; action = 'corrupt'; share = 3e-6"))
                .assertAgree();
        assertThat(runs.played()).isLessThan(0.3);
        assertThat(runs.fast().totals().drops())
                .isNotEmpty()
                .isEqualTo(runs.packet().totals().drops());
    }

    @Test
    void corruptionThatRecursIsCountedOverTheWholeTime() {
        RunResult result =
                Runs.finished(faulty("ib_write_bw -D 60 -f 0", "link = 'node0'; action = 'corrupt'; share = 1e-4"));
        assertThat(result.played().dataPackets()).isLessThan(result.totals().dataPacketsDelivered() / 20);
        assertThat((double) result.totals().drops().get("corrupt"))
                .isCloseTo(
                        1e-4
                                * (result.totals().dataPacketsDelivered()
                                        + result.totals().acks()),
                        withinPercentage(25));
    }

    @Test
    void datagramsThatAllArriveStayLossless() {
        RunResult result = Runs.finished(scenario("ib_send_bw -c UD -n 50000000"));
        assertThat(Runs.row(result, 0).messages()).isEqualTo(50_000_000);
        assertThat(Runs.row(result, 0).extras()).doesNotContainKey("lost");
    }

    @Test
    void datagramsThatAreLostAreCountedOverTheWholeTime() {
        Scenario scenario = Runs.scenario("""
                fabric.generate = "star:hosts=2"
                [[group]]
                on = "node1"
                device = "connectx-5"
                profile.host.clock_ghz = 0.2
                [[workload]]
                command = "ib_send_bw -c UD -s 64 -D 0.1"
                """);
        Fidelities runs = Fidelities.of(scenario).assertAgree();
        assertThat(runs.played()).isLessThan(0.5);
        assertThat(Runs.row(runs.fast(), 0).extras().get("lost"))
                .isCloseTo(Runs.row(runs.packet(), 0).extras().get("lost"), withinPercentage(2));
        assertThat(runs.fast().totals().drops().get("recv-ring"))
                .isCloseTo(runs.packet().totals().drops().get("recv-ring"), withinPercentage(2));
    }

    /** It falls 4 s times 30 Gb/s behind while it shares the link, and then takes the whole link until it has caught up. */
    @Test
    void aPacedSenderMakesUpForWhatItMissed() {
        String paced = "ib_write_bw -D %d -f 0 --rate_limit=80 --rate_limit_type=SW";
        RunResult behind = Runs.finished(scenario(paced.formatted(6), "ib_write_bw -D 4"));
        assertThat(Runs.row(behind, 0).gbps()).isCloseTo(LINK_GBPS * 4 / 6, withinPercentage(0.5));
        RunResult caughtUp = Runs.finished(scenario(paced.formatted(30), "ib_write_bw -D 4"));
        assertThat(Runs.row(caughtUp, 0).gbps()).isCloseTo(80, withinPercentage(0.5));
    }

    @Test
    void pacedSendersThatDriftIntoEachOtherCollide() {
        String paced = "ib_write_bw -D 0.7 --rate_limit_type=SW --rate_limit=";
        Fidelities.of(scenario(paced + "30", paced + "3600 --rate_units=M").with("workload.w1.start=1ms"))
                .assertAgree();
    }

    /** The bursts of 0.7 ms in 6.7 ms collide only if the second sender starts within one of the first's. */
    @ParameterizedTest
    @CsvSource({"6711ms,2", "6714ms,1"})
    void aPacedSenderKeepsItsPhaseOverASkip(String start, double slowdown) {
        String paced = "ib_write_bw -f 0 --rate_limit_type=SW --rate_limit=10 -D ";
        Scenario scenario = Runs.scenario(jobs(paced + "9", paced + "2")
                + "[[workload]]\ncommand = 'ib_write_bw -s 1M -t 100 -D 5'\nfrom = 'node0'\nto = 'node3'\n");
        RunResult result = Runs.finished(scenario, "workload.w1.start=" + start);
        assertThat(Runs.row(result, 1).latency().p99Ns()).isCloseTo(slowdown * 650_000, withinPercentage(15));
    }

    @Test
    void aShallowReceiveQueueThatRunsDryLateIsNotSkippedOver() {
        Fidelities runs = Fidelities.of(Runs.scenario("""
                        fabric.generate = "star:hosts=8"
                        workload = [{ command = "ib_send_bw -s 64 -r 24 -D 2" }]
                        """)).assertAgree();
        assertThat(Runs.row(runs.fast(), 0).gbps()).isLessThan(1);
    }

    @Test
    void oneFlowInARetryHoldsUpSkipsThoughItsSendersOthersGoOn() {
        Fidelities runs = Fidelities.of(Runs.scenario("""
                        fabric = { generate = "star:hosts=3", link = "4xSDR", sweep_delay = "1ms" }
                        workload = [{ pattern = "permutation", size = "1MiB", rounds = 600, window = 2 }]
                        fault = [{ link = "node0", at = "100ms", for = "1us", action = "corrupt", share = 1 }]
                        """)).assertAgree();
        assertThat(Runs.row(runs.fast(), 0).latency().maxNs())
                .isCloseTo(Runs.row(runs.packet(), 0).latency().maxNs(), withinPercentage(5));
    }

    @Test
    void osuRunsItsOwnIterationsAfterItsOwnWarmUp() {
        Scenario scenario =
                Runs.scenario("fabric.generate = 'star:hosts=2'\n[[workload]]\ncommand = 'osu_bw -m 8192:1048576'");
        Fidelities runs = Fidelities.of(scenario).assertAgree();
        assertThat(runs.played()).isLessThan(0.5);
        assertThat(runs.fast().workloads().get(0).rows())
                .extracting(Row::messages)
                .startsWith(100L * 64, 20L * 64);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "osu_allreduce -m 65536:65536 -i 500",
                "osu_reduce -k rotate -m 65536:65536 -i 1000",
                "osu_mbw_mr -m 65536:65536 -i 200 -W 16",
                "IMB-MPI1 -msgsize 262144 -iter 300,1000 -npmin 2 -multi 1 Allreduce",
                "IMB-MPI1 -msgsize 65536 -npmin 6 -time 0.1 -iter 9000,1000 Bcast"
            })
    void mpiBenchmarksAgreeOnHostsOfUnequalLinks(String command) {
        Fidelities runs = Fidelities.of(Runs.scenario("""
                        fabric.generate = "star:hosts=6"
                        fabric.port = [{ name = "node1", link = "4xQDR" }]
                        workload = [{ command = "mpirun -np 6 %s" }]
                        """, command)).assertAgree();
        assertThat(runs.played()).isLessThan(0.7);
    }
}
