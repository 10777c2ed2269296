package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Between which ports perftest sends, and on what path. */
class PerftestPathsTest {
    private static final long MESSAGES_BYTES = 5 * 65536;

    private static Scenario anywhere(String shape, String command) {
        return Runs.scenario("fabric.generate = '%s'\nhosts.device = 'ideal'", shape)
                .withWorkload("w", Map.of("command", command), Origin.NONE);
    }

    @ParameterizedTest
    @CsvSource({
        "ib_write_bw,node0[1]",
        "ib_write_bw --reversed,node1[1]",
        "ib_read_bw node2,node2[1]",
        "ib_read_bw --reversed node2,node0[1]",
        "ib_read_bw node0,node0[1]"
    })
    void theDataLeavesTheHostThatTheCommandMeans(String command, String port) {
        RunResult result = Runs.finished(anywhere("star:hosts=3", command + " -n 5"));
        assertThat(PerftestOptionsTest.sentBytes(result, port)).isGreaterThan(MESSAGES_BYTES);
    }

    @ParameterizedTest
    @CsvSource({"-d mlx5_0,-d mlx5_0,1", "-d mlx5_0,-d mlx5_1,2", "-i 1,-i 2,2", "-d mlx5_1 -i 1,-d mlx5_1,1"})
    void clientsShareALinkOnlyIfTheyChooseTheSamePort(String first, String second, int links) {
        RunResult result = Runs.finished(anywhere("star:hosts=2,adapters=2,ports=2", "ib_write_bw -n 50 " + first)
                .withWorkload("other", Map.of("command", "ib_write_bw -n 50 " + second), Origin.NONE));
        assertThat(Runs.row(result, 0).gbps() + Runs.row(result, 1).gbps())
                .isCloseTo(links * 99.4, withinPercentage(3));
    }

    @ParameterizedTest
    @CsvSource({"-n 50,,198", "-s 8 -n 500,hosts.profile.verbs.post_send=100ns,0.64"})
    void dualPortUsesTwoLinksButOneCore(String options, String cost, double gbps) {
        Scenario scenario = anywhere("star:hosts=2,ports=2", "ib_write_bw -O " + options);
        assertThat(Runs.row(Runs.finished(cost == null ? scenario : scenario.with(cost)), 0)
                        .gbps())
                .isCloseTo(gbps, withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource({"taskset -c 3 ib_write_bw,10", "ib_write_bw --pin_cores=3,10", "ib_write_bw,20"})
    void clientsThatArePinnedToOneCoreShareIt(String program, double mpps) {
        RunResult result = Runs.finished(
                Runs.ideal("star:hosts=3", program + " -s 8", "node0", "node[1-2]"),
                "hosts.profile.verbs.post_send=100ns");
        assertThat(Runs.row(result, 0).extras().get("mpps")).isCloseTo(mpps, withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource({
        "tavor,,2048",
        "tavor,-R,1024",
        "tavor,-R -m 2048,1024",
        "tavor,-m 4096,2048",
        "connectx-3,,2048",
        "connectx-3,-m 4096,4096",
        "connectx-3,-R,4096",
        "connectx-5,-m 1500,4096",
        "omni-path-100,,4096",
        "omni-path-100,-R,8192"
    })
    void onlyRdmaCmTakesItsMtuFromThePathRecord(String device, String options, double mtuBytes) {
        RunResult result = Runs.finished(
                anywhere("star:hosts=2", "ib_write_bw -n 5 " + (options == null ? "" : options)),
                "hosts.device=" + device,
                "opensm.enable_quirks=true");
        assertThat(Runs.row(result, 0).extras()).containsEntry("mtu_bytes", mtuBytes);
    }

    @Test
    void theLidsOfOneServerTakeTheirOwnRoutes() {
        String shape = "fat-tree:leaves=2,spines=2,hosts_per_leaf=1";
        String refusal = catchThrowable(() -> Runs.run(anywhere(shape, "ib_write_bw --dlid=999"), "opensm.lmc=1"))
                .getMessage();
        int lastLid = Integer.parseInt(refusal.substring(refusal.lastIndexOf(' ') + 1));
        assertThat(Stream.of(lastLid - 1, lastLid)
                        .map(lid -> Runs.finished(anywhere(shape, "ib_write_bw -n 5 --dlid=" + lid), "opensm.lmc=1"))
                        .map(result -> PerftestOptionsTest.sentBytes(result, "spine0") > MESSAGES_BYTES))
                .containsExactlyInAnyOrder(true, false);
    }

    /** perftest hands -u to rdma_cm, so the path's 2.15 s never applies. */
    @ParameterizedTest
    @CsvSource({"'',0.0671", "-u 17,0.5369"})
    void rdmaCmKeepsPerftestsOwnAckTimeOut(String option, double seconds) {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                fabric.sweep_delay = "1ms"
                [[workload]]
                command = "ib_write_bw -R -n 50 %s"
                [[fault]]
                link = "node1"
                at = "100us"
                for = "10us"
                """, option));
        assertThat(result.simulatedNs() / 1e9).isBetween(seconds, seconds + 0.001);
    }

    @ParameterizedTest
    @CsvSource({"-R,true", ",false"})
    void onlyRdmaCmHeedsTheRetryCount(String option, boolean fails) {
        Scenario scenario = Runs.scenario("""
                fabric = { generate = "star:hosts=2", sweep_delay = "100ms" }
                hosts.device = "ideal"
                [[workload]]
                command = "ib_write_bw -n 50 --retry_count=0 %s"
                [[fault]]
                link = "node1"
                at = "100us"
                for = "10us"
                """, option == null ? "" : option);
        assertThat(Runs.run(scenario).failed()).isEqualTo(fails);
    }
}
