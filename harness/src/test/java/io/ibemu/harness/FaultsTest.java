package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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

    @Test
    void aSweepSlowerThanTheRetriesFailsTheConnection() {
        assertThat(Stream.of("spine0", "spine1")
                        .map(spine -> run("switch = '" + spine + "'", "fabric.sweep_delay=2s")
                                .workloads()
                                .get(0)
                                .error()))
                .anySatisfy(error -> assertThat(error).contains("node0", "retry exceeded"));
    }

    @Test
    void aHostLinkThatComesBackIsSurvivedAndOneThatStaysDownIsNot() {
        assertThat(run("link = 'node1'; for = '150ms'").failed()).isFalse();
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
