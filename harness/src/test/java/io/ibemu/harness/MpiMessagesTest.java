package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.harness.internal.input.Plan;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.mpi.MpiPlan;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** What MPI promises of messages, over each transport and within a host. */
class MpiMessagesTest {
    private static final int RANKS = 6;
    private static final List<Integer> SIZES = List.of(0, 200, 8100, 70_000);

    private static final List<Map<String, String>> ENVIRONMENTS = List.of(
            Map.of(),
            Map.of("UCX_MAX_RNDV_RAILS", "3", "UCX_RNDV_SCHEME", "put_zcopy", "PSM2_MULTIRAIL", "1"),
            Map.of("UCX_RNDV_THRESH", "inf", "UCX_IB_SEG_SIZE", "4k", "PSM2_MULTIRAIL", "1", "PSM2_SDMA", "0"),
            Map.of("UCX_TLS", "rc", "UCX_ZCOPY_THRESH", "100", "PSM2_DEVICES", "self,hfi"));

    /** Its size tells it from every other. */
    private record Sent(int source, int destination, int tag, int bytes) {}

    /** Posts all its sends and receives at once, shuffled and with pauses, and logs what each receive gets. */
    private static final class Shuffle extends MpiJob {
        private final List<Sent> plan;
        private final Random random;
        private final int[] receivedBytes;
        private final int[] completions;
        private int latestBytes;

        Shuffle(WorkloadContext context, MpiPlan mpi, List<Sent> plan, Random random) {
            super(
                    context,
                    mpi.launch(context, Job.plain(ENVIRONMENTS.get(random.nextInt(ENVIRONMENTS.size()))), RANKS),
                    false);
            this.plan = plan;
            this.random = random;
            receivedBytes = new int[plan.size()];
            completions = new int[2 * plan.size() + 1];
        }

        @Override
        public double progress() {
            return 0;
        }

        @Override
        protected void received(Message message) {
            latestBytes = message.bytes();
        }

        /** Cookies: a message's index for its receive, that plus the plan's size for its send, and the last for pauses. */
        @Override
        protected Program program(Rank rank) {
            return new Program() {
                private int left;

                @Override
                public void start() {
                    Iterator<Integer> sends = indicesOf(each -> each.source() == rank.number());
                    Iterator<Integer> receives = indicesOf(each -> each.destination() == rank.number());
                    do {
                        left++;
                        if (sends.hasNext() && random.nextBoolean()) {
                            int index = sends.next();
                            Sent sent = plan.get(index);
                            if (random.nextBoolean()) {
                                rank.send(sent.destination(), sent.tag(), sent.bytes(), plan.size() + index);
                            } else {
                                rank.stream(sent.destination(), sent.tag(), sent.bytes(), plan.size() + index);
                            }
                        } else if (receives.hasNext() && random.nextInt(4) > 0) {
                            int index = receives.next();
                            rank.receive(
                                    plan.get(index).source(), plan.get(index).tag(), index);
                        } else {
                            rank.compute(random.nextInt(5) * Time.MICROSECOND, 2 * plan.size());
                        }
                    } while (sends.hasNext() || receives.hasNext());
                }

                @Override
                public void completed(int cookie) {
                    completions[cookie]++;
                    if (cookie < plan.size()) {
                        receivedBytes[cookie] = latestBytes;
                    }
                    if (--left == 0) {
                        rank.exit();
                    }
                }

                @Override
                public String waitingFor() {
                    return left + " operations";
                }
            };
        }

        private Iterator<Integer> indicesOf(Predicate<Sent> wanted) {
            return IntStream.range(0, plan.size())
                    .filter(index -> wanted.test(plan.get(index)))
                    .iterator();
        }
    }

    /** A receive queue of 2 makes senders meet RNR NAKs, and 400 messages between two ranks fill a send queue. */
    @Property(tries = 60)
    void everyMessageArrivesOnceAndInOrder(
            @ForAll long seed,
            @ForAll("devices") String device,
            @ForAll boolean shortReceiveQueue,
            @ForAll boolean onePair) {
        try (Kernel kernel = CoreModule.virtualKernel()) {
            exchange(kernel, seed, device, shortReceiveQueue ? 2 : 1024, onePair);
        }
    }

    @Test
    void soDoesEveryMessageOnTheLiveKernel() {
        try (Kernel kernel = CoreModule.liveKernel()) {
            exchange(kernel, 1, "connectx-5", 1024, false);
        }
    }

    @Provide
    Arbitrary<String> devices() {
        return Arbitraries.of("ideal", "connectx-2", "connectx-6", "omni-path-100");
    }

    private static void exchange(Kernel kernel, long seed, String device, int receiveDepth, boolean onePair) {
        Random random = new Random(seed);
        List<Sent> plan = IntStream.range(0, 400)
                .mapToObj(index -> new Sent(
                        onePair ? 0 : random.nextInt(RANKS),
                        onePair ? RANKS - 1 : random.nextInt(RANKS),
                        random.nextInt(2),
                        SIZES.get(random.nextInt(SIZES.size())) + index))
                .toList();
        Scenario scenario = Runs.scenario("""
                fabric.generate = "star:hosts=3,adapters=%d"
                hosts.device = "%s"
                hosts.profile.mpi.receive_depth = %d
                [[workload]]
                """, 1 + random.nextInt(3), device, receiveDepth);
        Plan<WorkloadPlan> shuffling = Plan.resolve(scenario, table -> {
            MpiPlan mpi = new MpiPlan(table);
            return context -> new Shuffle(context, mpi, plan, random);
        });
        AtomicBoolean ended = new AtomicBoolean();
        Shuffle job = kernel.query(kernel.hostLoop(), () -> {
            Shuffle shuffle =
                    (Shuffle) new Setup(shuffling, kernel, false).jobs().get(0).workload();
            shuffle.onEnd(() -> ended.set(true));
            shuffle.start();
            return shuffle;
        });

        assertThat(kernel.await(ended::get, 60 * Time.SECOND))
                .as(job::waitingFor)
                .isTrue();
        assertThat(job.result().error()).isNull();
        assertThat(Arrays.copyOf(job.completions, 2 * plan.size())).containsOnly(1);
        assertThat(job.receivedBytes)
                .isEqualTo(plan.stream().mapToInt(Sent::bytes).toArray());
    }
}
