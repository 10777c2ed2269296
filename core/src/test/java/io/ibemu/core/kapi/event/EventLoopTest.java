package io.ibemu.core.kapi.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.internal.virtual.VirtualKernel;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Jitter;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.kernel.Tracer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EventLoopTest {
    private record Firing(long timePs, int serial) {}

    /** Schedules events of both kinds, some from within others, and notes what should fire and what does. */
    private static final class Load extends EventHandler {
        final List<Firing> due = new ArrayList<>();
        final List<Firing> fired = new ArrayList<>();
        final RandomStream random;
        final int scales;
        final int[] timesReadAhead = new int[20_000];

        Load(EventLoop loop, long seed) {
            super(loop);
            random = new RandomStream(seed, "test");
            scales = 1 + random.nextInt(14);
        }

        /** Few distinct delays at every scale, so that ties are common: within a slot, in the ring and beyond it. */
        void add() {
            long delayPs = (long) random.nextInt(9) << (3 * random.nextInt(scales));
            int serial = due.size();
            due.add(new Firing(loop.nowPs() + delayPs, serial));
            if (random.nextInt(3) == 0) {
                loop.after(delayPs, () -> fire(serial, serial % 7));
            } else {
                schedule(loop.nowPs() + delayPs, serial, serial % 7);
            }
        }

        @Override
        protected void fire(int serial, int detail) {
            assertThat(detail).isEqualTo(serial % 7);
            fired.add(new Firing(loop.nowPs(), serial));
            timesReadAhead[serial] = 1;
            if (random.nextInt(2) == 0) {
                add();
            }
        }

        @Override
        protected int readAhead(int[] serials, int[] details, int count) {
            for (int i = 0; i < count; i++) {
                assertThat(timesReadAhead[serials[i]]++).isZero();
            }
            return 0;
        }
    }

    @Property(tries = 200)
    void eventsFireByTimeAndThenByArrival(@ForAll long seed) {
        EventLoop loop = new EventLoop();
        Load load = new Load(loop, seed);
        loop.attach(List.of(), List.of(load));
        int burst = 1 << load.random.nextInt(11);
        for (int i = 0; i < 1000; i++) {
            load.add();
            if (load.random.nextInt(burst) == 0) {
                long limitPs = loop.nowPs() + (1L << load.random.nextInt(40));
                boolean reached = loop.run(limitPs, 5) < 5;
                assertThat(loop.nowPs()).isLessThanOrEqualTo(limitPs);
                if (reached && load.random.nextInt(2) == 0) {
                    loop.skipTo(limitPs);
                }
            }
        }
        loop.run(Long.MAX_VALUE, Integer.MAX_VALUE);
        load.due.sort(Comparator.comparingLong(Firing::timePs));
        assertThat(load.fired).isEqualTo(load.due);
        assertThat(loop.isIdle()).isTrue();
    }

    @Property(tries = 200)
    void aBatchedEventIsToldItsTimeWithinItsTickAndKeepsItsOrder(@ForAll long seed) {
        EventLoop loop = new EventLoop();
        RandomStream random = new RandomStream(seed, "test");
        List<Firing> due = new ArrayList<>();
        List<Firing> fired = new ArrayList<>();
        BatchHandler handler = new BatchHandler(loop) {
            @Override
            protected void fire(Batch batch, long tickPs) {
                for (int i = 0; i < batch.size(); i++) {
                    long timePs = tickPs + batch.offsetPs(i);
                    assertThat(loop.nowPs()).isBetween(timePs - timePs % Tick.LENGTH_PS, timePs);
                    fired.add(new Firing(timePs, batch.subject(i)));
                }
            }
        };
        loop.attach(List.of(handler), List.of());
        long cablePs = (long) random.nextInt(100) << random.nextInt(30);
        long sentPs = 0;
        for (int serial = 0; serial < 500; serial++) {
            int id = serial;
            sentPs += random.nextInt(1 << random.nextInt(24));
            due.add(new Firing(sentPs + cablePs, id));
            loop.after(sentPs, () -> handler.schedule(loop.nowPs() + cablePs, id, 0));
        }
        loop.run(Long.MAX_VALUE, Integer.MAX_VALUE);
        assertThat(fired).isEqualTo(due);
    }

    @Property(tries = 200)
    void aTimerRingsOnlyAtItsLatestDeadline(@ForAll long seed) {
        VirtualKernel kernel = new VirtualKernel(new EventLoop(), Tracer.NONE);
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
        VirtualKernel kernel = new VirtualKernel(new EventLoop(), Tracer.NONE);
        Cpu cpu = new Machine(kernel, "host", 1, Jitter.NONE, 1).cpu(0);
        List<String> effects = new ArrayList<>();
        for (Task.Priority priority : List.of(Task.Priority.THREAD, Task.Priority.SOFTIRQ, Task.Priority.INTERRUPT)) {
            Task.of("task", cpu, priority, 100, () -> effects.add(priority + "@" + kernel.nowPs()))
                    .wake();
        }
        assertThat(effects).isEmpty();
        kernel.await(() -> false, 1000);
        assertThat(effects).containsExactly("INTERRUPT@100", "SOFTIRQ@200", "THREAD@300");
        assertThat(cpu.busyPs()).isEqualTo(300);
    }

    @Test
    void aCrowdedTickMayBringAnyNumberOfLateBatchEvents() {
        EventLoop loop = new EventLoop();
        int[] fired = {0};
        BatchHandler handler = new BatchHandler(loop) {
            @Override
            protected void fire(Batch batch, long tickPs) {
                fired[0] += batch.size();
            }
        };
        loop.attach(List.of(handler), List.of());
        for (int i = 0; i < 1000; i++) {
            loop.after(Time.MICROSECOND, () -> handler.schedule(loop.nowPs(), 0, 0));
        }

        loop.run(Long.MAX_VALUE, Integer.MAX_VALUE);

        assertThat(fired[0]).isEqualTo(1000);
    }
}
