package io.ibemu.harness;

import static io.ibemu.harness.MpiJobs.job;
import static io.ibemu.harness.MpiJobs.placed;
import static io.ibemu.harness.MpiJobs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.collectives.Collective;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The algorithms of collectives, told apart by their rounds and by the bytes that they move. */
class CollectivesTest {
    private static final String TUNED = "mpirun --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_";

    private static long deliveredBytes(String command) {
        Simulation simulation = new Simulation(job(command, 5));
        assertThat(simulation.run(fraction -> {}).failed()).isFalse();
        Workload workload = simulation.setup().jobs().get(0).workload();
        return workload.deliveredBytes();
    }

    /** A message takes 10 us, so the slowest rank's time counts the rounds. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            osu_barrier                                                   |  8 |  3
            osu_allreduce -m 8:8                                          |  8 |  3
            osu_allreduce -m 4096:4096                                    |  8 |  6
            osu_alltoall -m 8:8                                           | 16 |  4
            osu_alltoall -m 512:512                                       | 16 |  1
            osu_allgather -m 8:8                                          |  6 |  3
            osu_bcast -m 8:8                                              |  8 |  3
            osu_bcast -m 16384:16384                                      |  8 |  6
            osu_reduce -m 8:8                                             |  8 |  3
            osu_reduce -m 4096:4096 -k fixed:5                            |  8 |  6
            osu_gather -m 8:8                                             |  8 |  3
            osu_scatterv -m 8:8                                           |  8 |  1
            osu_reduce_scatter -m 64:64                                   |  8 |  3
            TUNED allreduce_algorithm 4 osu_allreduce -m 64:64            |  8 | 14
            TUNED alltoall_algorithm pairwise osu_alltoall -m 8:8         |  8 |  7
            TUNED bcast_algorithm 1 osu_bcast -m 8:8                      |  8 |  1
            mpirun --mca coll_tuned_bcast_algorithm 1 osu_bcast -m 8:8    |  8 |  3
            I_MPI_ADJUST_ALLREDUCE=1 osu_allreduce -m 4096:4096           |  8 |  3
            MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=ring osu_allgather -m 8:8 |  6 |  5
            """)
    void aCollectiveTakesItsAlgorithmsRounds(String command, int ranks, int rounds) {
        String line = command.replace("TUNED ", TUNED) + " -f -i 1 -x 0";
        assertThat(rows(line, ranks, "fabric.link_delay=5us").get(0).extras().get("t_max_us"))
                .isCloseTo(rounds * 10.0, withinPercentage(10));
    }

    /** Each of 4 rounds packs 8 blocks and unpacks 8, and then all 16 are put in order. */
    @Test
    void brucksAllToAllPaysForEachScatteredBlock() {
        assertThat(rows("osu_alltoall -m 1:1 -f -i 1 -x 0", 16, "hosts.profile.mpi.block=10us")
                        .get(0)
                        .extras()
                        .get("t_max_us"))
                .isCloseTo((4 * 16 + 16) * 10.0, withinPercentage(1));
    }

    @ParameterizedTest
    @CsvSource({
        "osu_bcast,7,6",
        "osu_reduce,7,6",
        "osu_gatherv,7,6",
        "osu_gather,8,12",
        "osu_scatter,7,9",
        "osu_allgather,7,42",
        "osu_allgather,8,56",
        "osu_alltoallv,7,42",
        "osu_allreduce,6,12"
    })
    void aCollectiveMovesItsAlgorithmsBlocks(String program, int ranks, long blocks) {
        assertThat(deliveredBytes("mpirun -np " + ranks + " " + program + " -m 64:64 -i 1 -x 0"))
                .isEqualTo(64 * blocks);
    }

    @Property(tries = 120)
    void everyRankGetsItsDataOnAnyNumberOfRanks(
            @ForAll Collective collective,
            @ForAll @IntRange(min = 2, max = 13) int ranks,
            @ForAll @IntRange(min = 2, max = 16) int sizeBits) {
        long delivered = deliveredBytes(
                "mpirun -np %d IMB-MPI1 -npmin %1$d -msgsize %d -iter 2,off -warm_up off -root_shift on %s"
                        .formatted(ranks, 1 << sizeBits, collective));
        boolean movesData = collective != Collective.BARRIER && collective != Collective.REDUCE_LOCAL;
        long leastBytes = movesData ? (2 * collective.messages(ranks)) << sizeBits : 0;
        assertThat(delivered).isGreaterThanOrEqualTo(leastBytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TUNED allreduce_algorithm 5                              | choose from 3 recursive_doubling, 4 ring
            mpirun -genv I_MPI_ADJUST_ALLREDUCE 11                   | not modelled
            mpirun --mca coll_hcoll_enable 1                         | coll_hcoll_enable=1
            mpirun --mca coll_tuned_priority 0                       | coll_tuned_priority=0
            mpirun --mca coll_basic_priority 100                     | coll_basic_priority=100
            mpirun --mca coll ^tuned                                 | OMPI_MCA_coll=^tuned
            MV2_INTER_ALLREDUCE_TUNING=2                             | not modelled
            mpirun -n 1 osu_allreduce : -n 1 -env I_MPI_ADJUST_ALLREDUCE 8 | different algorithms
            """)
    void anAlgorithmThatIsNotModelledIsRefused(String launcher, String hint) {
        assertThatThrownBy(() -> placed(job(launcher.replace("TUNED ", TUNED) + " osu_allreduce", 2)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(hint);
    }

    @Test
    void variablesOfOtherCollectivesChangeNothing() {
        assertThat(rows("mpirun --mca coll ^hcoll -x I_MPI_ADJUST_REDUCE_SCATTER=4 osu_scatter -m 8:8 -i 1", 4))
                .isEqualTo(rows("osu_scatter -m 8:8 -i 1", 4));
        assertThat(rows("mpirun --mca coll_hcoll_enable 1 osu_latency -m 8:8 -i 1", 2))
                .isEqualTo(rows("osu_latency -m 8:8 -i 1", 2));
    }
}
