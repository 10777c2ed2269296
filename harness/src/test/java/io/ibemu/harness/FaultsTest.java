package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scheduled faults, and what RC and the subnet manager make of them. */
class FaultsTest {
    private static RunResult run(String fault, String... assignments) {
        String base = Runs.ideal(
                        "fat-tree:leaves=2,spines=2,hosts_per_leaf=1", "ib_write_bw -s 65536 -n 300", "node0", "node1")
                .toToml();
        return Runs.run(
                Scenario.parse(base + "\n[[fault]]\nat = \"100us\"\n" + fault.replace(';', '\n'), "test.toml"),
                assignments);
    }

    @Test
    void trafficIsReroutedRoundAFailedSpine() {
        List<RunResult> results = Stream.of("spine0", "spine1")
                .map(spine -> run("switch = '" + spine + "'"))
                .toList();
        assertThat(results).noneMatch(RunResult::failed);
        // The first time-out, at 67 ms, comes before the sweep at 100 ms; the second finds the new route.
        assertThat(results).anySatisfy(result -> {
            assertThat(result.totals().drops()).containsKey("link-down");
            assertThat(result.simulatedNs()).isBetween(134_000_000L, 140_000_000L);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"'leaf0[2-3]'", "'spine[0-1][1]'", "['leaf0[2]', 'spine1[1]', 'leaf0[3]']"})
    void aFaultOnSeveralCablesIsOneOnEach(String cables) {
        String effect = "; action = 'corrupt'; share = 0.002";
        RunResult each = run("link = 'leaf0[2]'" + effect + "; [[fault]]; at = '100us'; link = 'leaf0[3]'" + effect);
        assertThat(each.totals().drops()).isNotEmpty();
        assertThat(run("link = " + cables + effect).workloads()).isEqualTo(each.workloads());
        assertThat(run("link = " + cables).failed()).isTrue();
    }

    @Test
    void upMendsOnlyTheCablesThatItNames() {
        String down = "link = 'leaf0[1-2]'; [[fault]]; at = '1ms'; action = 'up'; link = ";
        assertThat(run(down + "'leaf0[2]'").failed()).isTrue();
        RunResult mended = run(down + "'leaf0[1,3]'", "fabric.link_training=50ms");
        assertThat(mended.failed()).isFalse();
        assertThat(mended.notes()).noneMatch(note -> note.contains("mends nothing"));
    }

    @Test
    void aSweepSlowerThanTheRetriesFailsTheConnection() {
        assertThat(Stream.of("spine0", "spine1")
                        .map(spine -> run("switch = '" + spine + "'", "fabric.sweep_delay=2s")
                                .workloads()
                                .get(0)
                                .error()))
                .anySatisfy(error -> assertThat(error).contains("node0", "retry exceeded"));
    }

    /** Each spine fails in a run of its own, so that in one the echoes are routed over it. */
    @ParameterizedTest
    @CsvSource({"TRUE, 10, 1", "FALSE, 10, 10", "FALSE, 4, 4", "FALSE, 0, 19"})
    void withoutSweepsOnTrapsAFaultWaitsForTheTimedSweep(String onTrap, int intervalSeconds, long lost) {
        long mostLost = Stream.of("spine0", "spine1")
                .map(spine -> run(
                        "switch = '" + spine + "'",
                        "fault.1.at=950ms",
                        "opensm.sweep_on_trap=" + onTrap,
                        "opensm.sweep_interval=" + intervalSeconds,
                        "workload.w.command=ping -c 20"))
                .mapToLong(result -> 20 - Runs.row(result, 0).messages())
                .max()
                .orElseThrow();
        assertThat(mostLost).isEqualTo(lost);
    }

    @Test
    void aHostLinkThatComesBackIsSurvivedAndOneThatStaysDownIsNot() {
        assertThat(run("link = 'node1'; for = '150ms'", "fabric.link_training=50ms")
                        .failed())
                .isFalse();
        assertThat(run("link = 'node1'").workloads().get(0).error()).contains("retry exceeded");
    }

    @Test
    void aDegradedLinkSetsThePace() {
        assertThat(Runs.row(run("link = 'node1'; action = 'degrade'; rate = '1xEDR'", "fault.1.at=0"), 0)
                        .gbps())
                .isCloseTo(99.37 / 4, withinPercentage(1));
    }

    @Test
    void corruptPacketsAreSentAgain() {
        RunResult result = run("link = 'node1'; action = 'corrupt'; share = 0.002");
        assertThat(Runs.row(result, 0).messages()).isEqualTo(300);
        assertThat(result.totals().drops().get("corrupt")).isPositive();
        assertThat(result.totals().dataPacketsDelivered()).isGreaterThan(300 * 16);
    }

    /** A write from node0 to node1 at 300 ms, after faults that are parted by '+'. */
    private static RunResult after(String faults) {
        String base = Runs.ideal("fat-tree:leaves=2,spines=2,hosts_per_leaf=1", "ib_write_bw -n 50", "node0", "node1")
                .with("workload.w.start=300ms")
                .with("fabric.link_training=50ms")
                .toToml();
        return Runs.run(Scenario.parse(
                base + ("+" + faults).replace("+", "\n[[fault]]\n").replace(';', '\n'), "test.toml"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            link='node1'; for='5s' + link='node1'; at='1ms'; for='5ms'                                | 0
            link='node1'; for='5s' + link='leaf1[1]'; at='1ms'; for='5ms'                             | 0
            link='node1'; for='5s' + switch='leaf1'; at='1ms'; for='5ms'                              | 0
            link='node1'; for='5ms' + link='node1'; at='1ms'; for='9ms'                               | 100
            link='node1'; at='1ms'; for='0s'                                                          | 100
            link='node1'; action='degrade'; rate='1xSDR' + link='node1'; action='degrade'; rate='4xQDR'; for='5ms' | 2
            link='node1'; action='degrade'; rate='1xSDR' + link='node1'; action='degrade'; rate='4xQDR'; at='5ms'  | 2
            link='node1'; action='degrade'; rate='1xEDR' + switch='leaf1'; action='degrade'; rate='1xSDR'; for='5ms' | 25
            link='node1'; action='degrade'; rate='1xEDR' + link='node1'; at='1ms'; for='5ms'          | 25
            link='node1'; action='corrupt'; share=1 + link='node1'; action='corrupt'; share=0.1; for='5ms' | 0
            link='node1' + link='node1'; action='degrade'; rate='1xSDR' + link='leaf1[1]'; action='up'; at='5ms' | 100
            link='node1' + link='node1'; action='up'; at='5ms'; for='1ms'                             | 0
            link='node1'; action='up'; at='5ms'; for='1ms'                                            | 100
            switch='leaf1' + link='node1'; action='up'; at='5ms'                                      | 0
            """)
    void faultsOnOneLinkCompose(String faults, double linkGbps) {
        RunResult result = after(faults);
        assertThat(result.failed()).isEqualTo(linkGbps == 0);
        if (linkGbps > 0) {
            assertThat(Runs.row(result, 0).gbps()).isCloseTo(linkGbps, withinPercentage(4));
        }
    }

    @Test
    void aPacketMustSurviveEveryCorruption() {
        String half = "link = 'node1'; action = 'corrupt'; share = 0.5";
        RunResult result =
                run(half + "; [[fault]]; " + half, "fault.1.at=0", "workload.w.command=ib_send_bw -c UD -s 64 -n 4000");
        assertThat(result.totals().drops().get("corrupt")).isBetween(2900L, 3100L);
    }

    @Test
    void aLinkCannotDegradeUpwards() {
        for (String place : List.of("link='node1'", "switch='leaf1'")) {
            assertThatThrownBy(() -> after(place + "; action='degrade'; rate='12xNDR'"))
                    .isInstanceOf(InputException.class)
                    .hasMessageContainingAll("test.toml:", "4xEDR cable cannot degrade to 12xNDR");
        }
    }

    @Test
    void aFaultThatPlaysNoPartGetsANote() {
        assertThat(after("name='late'; link='node1'; at='2s'").notes())
                .anyMatch(note -> note.contains("fault late never happened"));
        assertThat(after("link='node1'; action='up'").notes()).anyMatch(note -> note.contains("mends nothing"));
        assertThat(after("link='node1' + link='node1'; action='up'; at='1ms'").notes())
                .noneMatch(note -> note.contains("fault "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            link='node1'; at='300100us'         | node1[1] was cut off
            link='node0'; at='300100us'         | node0[1] was cut off
            link='node1'                        | node1[1] was cut off
            switch='leaf1'; at='300100us'       | node1[1] was cut off
            link='leaf1[2]'; at='300100us' + link='leaf1[3]'; at='300100us' | the hosts behind it were cut off
            """)
    void aLinkWithNoWayRoundIsSaidToCutHostsOff(String faults, String words) {
        assertThat(after(faults).findings())
                .allMatch(finding -> finding.kind() == FindingKind.LINK)
                .anySatisfy(finding -> {
                    assertThat(finding.message()).contains(words);
                    assertThat(finding.workloads()).containsExactly("w");
                });
    }

    @ParameterizedTest
    @CsvSource({
        "node0, iperf3 -u -b 1G -t 0.15",
        "node1, iperf3 -u -b 1G -t 0.15",
        "node0, ib_send_bw -c UD -s 4096 -n 3000"
    })
    void nothingIsBusyBehindADeadCable(String host, String command) {
        RunResult result = run(
                "link = '" + host + "'",
                "fault.1.at=500us",
                "hosts.device=connectx-5",
                "workload.w.command=" + command);
        assertThat(result.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.where()).contains(host);
            assertThat(finding.message()).contains("cut off");
        });
    }

    @Test
    void lossesAfterTheSweepAreLaidToTheCable() {
        RunResult result = run(
                "link = 'node1'; for = '15s'",
                "fault.1.at=10.5s",
                "fabric.sweep_delay=100ms",
                "workload.w.command=ping -c 30");
        assertThat(result.totals().drops()).isEqualTo(Map.of("no-route", 15L));
        assertThat(result.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.where()).endsWith("-> node1[1]");
            assertThat(finding.message())
                    .contains("down for 15 s, waited 100 ms in Init for a sweep", "and lost 15 packets");
        });
    }

    @Test
    void aRunThatCanGoNoFurtherEndsAndSaysWhy() {
        RunResult result = run("link = 'node1'", "workload.w.command=ib_send_lat -c UD");
        assertThat(result.workloads().get(0).error())
                .startsWith("stalled with nothing left to happen")
                .contains("lost datagram");
        assertThat(run("link = 'node1'", "time_limit=1ms").workloads().get(0).error())
                .startsWith("stopped at the time_limit of 1 ms");
    }
}
