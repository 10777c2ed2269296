package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Transfers that are foretold from trials. */
class HugeTransfersTest {
    private static final Scenario PERMUTATION = Runs.scenario("""
            fabric.generate = "fat-tree:k=4"
            workload = [{ name = "w", pattern = "permutation", size = "128MiB" }]
            """);

    @Test
    void aPermutationFollowsFromSmallerOnes() {
        Fidelities runs = Fidelities.of(PERMUTATION).assertAgree();
        assertThat(runs.played()).isLessThan(0.15);
        assertThat(runs.fast().totals().dataPacketsDelivered())
                .isEqualTo(runs.packet().totals().dataPacketsDelivered());
        assertThat(Runs.row(runs.fast(), 0).latency().sampled()).isTrue();
    }

    @Test
    void besideAFaultItIsPlayedInFull() {
        Scenario scenario = Runs.scenario("""
                fabric.generate = "star:hosts=2"
                workload = [{ pattern = "permutation", size = "64MiB" }]
                fault = [{ link = "node0", at = "3ms", action = "degrade", rate = "1xEDR" }]
                """);
        Fidelities runs = Fidelities.of(scenario);
        assertThat(runs.fast().digest()).isEqualTo(runs.packet().digest());
    }

    /** Over a cable of 200 km, the round trip takes longer than any of the trials' data. */
    @Test
    void trialsThatForetellNothingLeaveNoTrace() {
        Fidelities runs = Fidelities.of(Runs.scenario("""
                        fabric = { generate = "star:hosts=2", link_delay = "1ms", vl_buffer = "8MiB" }
                        workload = [{ pattern = "permutation", size = "32MiB" }]
                        """)).assertAgree();
        assertThat(runs.played()).isGreaterThan(1);
        assertThat(runs.fast().totals()).isEqualTo(runs.packet().totals());
        assertThat(Runs.row(runs.fast(), 0).latency().sampled()).isFalse();
    }

    @Test
    void aForecastDoesNotOutlastTheTimeLimit() {
        RunResult result = Runs.run(PERMUTATION, "fidelity=fast", "time_limit=5ms");
        assertThat(result.workloads().get(0).error()).startsWith("stopped at the time_limit of 5 ms");
    }

    @Test
    void aGibibyteWindowRunsAtTheLinksRate() {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                workload = [{ command = "osu_bw -m 1073741824:1073741824" }]
                """));
        assertThat(result.played().dataPackets()).isLessThan(500_000);
        assertThat(Runs.row(result, 0).messages()).isEqualTo(20 * 64);
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(99.37, withinPercentage(0.2));
        assertThat((double) result.simulatedNs()).isCloseTo(22 * 64 * 8.0 * (1 << 30) / 99.37, withinPercentage(0.2));
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"fat-tree:k=16,ftree,1,0.5", "fat-tree:k=4,ftree,16,1"})
    void anAllToAllFollowsFromExcerptsWhereEachRankHasAPort(String fabric, String engine, int perHost, double played) {
        Fidelities runs =
                Fidelities.of(Runs.scenario("""
                        fabric.generate = "%s"
                        opensm.routing_engine = "%s"
                        workload = [{ command = "mpirun -np 256 -ppn %d osu_alltoall -m 65536:65536 -i 2 -x 1" }]
                        """, fabric, engine, perHost)).assertAgree();
        assertThat(runs.played()).isLessThanOrEqualTo(played);
    }
}
