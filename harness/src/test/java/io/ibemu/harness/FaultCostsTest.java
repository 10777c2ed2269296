package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cluster.live.LiveCluster;
import io.ibemu.harness.internal.input.ClusterPlan;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FaultResult;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.format.ResultText;
import io.ibemu.harness.internal.workloads.kinds.Workloads;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Repeats, deaths, slots and bit errors, and what the result says that each fault cost. */
class FaultCostsTest {
    /** The payload of 1xSDR at an MTU of 4096. Slow links make long runs cheap. */
    private static final double LINK_GBPS = 1.987;

    private static final double TIMEOUT_NS = 4096 << 14;

    /** A command from node1 to node2, or on all four hosts, under faults that are parted by '+'. */
    private static Scenario scenario(String command, String faults) {
        return Scenario.parse(
                """
                fabric = { generate = "fat-tree:leaves=2,spines=2,hosts_per_leaf=2", link = "1xSDR" }
                hosts.device = "ideal"
                [[workload]]
                name = "w"
                """ + "command = '" + command + "'\n"
                        + (command.startsWith("osu") ? "" : "from = 'node1'\nto = 'node2'")
                        + ("+" + faults).replace("+", "\n[[fault]]\n").replace(';', '\n'),
                "test.toml");
    }

    private static RunResult run(String command, String faults, String... assignments) {
        return Runs.run(scenario(command, faults), assignments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"packet", "fast"})
    void aFlapCostsItsTrainingEachTime(String fidelity) {
        RunResult result = run(
                "ib_write_bw -D 3 -f 0 -t 8",
                "link='node2'; at='500ms'; for='1ms'; every='1s'",
                "fabric.link_training=200ms",
                "fidelity=" + fidelity);
        // The link is active after about 306 ms, which the fifth time-out finds.
        FaultResult flap = result.faults().get(0);
        assertThat(flap.times()).isEqualTo(3);
        assertThat((double) flap.longestStallNs()).isCloseTo(5 * TIMEOUT_NS, withinPercentage(1));
        assertThat((double) flap.stallNs()).isCloseTo(15 * TIMEOUT_NS, withinPercentage(1));
        assertThat((double) flap.lost().bytes()).isCloseTo(15 * TIMEOUT_NS * LINK_GBPS / 8, withinPercentage(1));
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(LINK_GBPS * (1 - 5 * TIMEOUT_NS / 1e9), withinPercentage(1));
        assertThat(flap.killed()).isEmpty();
        assertThat(ResultJson.parse(ResultJson.write(result), Origin.NONE)).isEqualTo(result);
        assertThat(ResultText.write(result)).containsPattern("link node2 down +3 +1.01 s +336 ms");
    }

    @Test
    void trainingOutlastsPerftestsRetriesUnlessOneFigureStandsForTheRecovery() {
        String flap = "link='node2'; at='10ms'; for='1ms'";
        RunResult trained = run("ib_write_bw -n 200", flap);
        assertThat(trained.faults().get(0).killed()).containsExactly("w");
        assertThat(trained.notes())
                .anyMatch(note -> note.contains("estimates") && note.contains("link_training = 2 s"));
        RunResult lumped = run("ib_write_bw -n 200", flap, "fabric.sweep_delay=100ms");
        assertThat(lumped.failed()).isFalse();
        assertThat(lumped.notes()).anyMatch(note -> note.contains("whole recovery"));
    }

    @Test
    void aSweepTakesLongerInALargerFabric() {
        List<Double> stallsNs = Stream.of("star:hosts=3", "fat-tree:k=8")
                .map(shape -> run(
                        "ping -c 400 -i 0.002",
                        "link='node2'; at='10ms'; for='1us'",
                        "fabric.generate=" + shape,
                        "fabric.link=4xEDR",
                        "fabric.link_training=0s"))
                .map(result -> (double) result.faults().get(0).stallNs())
                .toList();
        assertThat(stallsNs.get(0)).isBetween(100e6, 108e6);
        // 80 switches take 19 SMPs each, and 128 adapters 3.
        assertThat(stallsNs.get(1)).isCloseTo(100e6 + (80 * 19 + 128 * 3) * 90e3, withinPercentage(2));
    }

