package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.report.RunReport;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Findings under adaptive routing and congestion control. Where one gives advice, the test takes it. */
class SpreadFindingsTest {
    /** Four hosts on ports 1 to 4 of each leaf, and four uplinks. */
    private static final String TREE = "fat-tree:k=8,levels=2";

    private static final String WRITE = "ib_write_bw -n 50";
    private static final String SEND = "ib_send_bw -n 50";
    private static final String SLOW = "action = 'degrade'\nrate = '1xEDR'\n";

    private static final String INCAST_AND_VICTIM = job("incast", "ib_write_bw -n 200", "node[4,5,8,9,12]", "node0")
            + job("victim", "ib_write_bw -n 200", "node6", "node17");

    private static final String CONTROL = """
            opensm.congestion_control = "TRUE"
            opensm.cc_sw_cong_setting_control_map = "0x15"
            opensm.cc_sw_cong_setting_threshold = 15
            opensm.cc_sw_cong_setting_marking_rate = 1
            opensm.cc_ca_cong_setting_control_map = "0x1"
            opensm.cc_ca_cong_setting_ccti_timer = "0 10"
            opensm.cc_ca_cong_setting_ccti_increase = "0 1"
            """
            + IntStream.range(0, 128)
                    .mapToObj(gap -> "3:" + gap)
                    .collect(Collectors.joining(",", "opensm.cc_cct = '", "'\n"));

    @Property(tries = 8)
    void tooFewUplinksAreNamedTogetherWithSharesThatAddUp(
            @ForAll @IntRange(min = 2, max = 4) int spines, @ForAll @IntRange(min = 1, max = 3) int excess) {
        int hosts = spines + excess;
        String job = job("w", WRITE, "node[0-" + (hosts - 1) + "]", "node[" + hosts + "-" + (2 * hosts - 1) + "]");
        String shape = "fat-tree:leaves=2,hosts_per_leaf=" + hosts + ",spines=";

        RunFinding finding = warning(run(shape + spines, job));

        assertThat(finding.where())
                .isEqualTo("leaf0[" + (hosts + 1) + "-" + (hosts + spines) + "] -> " + spines + " switches");
        assertThat(finding.message()).contains("add links").doesNotContain("spread the routes");
        assertThat(finding.members())
                .hasSize(spines)
                .allSatisfy(link -> assertThat(link.share()).isCloseTo(1.0 / spines, within(0.02)));
        assertThat(run(shape + hosts, job).findings()).noneMatch(RunFinding::isWarning);
    }

