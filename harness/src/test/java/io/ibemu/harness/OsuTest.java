package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The OSU benchmarks, and the launchers that start them. */
class OsuTest {
    /** 4xEDR at MTU 4096. */
    private static final double LINK_GBPS = 99.37;

    private static Scenario job(String command, int hosts) {
        return Runs.scenario("""
                fabric.generate = "star:hosts=%d"
                hosts.device = "ideal"
                [[workload]]
                name = "w"
                command = "%s"
                """, hosts, command);
    }

    private static List<Row> rows(RunResult result) {
        return result.workloads().get(0).rows();
    }

    private static double meanNs(Scenario scenario, String... assignments) {
        return Runs.row(Runs.finished(scenario, assignments), 0).latency().meanNs();
    }

    @Test
    void theReferenceScenarioRunsAsItStands() {
        Cli cli = Cli.run("run", Prerequisites.reference("scenarios/osu-latency.toml"), "--json");
        assertThat(cli.exitCode()).isZero();
        assertThat(cli.json()
                        .getAsJsonArray("workloads")
                        .get(0)
                        .getAsJsonObject()
                        .getAsJsonArray("rows"))
                .hasSize(24);
    }

    @ParameterizedTest
    @CsvSource({
        "osu_latency,0,2",
        "osu_bw,1,64",
        "osu_bibw,1,128",
        "osu_mbw_mr,1,128",
        "osu_alltoall,1,12",
        "osu_allreduce,4,4"
    })
    void eachSizeGetsARowOnEitherKernel(String program, long smallestBytes, long messagesPerIteration) {
        Scenario scenario = job(program + " -m 16384 -i 2 -x 1", 4).with("hosts.device=connectx-5");
        for (WorkloadResult result : List.of(Runs.finished(scenario).workloads().get(0), LiveRun.of(scenario))) {
            assertThat(result.error()).isNull();
            assertThat(result.rows())
                    .allMatch(row -> row.messages() == 2 * messagesPerIteration)
                    .extracting(Row::sizeBytes)
                    .startsWith(smallestBytes)
                    .endsWith(8192L, 16384L)
                    .doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @CsvSource({"osu_bw,2,1", "osu_bibw,2,2", "osu_mbw_mr,6,3", "osu_mbw_mr -p 2,6,2", "mpirun -np 8 osu_mbw_mr,2,1"})
    void largeMessagesFillTheirLinks(String program, int hosts, int links) {
        Row row = Runs.row(Runs.finished(job(program + " -m 1048576:1048576 -W 8 -i 1", hosts)), 0);
        assertThat(row.gbps()).isBetween(0.99 * links * LINK_GBPS, links * LINK_GBPS);
    }

    @Test
    void anEagerMessageCrossesOnceAndARendezvousThreeTimes() {
        Scenario scenario = job("osu_latency -m 64:64 -i 20", 2).with("fabric.link_delay=5us");
        assertThat(meanNs(scenario)).isCloseTo(10_000, withinPercentage(2));
        assertThat(meanNs(scenario, "hosts.profile.mpi.eager_bytes=63")).isCloseTo(30_000, withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource({
        "osu_allreduce -m 8:8,8,3",
        "osu_allreduce -m 4096:4096,8,6",
        "osu_alltoall -m 8:8,16,4",
        "osu_alltoall -m 512:512,16,1"
    })
    void aCollectiveTakesItsAlgorithmsRounds(String command, int ranks, int rounds) {
        assertThat(meanNs(job(command + " -i 2", ranks), "fabric.link_delay=5us"))
                .isCloseTo(rounds * 10_000, withinPercentage(10));
    }

    @Property(tries = 30)
    void collectivesEndOnAnyNumberOfRanks(
            @ForAll @IntRange(min = 2, max = 19) int ranks,
            @ForAll @IntRange(min = 2, max = 16) int sizeBits,
            @ForAll boolean reduces) {
        int bytes = 1 << sizeBits;
        String program = reduces ? "osu_allreduce" : "osu_alltoall";
        Simulation simulation =
                new Simulation(job("mpirun -np %d %s -i 1 -m %d:%d".formatted(ranks, program, bytes, bytes), 5));
        assertThat(simulation.run(fraction -> {}).failed()).isFalse();
        assertThat(simulation.setup().jobs().get(0).workload().deliveredBytes())
                .isGreaterThanOrEqualTo((long) (reduces ? 2 : ranks) * (ranks - 1) * bytes);
    }

    @Test
    void ranksOfOneHostUseMemory() {
        RunResult result = Runs.finished(
                job("osu_latency -m 65536 -i 2", 2), "hosts.device=connectx-5", "workload.w.ranks_per_host=2");
        assertThat(result.totals().dataPacketsDelivered()).isZero();
        assertThat(rows(result).get(0).latency().meanNs()).isBetween(100.0, 500.0);
    }

    @ParameterizedTest
    @CsvSource({
        "mpirun -np 6 --bind-to core /opt/osu/osu_allreduce,6",
        "mpiexec -n 4 -ppn 2 ./osu_allreduce,4",
        "mpirun --map-by ppr:3:node osu_allreduce,12",
        "srun -N2 --ntasks-per-node=4 osu_allreduce,8"
    })
    void aLauncherSetsTheRanks(String command, long ranks) {
        assertThat(Runs.row(Runs.finished(job(command + " -m 4 -i 1", 4)), 0).messages())
                .isEqualTo(ranks);
    }

    @ParameterizedTest
    @CsvSource({
        "mpirun -np 3 osu_latency,5,exactly 2 ranks",
        "mpirun -np 9 -ppn 2 osu_alltoall,3,raise ranks_per_host to 3",
        "srun -N 5 osu_alltoall,3,needs 5 hosts and has 4",
        "mpirun -np 70000 osu_alltoall,5,65536",
        "mpirun -np 2 osu_latncy,5,osu_latency",
        "osu_bw -m 64:8,5,[MIN:]MAX",
        "osu_mbw_mr -p 3,5,-p"
    })
    void anImpossibleJobGetsItsLineAndCause(String command, int line, String hint) {
        assertThatThrownBy(() -> Runs.run(job(command, 4)))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("test.toml:" + line + ":", hint);
    }
}