    /** minhop mends the tables that it gave out, and the switches must not see that before they are written. */
    @Test
    void newRoutesCountOnlyOnceTheirSwitchIsWritten() {
        long stallNs = Stream.of("spine0", "spine1")
                .map(spine -> run(
                        "ping -c 400 -i 0.002",
                        "switch='" + spine + "'; at='11ms'",
                        "fabric.link=4xEDR",
                        "fabric.smp_time=10ms"))
                .mapToLong(result -> result.faults().get(0).stallNs())
                .max()
                .orElseThrow();
        // Discovery takes 10 SMPs for each leaf, 7 for the spine and 3 for each host. Then each switch takes one.
        assertThat(stallNs).isBetween(499_000_000L, 521_000_000L);
    }

    @Test
    void eachFaultIsChargedWithItsOwnLoss() {
        List<FaultResult> faults = run(
                        "ib_write_bw -D 4 -f 0 -t 8",
                        "link='node1'; action='degrade'; rate='1xDDR'; at='1s' + link='node3'; at='1500ms'"
                                + " + link='node2'; action='degrade'; rate='1xSDR'; at='2s'; for='1s'",
                        "fabric.link=1xQDR",
                        "fidelity=fast")
                .faults();
        assertThat(faults.get(0).lost().gbps()).isCloseTo(2 * LINK_GBPS, withinPercentage(1));
        assertThat(faults.get(1).lost().gbps()).isLessThan(0.005);
        assertThat(faults.get(2).lost().gbps()).isCloseTo(LINK_GBPS, withinPercentage(1));
        assertThat(faults).allMatch(fault -> fault.stallNs() == 0);
    }

    @Test
    void aLaterFaultIsNotHiddenByAnEarlierStallAndAnIdleCableTakesNoBlame() {
        List<FaultResult> faults = run(
                        "ib_write_bw -D 4 -f 0 -t 8",
                        "switch='spine0'; at='1s'; for='1ms' + switch='spine1'; at='1s'; for='1ms' + link='node3'; at='1s'"
                                + " + link='node2'; action='degrade'; rate='1xSDR'; at='2s'",
                        "fabric.link=1xDDR",
                        "fabric.sweep_delay=100ms",
                        "fidelity=fast")
                .faults();
        assertThat((double) faults.get(0).lost().bytes() + faults.get(1).lost().bytes())
                .isCloseTo(2 * TIMEOUT_NS * 2 * LINK_GBPS / 8, withinPercentage(2));
        assertThat(faults.get(2).lost().gbps()).isLessThan(0.01);
        assertThat(faults.get(3).lost().gbps()).isCloseTo(LINK_GBPS, withinPercentage(1));
    }