    @Property(tries = 8)
    void oneSlowLinkAmongIdleOnesIsToldButNotBlamed(
            @ForAll @IntRange(min = 5, max = 8) int port, @ForAll @IntRange(max = 1) int leaf) {
        String link = "leaf" + leaf + "[" + port + "]";

        RunResult result = run(TREE, fault(link) + SLOW + job("w", WRITE, "node[0-1]", "node[4-5]"));

        assertThat(Runs.row(result, 0).gbps()).isGreaterThan(190);
        assertThat(result.findings()).noneMatch(RunFinding::isWarning).anySatisfy(finding -> {
            assertThat(finding.where()).contains(link);
            assertThat(finding.message()).contains("only 25 Gb/s");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "leaf0[6],true,'leaf0[5-8] -> 4 switches',19",
        "leaf1[6],true,'4 switches -> leaf1[5-8]',19",
        "leaf0[6],false,'leaf0[5,7-8] -> 3 switches',25"
    })
    void aFlawInAFullSetIsToldAsWhatItCost(String link, boolean isSlow, String where, int percent) {
        String job = job("w", WRITE, "node[0-3]", "node[4-7]");

        RunResult result = run(TREE, fault(link) + (isSlow ? SLOW : "") + job + "start = '5s'");

        assertThat(warning(result).where()).isEqualTo(where);
        assertThat(warning(result).message()).contains(link, "cost them " + percent + "% of their capacity");
        assertThat(100 * (1 - Runs.row(result, 0).gbps() / gbps(run(TREE, job), 0)))
                .isCloseTo(percent, within(2.0));
    }

    @Test
    void aDeadSpineIsToldAtTheLeafWhoseLinksAreFull() {
        RunResult result = run(
                TREE,
                "[[fault]]\nswitch = 'spine1'\n" + job("w", WRITE, "node[4,8,12,16]", "node[0-3]") + "start = '5s'");

        assertThat(warning(result).where()).isEqualTo("3 switches -> leaf0[5,7-8]");
        assertThat(warning(result).message()).contains("spine1[1] -> leaf0[6] was down", "25% of their capacity");
    }

    @Test
    void aSlowLinkThatSwitchesKeepChoosingIsBlamed() {
        String job = job("w", WRITE, "node[0-1]", "node[4-5]") + "start = '5s'";

        RunResult slow = run(TREE, fault("leaf0[6]") + SLOW + job, "opensm.port_choice=random");

        assertThat(warning(slow).where()).startsWith("leaf0[6] ->");
        assertThat(warning(slow).message()).contains("other ways with room", "take it down");
        assertThat(gbps(run(TREE, fault("leaf0[6]") + job, "opensm.port_choice=random"), 0))
                .isGreaterThan(1.5 * gbps(slow, 0));
    }

    @ParameterizedTest
    @CsvSource({
        SEND + ",seed=1,not sends",
        WRITE + ",hosts.device=connectx-4,adapter.reorder_packets",
        WRITE + ",opensm.ar_sl_mask=0xfffe,leaves their SL out",
        WRITE + ",opensm.ar_mode=0,turns spreading off",
        WRITE + ",opensm.routing_engine=updn,routing_engine ar_updn"
    })
    void flowsThatCollideAreToldWhyTheyWereNotSpread(String command, String setting, String cause) {
        RunResult result = run(TREE, job("w", command, "node[0-1]", "node[4,8]"), setting);

        assertThat(warning(result).where()).matches("leaf0\\[\\d] -> spine.*");
        assertThat(warning(result).message()).contains("2 flows", cause);
        assertThat(gbps(run(TREE, job("w", WRITE, "node[0-1]", "node[4,8]")), 0))
                .isGreaterThan(1.9 * gbps(result, 0));
    }

    @ParameterizedTest
    @CsvSource({SEND + ",connectx-5", WRITE + ",connectx-4"})
    void anAdaptiveEngineIsNotAdvisedWhereItWouldSpreadNothing(String command, String device) {
        RunResult result = run(
                TREE,
                job("w", command, "node[0-1]", "node[4,8]"),
                "opensm.routing_engine=updn",
                "hosts.device=" + device);

        assertThat(warning(result).message()).contains("2 flows").doesNotContain("ar_updn");
    }

    @Test
    void sendsAreNotTakenForTheWritesThatCameBeforeThem() {
        RunResult result = run(
                TREE,
                job("writes", "ib_write_bw -n 600", "node[0-1]", "node[4,8]")
                        + job("sends", SEND, "node[0-1]", "node[4,8]") + "start = '10ms'");

        assertThat(warning(result).workloads()).containsExactly("sends");
        assertThat(warning(result).message()).contains("2 flows,", "not sends");
    }

    @Test
    void sendsThatWereMovedOffADeadLinkAreToldOfIt() {
        RunResult result =
                run(TREE, fault("leaf0[6]") + job("w", SEND, "node[0-3]", "node[4-7]"), "fabric.sweep_delay=1s");

        assertThat(result.findings())
                .anyMatch(finding ->
                        finding.message().matches("(?s).*sending 100%.*leaf0\\[6] -> spine1\\[1] was down.*"))
                .noneMatch(finding -> finding.message().contains("vl_buffer"));
    }

    @Property(tries = 6)
    void anIncastStaysAnIncast(@ForAll @IntRange(max = 7) int target, @ForAll @IntRange(min = 2, max = 8) int senders) {
        RunResult result = run("fat-tree:k=4", job("w", WRITE, "node[8-" + (7 + senders) + "]", "node" + target));

        assertThat(warning(result).where()).endsWith("-> node" + target + "[1]");
        assertThat(warning(result).message()).contains(senders + " flows").doesNotContain("congestion_control");
    }

    @Test
    void sendersThatWaitAreNotToldThatTheyKeepTooLittleInFlight(@TempDir Path folder) throws IOException {
        StringBuilder goal = new StringBuilder("num_ranks 8\n");
        for (int rank = 0; rank < 8; rank++) {
            goal.append("rank " + rank + " {\n");
            for (int turn = 0; turn < 4; turn++) {
                goal.append(
                        rank < 4
                                ? "l" + turn + ": send 2000000b to " + (4 + turn) + "\n"
                                        + (turn == 0 ? "" : "l" + turn + " requires l" + (turn - 1) + "\n")
                                : "recv 2000000b from " + turn + "\n");
            }
            goal.append("}\n");
        }

        RunResult result =
                run(TREE, "[[workload]]\ngoal = '" + Files.writeString(folder.resolve("turns.goal"), goal) + "'");

        assertThat(result.findings().get(0).message()).contains("full by turns");
    }

    @Test
    void detoursCountAsWays() {
        String shape = "dragonfly+:groups=3,leaves=2,spines=2,hosts_per_leaf=2";
        String job = job("w", WRITE, "node[0-3]", "node[4-7]");

        RunResult shortest = run(shape, job, "opensm.routing_engine=dfp", "opensm.port_choice=random");

        assertThat(warning(shortest).message()).contains("other ways with room", "port_choice");
        assertThat(run(shape, job, "opensm.routing_engine=dfp").findings()).noneMatch(RunFinding::isWarning);
    }

    @Test
    void aVictimIsToldOfTheIncastAndOfCongestionControlUntilThatIsOn() {
        RunResult without = run(TREE, INCAST_AND_VICTIM);
        RunResult with = run(TREE, CONTROL + INCAST_AND_VICTIM);

        assertThat(warning(without).where()).endsWith("-> node0[1]");
        assertThat(warning(without).workloads()).containsExactlyInAnyOrder("incast", "victim");
        assertThat(warning(without).message()).contains("back to victim", "congestion_control");
        assertThat(gbps(with, 1)).isGreaterThan(3 * gbps(without, 1));
        assertThat(warning(with).where()).endsWith("-> node0[1]");
        assertThat(warning(with).kind()).isEqualTo(FindingKind.LINK);
        assertThat(warning(with).message()).contains("marked").doesNotContain("congestion_control");
    }

    @ParameterizedTest
    @CsvSource({
        "ar_updn,ccti_timer=0 1000,lower cc_ca_cong_setting_ccti_timer",
        "updn,ccti_timer=0 0,ccti_timer above 0",
        "updn,ccti_min=0 64,lower cc_ca_cong_setting_ccti_min"
    })
    void parametersThatLeaveALinkIdleAreNamed(String engine, String setting, String advice) {
        String body = CONTROL + job("w", "ib_write_bw -n 200", "node[4,5,8,9,12]", "node0");

        RunResult bad = run(TREE, body, "opensm.routing_engine=" + engine, "opensm.cc_ca_cong_setting_" + setting);

        assertThat(warning(bad).kind()).isEqualTo(FindingKind.CONGESTION_CONTROL);
        assertThat(warning(bad).message()).contains("was throttled", advice);
        assertThat(gbps(run(TREE, body, "opensm.routing_engine=" + engine), 0)).isGreaterThan(1.5 * gbps(bad, 0));
    }

    @Test
    void aFastRunFindsTheSameFromItsLedger() {
        String endless = "ib_write_bw -D 10";
        RunResult full = run(
                "fat-tree:leaves=2,spines=2,hosts_per_leaf=4",
                job("w", endless, "node[0-3]", "node[4-7]"),
                "fidelity=fast");
        RunResult throttled = run(
                TREE,
                CONTROL + job("w", endless, "node0", "node4"),
                "fidelity=fast",
                "opensm.cc_ca_cong_setting_ccti_min=0 16");

        assertThat(List.of(full, throttled))
                .allSatisfy(result -> assertThat(result.played().ns()).isLessThan(result.simulatedNs() / 10));
        assertThat(warning(full).where()).isEqualTo("leaf0[5-6] -> 2 switches");
        assertThat(warning(full).members())
                .allSatisfy(link -> assertThat(link.sending()).isGreaterThan(0.95));
        assertThat(warning(throttled).kind()).isEqualTo(FindingKind.CONGESTION_CONTROL);
        assertThat(warning(throttled).share()).isGreaterThan(0.95);
    }

    @Test
    void aLinkThatLosesPacketsIsTiedToAllWhoWereSpreadOverIt() {
        String jobs = job("spread", WRITE, "node0", "node4") + job("spared", WRITE, "node8", "node12");

        RunResult result = run(TREE, fault("leaf0[6]") + "action = 'corrupt'\nshare = 0.02\n" + jobs);

        assertThat(result.findings().get(0).message()).contains("corrupted");
        assertThat(result.findings().get(0).workloads()).containsExactly("spread");
    }

    @Test
    void flowsAreNotSaidToWaitForASweepWhereSwitchesHealThemselves() {
        RunResult result = run(TREE, fault("leaf0[6]") + "at = '50us'\n" + job("w", WRITE, "node[0-3]", "node[4-7]"));

        assertThat(result.findings().get(0).message()).contains("lost", "round it at once");
    }

    @Test
    void theLinksOfASetAreReadBackFromJson() {
        RunResult result = run(TREE, fault("leaf0[6]") + SLOW + job("w", WRITE, "node[0-3]", "node[4-7]"));

        assertThat(warning(ResultJson.parse(ResultJson.write(result), Origin.NONE))
                        .members())
                .hasSize(4)
                .isEqualTo(warning(result).members());
    }

    @Test
    void theReportListsAndMarksEachLinkOfASet() {
        Scenario scenario = scenario(TREE, fault("leaf0[6]") + SLOW + job("w", WRITE, "node[0-3]", "node[4-7]"));
        Simulation simulation = new Simulation(scenario);
        RunReport report = new RunReport(simulation, scenario);

        String html =
                report.html(simulation.run(part -> {})).replace("&quot;", "'").replace("&gt;", ">");

        assertThat(html)
                .containsPattern("<td>leaf0\\[6] -> spine1\\[1]</td><td class=\"n\">[78]\\.\\d%")
                .containsPattern("'marked':\\[\\d+(,\\d+){3}]");
    }

    private static String job(String name, String command, String from, String to) {
        return "[[workload]]\nname = '" + name + "'\ncommand = '" + command + "'\nfrom = '" + from + "'\nto = '" + to
                + "'\n";
    }

    private static String fault(String link) {
        return "[[fault]]\nlink = '" + link + "'\n";
    }

    private static Scenario scenario(String shape, String body) {
        return Runs.scenario(
                "fabric.generate = '%s'\nhosts.device = 'connectx-5'\nopensm.routing_engine = 'ar_updn'\n%s",
                shape, body);
    }

    private static RunResult run(String shape, String body, String... settings) {
        return Runs.finished(scenario(shape, body), settings);
    }

    private static double gbps(RunResult result, int workload) {
        return Runs.row(result, workload).gbps();
    }

    private static RunFinding warning(RunResult result) {
        List<RunFinding> warnings =
                result.findings().stream().filter(RunFinding::isWarning).toList();
        assertThat(warnings).as("%s", result.findings()).hasSize(1);
        return warnings.get(0);
    }
}
