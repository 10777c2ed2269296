package io.ibemu.verbs.internal.poll;

import static io.ibemu.core.kapi.event.Time.MICROSECOND;
import static io.ibemu.core.kapi.event.Time.MILLISECOND;
import static io.ibemu.core.kapi.event.Time.NANOSECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.PollContext;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KernelCqPropertiesTest {
    private static final List<String> POLICIES =
            List.of("off", "fixed", "net_dim", "blk_dim", "rdma_dim", "lean_dim", "restless");
    private static final List<PollContext> CONTEXTS =
            List.of(PollContext.SOFTIRQ, PollContext.WORKQUEUE, PollContext.UNBOUND_WORKQUEUE);

    @Property(tries = 200)
    void noCompletionIsLeftBehind(@ForAll long seed) {
        checkAllAreHandled(CoreModule.virtualKernel(), new Random(seed));
    }

    @Property(tries = 12)
    void noCompletionIsLeftBehindUnderRealRaces(@ForAll long seed) {
        checkAllAreHandled(CoreModule.liveKernel(), new Random(seed));
    }

    /** A modify_cq on a freed CQ would throw, and the restless policy wants one after every run. */
    @Property(tries = 300)
    void nothingRunsForACqOnceItIsFreed(@ForAll long seed) {
        Random random = new Random(seed);
        Rig rig = rig(CoreModule.virtualKernel(), "restless", random);
        Rig.Source doomed = source(rig, random);
        Rig.Source other = source(rig, random);
        for (int i = 0; i < 10; i++) {
            int count = 1 + random.nextInt(20);
            rig.at(random.nextInt(200) * MICROSECOND, () -> {
                other.complete(1);
                if (!doomed.cq.isFreed()) {
                    doomed.complete(count);
                }
            });
        }
        rig.sleep(random.nextInt(220_000) * NANOSECOND);
        doomed.qp.close();
        doomed.cq.free();
        int handledBefore = rig.handled.size();
        Moderation last = doomed.cq.moderation();
        rig.sleep(10 * MILLISECOND);
        assertThat(doomed.cq.moderation()).isSameAs(last);
        assertThat(rig.handled.subList(handledBefore, rig.handled.size())).allMatch(each -> each.source() == other);
        assertThat(rig.handled).filteredOn(each -> each.source() == other).hasSize(10);
        assertThat(rig.kernel.hostLoop().isIdle()).isTrue();
    }

    private static void checkAllAreHandled(Kernel kernel, Random random) {
        try (Rig rig = rig(kernel, POLICIES.get(random.nextInt(POLICIES.size())), random)) {
            List<Rig.Source> sources = List.of(source(rig, random), source(rig, random), source(rig, random));
            int total = 0;
            // The first round may end in any state; the second shows that it left each CQ armed.
            for (int bursts : new int[] {300, 10}) {
                for (int i = 0; i < bursts; i++) {
                    int count = i % 100 == 99 ? 250 + random.nextInt(20) : 1 + random.nextInt(4);
                    Rig.Source source = sources.get(i % sources.size());
                    rig.at(random.nextInt(3_000_000) * NANOSECOND, () -> source.complete(count));
                    total += count;
                }
                rig.awaitHandled(total);
            }
            assertThat(rig.handled).hasSize(total);
            for (Rig.Source source : sources) {
                long[] ids = rig.handled.stream()
                        .filter(each -> each.source() == source)
                        .mapToLong(Rig.Handled::id)
                        .toArray();
                assertThat(ids).isEqualTo(LongStream.range(0, ids.length).toArray());
            }
        }
    }

    private static Rig rig(Kernel kernel, String policy, Random random) {
        return new Rig(
                kernel,
                Revision.CURRENT,
                "connectx-5",
                "cq.moderation=" + policy,
                "profile.cq.fires_for_unread=" + random.nextBoolean());
    }

    private static Rig.Source source(Rig rig, Random random) {
        return rig.source(
                CONTEXTS.get(random.nextInt(CONTEXTS.size())), random.nextInt(2), random.nextInt(2000) * NANOSECOND);
    }
}
