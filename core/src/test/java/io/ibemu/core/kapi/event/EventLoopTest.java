package io.ibemu.core.kapi.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.internal.virtual.VirtualKernel;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Jitter;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.kernel.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EventLoopTest {
    private record Firing(long timePs, int serial) {}

    private static final class Line extends DelayLine<List<Firing>> {
        private final EventLoop loop;

        Line(EventLoop loop) {
            super(loop);
            this.loop = loop;
        }

        @Override
        protected void arrive(List<Firing> fired, int serial) {
            fired.add(new Firing(loop.nowPs(), serial));
        }

        @Override
        protected int prefetch(int firstSlot) {
            return item(firstSlot + BATCH - 1).size();
        }
    }

    @Property(tries = 200)
    void eventsAndDelayLinesFireByTimeAndThenByArrival(@ForAll long seed) {
        EventLoop loop = new EventLoop();
        RandomStream random = new RandomStream(seed, "test");
        List<Firing> due = new ArrayList<>();
        List<Firing> fired = new ArrayList<>();
        List<Line> lines = List.of(new Line(loop), new Line(loop));
        loop.attach(lines.get(0), lines.get(1));
        int scales = 1 + random.nextInt(10);
        for (int serial = 0; serial < 500; serial++) {
            // Few distinct delays at every scale, so that ties are common on each level of the wheel.
            long delayPs = (long) random.nextInt(4) << (6 * random.nextInt(scales));
            int id = serial;
            due.add(new Firing(loop.nowPs() + delayPs, id));
            if (random.nextInt(3) == 0 || !lines.get(random.nextInt(2)).offer(fired, id, loop.nowPs() + delayPs)) {
                loop.after(delayPs, () -> fired.add(new Firing(loop.nowPs(), id)));
            }
            if (random.nextInt(8) == 0) {
                long limitPs = loop.nowPs() + (1L << random.nextInt(40));
                if (loop.run(limitPs, 5) < 5 && random.nextInt(2) == 0) {
                    loop.skipTo(limitPs);
                }
            }
        }
        loop.run(Long.MAX_VALUE, Integer.MAX_VALUE);
        due.sort(Comparator.comparingLong(Firing::timePs));
        assertThat(fired).isEqualTo(due);
        assertThat(loop.isIdle()).isTrue();
    }

    @Property(tries = 200)
    void aTimerRingsOnlyAtItsLatestDeadline(@ForAll long seed) {
        VirtualKernel kernel = new VirtualKernel();
        RandomStream random = new RandomStream(seed, "test");
        List<Long> rung = new ArrayList<>();
        List<Long> expected = new ArrayList<>();
        Timer timer = new Timer(kernel.hostLoop(), () -> rung.add(kernel.nowPs()));
        for (int step = 0; step < 100; step++) {
            int delayPs = random.nextInt(100);
            int waitPs = random.nextInt(100);
            timer.setAfter(delayPs);
            switch (random.nextInt(5)) {
                case 0 -> timer.cancel();
                case 1 -> timer.release();
                default -> {
                    if (delayPs <= waitPs) {
                        expected.add(kernel.nowPs() + delayPs);
                    }
                }
            }
            kernel.await(() -> false, waitPs);
        }
        assertThat(rung).isEqualTo(expected);
    }

    @Test
    void workTakesEffectWhenPaidForAndInterruptsGoFirst() {
        VirtualKernel kernel = new VirtualKernel();
        Cpu cpu = new Machine(kernel, "host", 1, Jitter.NONE, 1).cpu(0);
        List<String> effects = new ArrayList<>();
        for (Task.Priority priority : List.of(Task.Priority.THREAD, Task.Priority.SOFTIRQ, Task.Priority.INTERRUPT)) {
            Task.of(cpu, priority, 100, () -> effects.add(priority + "@" + kernel.nowPs()))
                    .wake();
        }
        assertThat(effects).isEmpty();
        kernel.await(() -> false, 1000);
        assertThat(effects).containsExactly("INTERRUPT@100", "SOFTIRQ@200", "THREAD@300");
        assertThat(cpu.busyPs()).isEqualTo(300);
    }
}
