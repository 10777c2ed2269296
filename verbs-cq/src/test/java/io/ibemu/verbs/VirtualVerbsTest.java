package io.ibemu.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VirtualVerbsTest extends VerbsContract {
    @Override
    protected Cluster startCluster() {
        return Cluster.on(Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.EDR)))
                .start();
    }

    @Test
    void theClockEndsBeforeItOverflows() {
        try (Cluster cluster = startCluster()) {
            for (int day = 0; day < 100; day++) {
                cluster.sleep(Duration.ofDays(7));
            }
            assertThat(Duration.ofNanos(cluster.nowNs())).hasDays(100);
            assertThatThrownBy(() -> cluster.sleep(Duration.ofDays(1))).hasMessageContaining("100 days");
        }
    }

    /**
     * Each flushed receive completes at once, far sooner than the adapter can raise an interrupt. On real threads the next arming
     * may come before the device has looked at the last, and the two are then one.
     */
    @Test
    void eachArmingGetsItsEventHoweverSoonItFollowsAndAClosedCqGetsNone() {
        try (Cluster cluster = startCluster()) {
            End end = new End(cluster, "node0");
            CompletionChannel channel = end.device.createCompletionChannel();
            CompletionQueue cq = end.device.createCompletionQueue(8, channel);
            end.qp = end.pd.createQueuePair(QueuePair.Type.RC, cq, 1, cq, 8);
            end.qp.toError();
            Runnable armAndComplete = () -> {
                cq.arm(false);
                end.receive(1, 0, 8);
                cluster.awaitCompletion(cq, End.PATIENCE);
            };

            IntStream.range(0, 5).forEach(i -> armAndComplete.run());
            IntStream.range(0, 5)
                    .forEach(i -> assertThat(channel.await(End.PATIENCE)).containsSame(cq));
            cq.acknowledgeEvents(5);

            armAndComplete.run();
            end.qp.close();
            cq.close();
            assertThat(channel.await(Duration.ofMillis(5))).isEmpty();
        }
    }

    @Test
    void aSeedRepeatsAddressesKeysAndQpNumbers() {
        assertThat(numbers(1)).isEqualTo(numbers(1)).doesNotContainAnyElementsOf(numbers(2));
    }

    @Test
    void aConditionThatWaitsOrSpinsIsToldWhyItCannot() {
        try (Cluster cluster = startCluster()) {
            End a = new End(cluster, "node0");
            Completion never = new Completion();
            for (BooleanSupplier condition :
                    List.<BooleanSupplier>of(() -> cluster.await(() -> true, End.PATIENCE), () -> {
                        while (!a.cq.poll(never)) {}
                        return true;
                    })) {
                TwoHosts.assertRefused(VerbsException.Errno.EDEADLK, () -> cluster.await(condition, End.PATIENCE));
            }
        }
    }

    @Test
    void aConditionThatBlocksOnAPostersLockIsNoSilentDeadlock() throws Exception {
        try (Cluster cluster = startCluster()) {
            Object shared = new Object();
            CompletableFuture<Boolean> entered = new CompletableFuture<>();
            Thread waiter = new Thread(() -> cluster.await(
                    () -> {
                        entered.complete(true);
                        synchronized (shared) {
                            return true;
                        }
                    },
                    End.PATIENCE));
            synchronized (shared) {
                waiter.start();
                entered.join();
                TwoHosts.assertRefused(VerbsException.Errno.EDEADLK, cluster::nowNs);
            }
            waiter.join();
        }
    }

    @Test
    void aThreadThatOnlyWatchesDoesNotUseUpTheClock() throws Exception {
        try (Cluster cluster = startCluster()) {
            Device device = cluster.device("node0");
            CompletableFuture<Boolean> watching = new CompletableFuture<>();
            Thread watcher = new Thread(() -> {
                for (int waits = 1; device.awaitEvent(Duration.ofHours(1)).isEmpty(); waits++) {
                    if (waits == 3) {
                        watching.complete(true);
                    }
                }
            });
            watcher.start();
            watching.join();
            Thread.sleep(100);

            assertThat(Duration.ofNanos(cluster.nowNs())).isLessThan(Duration.ofHours(4));
            cluster.failLink(device.port());
            watcher.join();
        }
    }

    @Test
    void spinningThroughALongTimeOutTakesFewPolls() {
        try (Cluster cluster = startCluster()) {
            End a = new End(cluster, "node0");
            End b = new End(cluster, "node1");
            a.connect(b, new QueuePair.Retries(19, 0, 7, 1));
            cluster.failLink(b.device.port());
            a.post(a.write(1, b, 8));

            int polls = 0;
            for (Completion done = new Completion(); !a.cq.poll(done); ) {
                polls++;
            }

            assertThat(polls).isLessThan(300_000);
            assertThat(cluster.nowNs()).isBetween(4096L << 19, (4096L << 19) + 20_000);
        }
    }

    /** Those of each host's first region and QP. */
    private static List<Long> numbers(long seed) {
        Topology fabric = Topologies.generate("fat-tree:k=8", new LinkRate(4, LinkSpeed.EDR));
        try (Cluster cluster = Cluster.on(fabric).seed(seed).start()) {
            List<Long> numbers = fabric.hosts().stream()
                    .map(host -> new End(cluster, host.name()))
                    .flatMap(end -> Stream.of(end.memory.address(), (long) end.memory.rkey(), (long) end.qp.number()))
                    .toList();
            assertThat(numbers).doesNotHaveDuplicates();
            return numbers;
        }
    }
}
