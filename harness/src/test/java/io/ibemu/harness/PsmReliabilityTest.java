package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.Plan;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.mpi.MpiPlan;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import io.ibemu.hfi1.kapi.Hfi1Module;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages by PIO, by SDMA and by rendezvous keep their order through lost packets and halted engines, on one rail or two. */
class PsmReliabilityTest {
    private static final int MESSAGES = 120;
    private static final List<Integer> SIZES = List.of(0, 9000, 40_000, 300_000);

    /** Two ranks send each other the same sizes, which tell the messages apart. */
    private static final class Swap extends MpiJob {
        private final int[] sizes;
        private final int[][] receivedBytes = new int[2][MESSAGES];
        private int latestBytes;

        Swap(WorkloadContext context, MpiPlan mpi, Map<String, String> variables, int[] sizes) {
            super(context, mpi.launch(context, Job.plain(variables), 2), false);
            this.sizes = sizes;
        }

        @Override
        public double progress() {
            return 0;
        }

        @Override
        protected void received(Message message) {
            latestBytes = message.bytes();
        }

        @Override
        protected Program program(Rank rank) {
            return new Program() {
                private final BitSet done = new BitSet();

                @Override
                public void start() {
                    for (int i = 0; i < MESSAGES; i++) {
                        rank.send(1 - rank.number(), 0, sizes[i], MESSAGES + i);
                        rank.receive(1 - rank.number(), 0, i);
                    }
                }

                @Override
                public void completed(int cookie) {
                    assertThat(done.get(cookie)).isFalse();
                    done.set(cookie);
                    if (cookie < MESSAGES) {
                        receivedBytes[rank.number()][cookie] = latestBytes;
                    }
                    if (done.cardinality() == 2 * MESSAGES) {
                        rank.exit();
                    }
                }

                @Override
                public String waitingFor() {
                    return "operation " + done.nextClearBit(0);
                }
            };
        }
    }

    @Property(tries = 50)
    void everyMessageArrivesOnceAndInOrder(@ForAll long seed, @ForAll boolean lossy) {
        swap(CoreModule.virtualKernel(), seed, lossy ? 0.02 : 0);
    }

    @Test
    void likewiseOnTheLiveKernel() {
        try (Kernel kernel = CoreModule.liveKernel()) {
            swap(kernel, 1, 0.001);
        }
    }

    /** The link drops all for a while, and so the sender hears of the loss only by a probe. */
    @ParameterizedTest
    @CsvSource({"1000, 1ms, 160", "1000, 200ms, 480", "1000, 1200ms, 1760", "63000, 1ms, 1280", "63000, 1300ms, 1920"})
    void aSilentLossCostsPsm2sTimeOut(int bytes, String outage, double expectedMs) {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts.device = "omni-path-100"
                fault = [{ link = "node1", action = "corrupt", share = 1, for = "%s" }]
                workload = [{ duration = "1us", stream = [{ size = %d }] }]
                """, outage, bytes));
        assertThat(result.simulatedNs() / 1e6).isCloseTo(expectedMs, within(2.0));
    }

    private static void swap(Kernel kernel, long seed, double lossShare) {
        Random random = new Random(seed);
        int[] sizes = IntStream.range(0, MESSAGES)
                .map(i -> SIZES.get(random.nextInt(SIZES.size())) + i)
                .toArray();
        Scenario scenario = Runs.scenario(
                """
                fabric.generate = "star:hosts=2,adapters=%d"
                [hosts]
                device = "omni-path-100"
                cores = %d
                hfi1 = { num_vls = 1, num_sdma = 1, sdma_descq_cnt = %d, sdma_comp_size = %d, cap_mask = "%s" }
                profile.hfi1.contiguous_pages = 1
                [[workload]]
                """,
                1 + random.nextInt(2),
                2 + random.nextInt(100),
                64 << random.nextInt(6),
                1 + random.nextInt(20),
                random.nextInt(5) == 0 ? "0x4c09008cb98" : "0x4c09008cb9a");
        Map<String, String> variables = Map.of(
                "PSM2_MULTIRAIL", "1",
                "PSM2_TID", random.nextInt(4) == 0 ? "0" : "1",
                "PSM2_MQ_RNDV_HFI_THRESH", random.nextInt(4) == 0 ? "1000000" : "64000");
        Plan<WorkloadPlan> swapping = Plan.resolve(scenario, table -> {
            MpiPlan mpi = new MpiPlan(table);
            return context -> new Swap(context, mpi, variables, sizes);
        });
        AtomicBoolean ended = new AtomicBoolean();
        Swap job = kernel.query(kernel.hostLoop(), () -> {
            Setup setup = new Setup(swapping, kernel, false);
            Swap swap = (Swap) setup.jobs().get(0).workload();
            Port port = swap.rank(0).device().port();
            kernel.command(
                    kernel.deviceLoop(), () -> setup.testbed().wire().faults().setCorruption(port, lossShare));
            for (int i = 0; i < 10; i++) {
                kernel.hostLoop()
                        .after(
                                random.nextInt(3000) * Time.MICROSECOND,
                                () -> Hfi1Module.haltEngine(
                                        setup.testbed().device(port), 0, random.nextInt(100) * Time.MICROSECOND));
            }
            swap.onEnd(() -> ended.set(true));
            swap.start();
            return swap;
        });
        assertThat(kernel.await(ended::get, 60 * Time.SECOND))
                .as(job::waitingFor)
                .isTrue();
        assertThat(job.result().error()).isNull();
        assertThat(job.receivedBytes).isEqualTo(new int[][] {sizes, sizes});
    }
}
