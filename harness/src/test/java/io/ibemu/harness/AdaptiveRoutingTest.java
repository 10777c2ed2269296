package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.PluginException;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.core.subnet.PortChoice;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.SwitchGraph;
import io.ibemu.opensm.routing.Unroutable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on fabrics whose switches pick ports packet by packet. */
public class AdaptiveRoutingTest {

    /** What 4xEDR carries in 64 KiB writes. */
    private static final double LINK_GBPS = 99.3;

    /** Always the candidate that its key names. */
    public static final class Stubborn implements PortChoice {
        private int candidate;

        @Override
        public String name() {
            return "stubborn";
        }

        @Override
        public PortChoice configured(PluginParameters parameters) {
            Stubborn rule = new Stubborn();
            rule.candidate = parameters.integer("candidate", 0, 0, 99);
            return rule;
        }

        @Override
        public Chooser forSwitch() {
            return ports -> candidate;
        }
    }

    /** The tables of updn, with groups that may also turn at a third leaf. */
    public static final class Roundabout implements RoutingEngine {
        @Override
        public String name() {
            return "roundabout";
        }

        @Override
        public Routes route(RoutingJob job) throws Unroutable {
            SwitchGraph graph = job.graph();
            Routes routes = ServiceLoader.load(RoutingEngine.class).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(engine -> engine.name().equals("updn"))
                    .findFirst()
                    .orElseThrow()
                    .route(job);
            for (int sw = 0; sw < graph.size(); sw++) {
                PortGroups.Group all = new PortGroups.Group(Arrays.stream(graph.linkPorts(sw))
                        .mapToObj(port -> new PortGroups.Exit(port, 0, false))
                        .toList());
                routes.setGroups(sw, new PortGroups(new char[graph.maxLid() + 1], List.of(all), List.of()));
            }
            return routes;
        }
    }

    @TempDir
    Path folder;

    /** Four flows leave one leaf, and updn puts two of them on each of two uplinks. */
    private static Scenario collision(String more) {
        return Runs.scenario("""
                fabric.generate = "fat-tree:leaves=4,spines=4,hosts_per_leaf=4"
                opensm.routing_engine = "ar_updn"
                hosts.device = "connectx-5"
                [[workload]]
                name = "w"
                command = "ib_write_bw -t 8 -n 150"
                from = "node[0-3]"
                to = "node4,node8,node5,node9"
                %s
                """, more);
    }

    @Test
    void aPermutationComesNearTheLinksRateWhereStaticRoutesGiveAThird() {
        Scenario example = Examples.scenario("adaptive-routing");
        double allLinksGbps = 128 * 2 * LINK_GBPS;
        RunResult spread = Runs.finished(example);
        assertThat(Runs.row(spread, 0).gbps() / allLinksGbps).isBetween(0.8, 1.0);
        assertThat(spread.findings()).noneMatch(finding -> finding.message().contains("add links between"));
        assertThat(gbps(example, "opensm.routing_engine=ftree") / allLinksGbps).isBetween(0.2, 0.45);
    }

    @Test
    void anIncastDoesNotImprove() {
        Scenario incast = Runs.scenario("""
                fabric.generate = "fat-tree:k=4"
                workload = [{pattern = "incast", size = "1MiB"}]
                """);
        assertThat(gbps(incast, "opensm.routing_engine=ar_ftree"))
                .isCloseTo(gbps(incast, "opensm.routing_engine=ftree"), withinPercentage(1))
                .isLessThan(100);
    }

    @ParameterizedTest
    @CsvSource({
        "seed=1, 4",
        "opensm.port_choice=random, 4",
        "workload.w.command=ib_read_bw -t 8 -n 150, 4",
        "workload.w.command=ib_send_bw -t 8 -n 150, 2",
        "workload.w.command=ib_write_bw -c UC -t 8 -n 150, 2",
        "opensm.ar_sl_mask=0xfffe, 2",
        "opensm.ar_mode=0, 2",
        "hosts.device=connectx-4, 2"
    })
    void onlyTrafficThatMayBeReorderedIsSpread(String setting, int linksFilled) {
        RunResult result = Runs.finished(collision(""), setting);
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(linksFilled * LINK_GBPS, withinPercentage(8));
        assertThat(result.totals().dataPacketsDelivered() / (4 * 150)).isBetween(16L, 17L);
        assertThat(linksFilled < 4 || result.notes().toString().contains("not published"))
                .isTrue();
    }