    /** The link halves at 2 s. The other job shares the server's link until before that, or from after it, or shares nothing. */
    @ParameterizedTest
    @CsvSource({"node2, 0s, 1, 2", "node3, 2500ms, 0.01, 2", "node2, 2500ms, 1.5, 0.5"})
    void theLossFollowsOtherJobsOrSaysThatItIsPartial(
            String server, String start, double seconds, double measuredSeconds) {
        Scenario scenario = scenario(
                        "ib_write_bw -D 4 -f 0 -t 8", "link='node2'; action='degrade'; rate='1xSDR'; at='2s'")
                .withWorkload(
                        "other",
                        Map.of(
                                "command",
                                "ib_write_bw -f 0 -t 8 -D " + seconds,
                                "from",
                                server.equals("node2") ? "node3" : "node0",
                                "to",
                                server,
                                "start",
                                start),
                        Origin.NONE);
        FaultResult.Loss lost = Runs.run(scenario, "fabric.link=1xDDR", "fidelity=fast")
                .faults()
                .get(0)
                .lost();
        assertThat((double) lost.bytes()).isCloseTo(measuredSeconds * 1e9 * LINK_GBPS / 8, withinPercentage(3));
        assertThat(lost.partial()).isEqualTo(measuredSeconds < 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ib_write_bw -a -n 20", "ib_write_bw -c UC -n 300"})
    void aLossThatCannotBeMeasuredIsLeftOutAndNotCalledZero(String command) {
        RunResult result = run(command, "link='node2'; action='degrade'; rate='1xSDR'; at='1ms'", "fabric.link=1xDDR");
        assertThat(result.faults().get(0).lost()).isNull();
    }

    @Test
    void aLinkThatRetrainsToDegradeIsDownMeanwhile() {
        RunResult result = run(
                "ib_write_bw -n 200",
                "link='node2'; action='degrade'; rate='1xSDR'; retrain=true; at='1ms'",
                "fabric.link=1xQDR",
                "fabric.link_training=50ms");
        assertThat((double) result.faults().get(0).stallNs()).isCloseTo(2 * TIMEOUT_NS, withinPercentage(1));
    }

    @Test
    void aDeadManagerDelaysNewRoutesUntilItsStandbyTakesOver() {
        long mostLost = Stream.of("spine0", "spine1")
                .map(spine -> run(
                        "ping -c 60",
                        "host='node0'; at='500ms' + switch='" + spine + "'; at='10.5s'",
                        "fabric.link=4xEDR"))
                .mapToLong(result -> 60 - Runs.row(result, 0).messages())
                .max()
                .orElseThrow();
        assertThat(mostLost).isEqualTo(30);
    }

    @Test
    void storageThatConnectsAnewStallsOnlyForItsOutages() {
        RunResult result = run(
                "fio --name=a --ioengine=libaio --direct=1 --rw=read --bs=1m --iodepth=2 --runtime=200 --time_based",
                "link='node2'; at='2s'; for='30s'; every='100s'",
                "fidelity=fast");
        double idleNs = 200e9 * (1 - Runs.row(result, 0).gbps() / LINK_GBPS);
        FaultResult outage = result.faults().get(0);
        assertThat((double) outage.stallNs())
                .isCloseTo(idleNs, withinPercentage(2))
                .isGreaterThan(64e9);
        assertThat(outage.lost().gbps()).isCloseTo(LINK_GBPS, withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ib_write_bw -D 10               | host='node2'    | 557   | node2 died at 20 ms; a work request of node1 ended with 'retry exceeded'
            ib_write_bw -D 10               | adapter='node2' | 557   | an adapter of node2 died at 20 ms; a work request of node1
            ib_write_bw -D 10               | host='node1'    | 20    | node1 died at 20 ms; the job ended with it
            ib_write_bw -D 0.1              | host='node2'    | 100   | the job ended without a result
            ib_send_lat -c UD -n 100000     | host='node2'    | 60020 | the launcher gave the job up after 60 s
            osu_allreduce -m 8:8 -i 1000000 | adapter='node2' | 20    | the job ended with it
            osu_allreduce -m 65536:65536    | host='node2'    | 8610  | ended with 'retry exceeded'
            """)
    void aDeathKillsItsJobs(String command, String place, double endMs, String error) {
        RunResult result = run(command, place + "; at='20ms'");
        assertThat(result.workloads().get(0).error()).contains(error);
        assertThat(result.workloads().get(0).rows()).isEmpty();
        assertThat(result.simulatedNs() / 1e6).isCloseTo(endMs, withinPercentage(1));
        assertThat(result.faults().get(0).killed()).containsExactly("w");
        assertThat(result.findings()).anyMatch(finding -> finding.message().contains("died"));
    }

    @Test
    void aHostGivesItsDeadTargetUpAfterSixtyAttempts() {
        RunResult result = run("fio --name=a --ioengine=libaio --direct=1 --number_ios=9000", "host='node2'; at='1ms'");
        assertThat(result.workloads().get(0).error()).contains("keep-alive timed out", "60 attempts");
        assertThat(result.faults().get(0).killed()).containsExactly("w");
    }

    @Test
    void aDeadHostsCoresStopAndOnlyThoseOfAPulledCableGoOn() {
        List<Long> sent = Stream.of("link", "host")
                .map(place -> run("iperf3 -u -b 10M -t 0.2 -R", place + "='node2'; at='20ms'", "fabric.link=4xEDR"))
                .map(result -> result.totals().drops().getOrDefault("link-down", 0L))
                .toList();
        assertThat(sent.get(0)).isGreaterThan(50);
        assertThat(sent.get(1)).isZero();
    }

    @Test
    void aJobSurvivesADeathWhereItHasNoProcessAndCannotStartAfterOne() {
        RunResult pinged = run("ping -c 10", "host='node2'; at='4.5s'", "fabric.link=4xEDR");
        assertThat(Runs.row(pinged, 0).messages()).isEqualTo(5);
        assertThat(pinged.faults().get(0).killed()).isEmpty();
        assertThat(run("ib_write_bw -n 10", "host='node3'").failed()).isFalse();
        RunResult late = run("ib_write_bw -n 10", "host='node2'", "workload.w.start=1s");
        assertThat(late.workloads().get(0).error()).endsWith("could not start");
        assertThat(late.faults().get(0).killed()).containsExactly("w");
    }

    @ParameterizedTest
    @CsvSource({"connectx-5, 4xEDR", "omni-path-100, 4xOPA"})
    void aSlotThatDropsForATenthOfTheRunIsBlamed(String device, String link) {
        RunResult result = run(
                "ib_write_bw -D 0.1 -f 0 -t 8",
                "slot='node1'; rate='gen3x2'; at='50ms'; for='10ms' + slot='node3'; rate='gen1x1'",
                "hosts.device=" + device,
                "fabric.link=" + link,
                "fidelity=fast");
        assertThat(result.findings())
                .filteredOn(finding ->
                        finding.kind() == FindingKind.PCIE && finding.message().contains("dropped"))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.where()).isEqualTo("node1");
                    assertThat(finding.message()).contains("gen3x2 (16 Gb/s) for 10 ms");
                });
        double lostGbps = result.faults().get(0).lost().gbps();
        double healthyGbps = Runs.row(result, 0).gbps() + lostGbps / 10;
        assertThat(healthyGbps - lostGbps)
                .as("what is left of 15.75 Gb/s after the TLPs' headers")
                .isBetween(13.0, 15.0);
    }

    @Test
    void rareBitErrorsAreMetInAFastRunAsInFull() {
        Scenario scenario = scenario("ib_write_bw -D 10 -t 8", "link='node2'; action='corrupt'; ber=3e-10");
        RunResult packet = Runs.finished(scenario, "fidelity=packet");
        RunResult fast = Runs.finished(scenario, "fidelity=fast");
        assertThat(packet.totals().drops().get("corrupt")).isBetween(2L, 14L);
        assertThat(fast.totals().drops()).isEqualTo(packet.totals().drops());
        assertThat(fast.played().dataPackets()).isLessThan(packet.played().dataPackets() / 2);
        assertThat((double) fast.faults().get(0).stallNs())
                .isCloseTo((double) packet.faults().get(0).stallNs(), withinPercentage(20));
    }

    @Test
    void aFastRunSkipsUpToEachStepOfARecovery() {
        Scenario scenario = scenario("ib_write_bw -D 8 -t 8", "link='node3'; at='1s'; for='1s'");
        RunResult packet = Runs.finished(scenario, "fidelity=packet");
        RunResult fast = Runs.finished(scenario, "fidelity=fast");
        assertThat(fast.played().ns()).isLessThan(packet.played().ns() / 2);
        assertThat(packet.faults().get(0).lost().overNs()).isGreaterThan(3_100_000_000L);
        assertThat(fast.faults().get(0).lost().overNs())
                .isEqualTo(packet.faults().get(0).lost().overNs());
    }

    @Test
    void repeatsThatNeverPlayCostNothing() {
        RunResult result = run("ib_write_bw -n 10", "slot='node3'; rate='gen1x1'; for='1us'; every='2us'");
        assertThat(result.faults().get(0).times()).isEqualTo(result.simulatedNs() / 2000 + 1);
    }

    @Test
    void noHostDiesUnderExec(@TempDir Path folder) {
        ClusterPlan plan =
                Workloads.resolve(scenario("ib_write_bw", "host='node2'")).cluster();
        assertThatThrownBy(() -> new LiveCluster(plan, new Notes(), folder, line -> {}).close())
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("test.toml:", "under exec no host can die");
    }

    @Property(tries = 200)
    void aFaultChangesJustWhenItsTimingSays(
            @ForAll @IntRange(max = 20) int at,
            @ForAll @IntRange(min = 1, max = 9) int lasts,
            @ForAll @IntRange(min = 1, max = 9) int rests) {
        ScheduledFault.Timing timing = new ScheduledFault.Timing(at, lasts, lasts + rests);
        long next = at;
        boolean holds = false;
        for (long time = 0; time < 100; time++) {
            if (time == next) {
                holds = !holds;
                next = timing.nextChangePs(time);
                assertThat(next - time).isEqualTo(holds ? lasts : rests);
            }
            assertThat(timing.holdsAt(time)).isEqualTo(holds);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            link='node1'; for='1s'; every='1s'                  | longer than 'for'
            link='node1'; every='1s'                            | cannot repeat
            link='node1'; host='node1'                          | needs one place
            host='node1'; for='1s'                              | does not come back
            adapter='node1'; action='up'                        | can only die
            host='leaf0'                                        | is a switch
            slot='node1'; action='down'                         | "degrade"
            slot='node1'; rate='4xEDR'                          | as in gen3x8
            slot='node1'; rate='gen5x16'                        | cannot degrade to gen5x16
            link='node1'; action='corrupt'                      | needs one measure
            link='node1'; action='corrupt'; share=0.1; ber=1e-9 | needs one measure
            link='node1'; action='corrupt'; ber=2               | from 0
            """)
    void nonsenseIsRefusedWithItsLine(String fault, String words) {
        assertThatThrownBy(() -> run("ib_write_bw", fault, "hosts.device=connectx-5"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("test.toml:", words);
    }
}
