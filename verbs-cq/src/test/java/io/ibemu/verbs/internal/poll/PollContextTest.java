package io.ibemu.verbs.internal.poll;

import static io.ibemu.core.kapi.event.Time.MICROSECOND;
import static io.ibemu.core.kapi.event.Time.MILLISECOND;
import static io.ibemu.verbs.moderation.PollContext.DIRECT;
import static io.ibemu.verbs.moderation.PollContext.SOFTIRQ;
import static io.ibemu.verbs.moderation.PollContext.UNBOUND_WORKQUEUE;
import static io.ibemu.verbs.moderation.PollContext.WORKQUEUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.PollContext;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PollContextTest {
    @ParameterizedTest
    @CsvSource({"SOFTIRQ, 256", "WORKQUEUE, 600"})
    void aRunKeepsTheCoreForItsBudget(PollContext context, int handledBeforeTheOther) {
        Rig rig = new Rig("ideal");
        Rig.Source busy = rig.source(context, 0, MICROSECOND);
        Rig.Source quiet = rig.source(context, 0, MICROSECOND);
        busy.complete(600);
        quiet.complete(1);
        rig.awaitHandled(601);
        assertThat(rig.handled.get(handledBeforeTheOther).source()).isSameAs(quiet);
        assertThat(rig.device.interrupts())
                .as("one interrupt takes both events")
                .isEqualTo(1);
    }

    @Test
    void aSoftirqPassHandlesUpTo511() {
        Rig rig = new Rig("ideal", "profile.cq.softirq=100us");
        for (int count : new int[] {255, 300}) {
            rig.source(SOFTIRQ, 0, 0).complete(count);
        }
        rig.awaitHandled(555);
        assertThat(rig.handled.get(510).timePs()).isEqualTo(100 * MICROSECOND);
        assertThat(rig.handled.get(511).timePs()).isEqualTo(200 * MICROSECOND);
    }

    @Test
    void aSoftirqPassEndsAtTheNextJiffy() {
        Rig rig = new Rig("ideal", "profile.cq.softirq=10us", "profile.cq.jiffy=1ms");
        for (int i = 0; i < 3; i++) {
            rig.source(SOFTIRQ, 0, 600 * MICROSECOND).complete(1);
        }
        rig.awaitHandled(3);
        assertThat(rig.handled).extracting(each -> each.timePs() / MICROSECOND).containsExactly(610L, 1210L, 1820L);
    }

    @ParameterizedTest
    @CsvSource({"WORKQUEUE, 0, 20", "WORKQUEUE, 1, 10", "WORKQUEUE, 4, 20", "UNBOUND_WORKQUEUE, 0, 10"})
    void vectorsAndUnboundWorkersSpreadTheWork(PollContext context, int secondVector, long endUs) {
        Rig rig = new Rig("ideal");
        rig.source(context, 0, 10 * MICROSECOND).complete(1);
        rig.source(context, secondVector, 10 * MICROSECOND).complete(1);
        rig.awaitHandled(2);
        assertThat(rig.handled.get(1).timePs()).isEqualTo(endUs * MICROSECOND);
    }

    @ParameterizedTest
    @CsvSource({"true, 15, 2", "false, 15, 1", "true, 16, 1"})
    void whatComesAfterAShortBatchIsFoundOnArming(boolean fires, int first, long interrupts) {
        Rig rig = new Rig("ideal", "profile.cq.fires_for_unread=" + fires);
        Rig.Source source = rig.source(SOFTIRQ, 0, MICROSECOND);
        source.complete(first);
        rig.at(5 * MICROSECOND, () -> source.complete(1));
        rig.awaitHandled(first + 1);
        assertThat(rig.device.interrupts()).isEqualTo(interrupts);
    }

    @Test
    void aDirectCqIsPolledByItsUserInBatchesOfEight() {
        Rig rig = new Rig("ideal");
        Rig.Source source = rig.source(DIRECT, 0, 0);
        source.complete(30);
        rig.sleep(MILLISECOND);
        assertThat(rig.handled).isEmpty();
        PollRun run = source.cq.pollDirect(11);
        run.price();
        assertThat(source.cq.verbs().size()).isEqualTo(22);
        while (run.land()) {
            run.price();
        }
        assertThat(rig.handled).hasSize(11);
        assertThat(source.cq.verbs().size()).isEqualTo(19);
        assertThat(rig.device.interrupts()).isZero();
        assertThatThrownBy(() -> rig.source(SOFTIRQ, 0, 0).cq.pollDirect(1)).hasMessageStartingWith("EINVAL");
    }

    @ParameterizedTest
    @CsvSource({"3, 50", "4, 0"})
    void anEventIsHeldForItsCountOrItsPeriod(int completions, long firstUs) {
        Rig rig = new Rig("ideal", "cq.moderation=fixed", "cq.count=4", "cq.period_us=50");
        rig.source(SOFTIRQ, 0, 0).complete(completions);
        rig.awaitHandled(completions);
        assertThat(rig.handled.get(0).timePs()).isEqualTo(firstUs * MICROSECOND);
    }

    @ParameterizedTest
    @EnumSource
    void drainingHandlesAllThatWasPostedOnBothKernels(PollContext context) {
        for (Kernel kernel : List.of(CoreModule.virtualKernel(), CoreModule.liveKernel())) {
            try (Rig rig = new Rig(kernel, Revision.CURRENT, "connectx-5")) {
                Rig.Source source = rig.source(context, 0, MICROSECOND);
                List<Integer> handledWhenDrained = new ArrayList<>();
                rig.at(0, () -> {
                    source.post(300);
                    Drain.start(source.qp, source.cq, source.cq, () -> {
                        handledWhenDrained.add(rig.handled.size());
                        source.qp.close();
                        source.cq.free();
                    });
                });
                rig.await(source.cq::isFreed);
                assertThat(handledWhenDrained).containsExactly(300);
                if (context == DIRECT) {
                    assertThat(kernel.nowPs()).isGreaterThanOrEqualTo(100 * MILLISECOND);
                }
            }
        }
    }

    @Test
    void thePoolGivesTheFirstCqWithRoom() {
        KernelDevice device = new Rig("ideal").device;
        KernelCq first = device.claim(3000, 1, SOFTIRQ);
        assertThat(device.claim(1096, 5, SOFTIRQ)).isSameAs(first);
        KernelCq second = device.claim(1, 1, SOFTIRQ);
        assertThat(second).isNotSameAs(first);
        device.giveBack(first, 3000);
        assertThat(device.claim(10, 1, SOFTIRQ))
                .as("the newest is at the front")
                .isSameAs(second);
        assertThat(device.claim(10, 1, UNBOUND_WORKQUEUE)).isNotIn(first, second);
        assertThat(device.claim(10, KernelDevice.ANY_VECTOR, WORKQUEUE).cpu().number())
                .isZero();
        assertThat(device.claim(5000, KernelDevice.ANY_VECTOR, WORKQUEUE).cpu().number())
                .isOne();
        assertThatThrownBy(() -> device.claim(1, 0, DIRECT)).hasMessageStartingWith("EINVAL");
        assertThatThrownBy(() -> first.modify(new Moderation(1, 1))).hasMessageStartingWith("EOPNOTSUPP");
        assertThatThrownBy(first::free).hasMessageStartingWith("EBUSY");
    }

    @Test
    void aCqInUseCannotBeFreedAndGoesOnWorking() {
        Rig rig = new Rig("ideal");
        Rig.Source source = rig.source(WORKQUEUE, 0, 0);
        assertThatThrownBy(source.cq::free).hasMessageStartingWith("EBUSY");
        source.complete(1);
        rig.awaitHandled(1);
    }
}