    @Test
    void aNewAdapterKeepsItsOrderTowardsAnOldOne() {
        RunResult result = Runs.finished(collision("[[group]]\non = 'node[4-15]'\ndevice = 'connectx-4'"));
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(2 * LINK_GBPS, withinPercentage(3));
        assertThat(result.counters())
                .noneMatch(counter -> counter.is(Metric.OUT_OF_ORDER) || counter.is(Metric.PACKET_SEQ_ERR));
    }

    /** The sweep never comes. Only the packets that find a spine to be a dead end are lost. */
    @ParameterizedTest
    @CsvSource({"leaf0[5], write", "leaf0[5], send", "leaf1[5], write", "leaf1[5], send"})
    void aDeadPortIsLeftOutBeforeAnySweep(String link, String verb) {
        Scenario scenario = collision("start = '1us'\n[[fault]]\nlink = '" + link + "'")
                .with("fabric.sweep_delay=1h")
                .with("workload.w.command=ib_" + verb + "_bw -t 8 -n 50");
        RunResult healed = Runs.finished(scenario);
        assertThat(healed.totals().drops().getOrDefault("link-down", 0L)).isLessThan(20);
        if (verb.equals("send")) {
            assertThat(Runs.run(scenario, "opensm.shield_mode=0").failed()).isTrue();
        }
    }

    /** While the sweep writes, the spine's way to that leaf is still in Init. */
    @ParameterizedTest
    @ValueSource(strings = {"leaf0[5]", "leaf1[5]"})
    void aLinkThatComesBackIsUsedAgain(String link) {
        RunResult result = Runs.finished(
                collision("[[fault]]\nlink = '" + link + "'\nat = '1s'\nfor = '50ms'"),
                "fabric.link=1xSDR",
                "hosts.device=ideal",
                "workload.w.to=node[4-7]",
                "workload.w.command=ib_write_bw -t 8 -D 12 -f 5",
                "fidelity=fast");
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(4 * LINK_GBPS / 50, withinPercentage(3));
        assertThat(result.findings()).noneMatch(finding -> finding.message().contains("cut off"));
    }

    @Test
    void detoursCarryWhatOneGroupSendsToAnother() {
        Scenario shift = Runs.scenario("""
                fabric.generate = "dragonfly+:groups=9,leaves=4,spines=4"
                opensm.routing_engine = "dfp"
                workload = [{command = "ib_write_bw -n 30", from = "node[0-15]", to = "node[16-31]"}]
                """);
        assertThat(gbps(shift, "opensm.max_op_vls=1")).isCloseTo(2 * LINK_GBPS, withinPercentage(5));
        assertThat(gbps(shift)).isGreaterThan(12 * LINK_GBPS);
    }

    @Test
    void aFastRunAgreesWithAFullOne() {
        assertThat(Fidelities.of(collision("").with("workload.w.command=ib_write_bw -D 0.04"))
                        .assertAgree()
                        .played())
                .isLessThan(0.5);
    }

    @Test
    void aUsersRuleChoosesAndItsAnswerIsChecked() throws IOException {
        try (PluginFolder plugins = new PluginFolder(folder)) {
            plugins.list(PortChoice.class, List.of(Stubborn.class.getName()));
            Scenario scenario = collision("").with("opensm.port_choice=stubborn");
            assertThat(gbps(scenario)).isCloseTo(LINK_GBPS, withinPercentage(3));
            assertThatThrownBy(() -> Runs.run(scenario, "opensm.stubborn.candidate=4"))
                    .isInstanceOf(PluginException.class)
                    .hasMessageContaining("stubborn chose candidate 4 of 4");
        }
    }

    @Test
    void checkFindsALoopThatOnlyTheGroupsHave() throws IOException {
        try (PluginFolder plugins = new PluginFolder(folder)) {
            plugins.list(RoutingEngine.class, List.of(Roundabout.class.getName()));
            String shape = "fat-tree:leaves=3,spines=2,hosts_per_leaf=2";
            assertThat(Cli.run("check", shape, "--set", "routing_engine=updn").out())
                    .doesNotContain("credit-loop");
            assertThat(Cli.run("check", shape, "--set", "routing_engine=roundabout")
                            .out())
                    .contains("credit-loop");
        }
    }

    private static double gbps(Scenario scenario, String... assignments) {
        return Runs.row(Runs.finished(scenario, assignments), 0).gbps();
    }
}
