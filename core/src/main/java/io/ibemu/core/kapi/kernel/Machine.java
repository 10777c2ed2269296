package io.ibemu.core.kapi.kernel;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One host as its drivers see it. All of it belongs to the kernel's host loop, and a core costs nothing until used. */
public final class Machine implements Instrumented {
    /** The log keeps this many lines, like a ring buffer that nobody reads. */
    private static final int LOG_LINES = 200;

    /** A line of the kernel log. */
    public record LogLine(long timePs, String text) {}

    private final Kernel kernel;
    private final String name;
    private final long seed;
    private final Jitter jitter;
    private final @Nullable Cpu[] cpus;
    private final ArrayDeque<LogLine> log = new ArrayDeque<>(0);
    private final List<Instrumented> instruments = new ArrayList<>();
    private int threads;

    public Machine(Kernel kernel, String name, int cores, Jitter jitter, long seed) {
        this.kernel = kernel;
        this.name = name;
        this.seed = seed;
        this.jitter = jitter;
        cpus = new Cpu[cores];
    }

    public Kernel kernel() {
        return kernel;
    }

    public EventLoop loop() {
        return kernel.hostLoop();
    }

    public String name() {
        return name;
    }

    public int cores() {
        return cpus.length;
    }

    /** A core by number; numbers past the last wrap round. */
    public Cpu cpu(int number) {
        int index = number % cpus.length;
        Cpu cpu = cpus[index];
        if (cpu == null) {
            cpu = new Cpu(loop(), index, jitter, random("cpu" + index));
            cpus[index] = cpu;
        }
        return cpu;
    }

    /** The core for a new thread: each gets its own, for as long as there are enough. */
    public Cpu nextCpu() {
        return cpu(threads++);
    }

    /** A new random stream for one component of this host. */
    public RandomStream random(String component) {
        return new RandomStream(seed + name.hashCode() * 0x1_0000_0001L, component);
    }

    public void log(String text) {
        if (log.size() == LOG_LINES) {
            log.removeFirst();
        }
        log.addLast(new LogLine(loop().nowPs(), text));
    }

    public List<LogLine> logLines() {
        return List.copyOf(log);
    }

    /** Adds a component's counters, gauges and limits to the host's own. */
    public void register(Instrumented component) {
        instruments.add(component);
    }

    @Override
    public void counters(Readings out) {
        for (Cpu cpu : cpus) {
            if (cpu != null) {
                out.add(name + " cpu" + cpu.number(), "busy_ns", cpu.busyPs() / Time.NANOSECOND);
            }
        }
        instruments.forEach(component -> component.counters(out));
    }

    @Override
    public void gauges(Readings out) {
        instruments.forEach(component -> component.gauges(out));
    }

    @Override
    public void limits(long elapsedPs, Consumer<Limit> out) {
        for (Cpu cpu : cpus) {
            if (cpu != null && Limit.isNotable(cpu.busyPs(), elapsedPs)) {
                long kernelPs = cpu.busyPs() - cpu.busyPs(Task.Priority.THREAD);
                out.accept(
                        new Limit(
                                "cpu",
                                name + " cpu" + cpu.number(),
                                Limit.share(cpu.busyPs(), elapsedPs),
                                "this core was busy " + Limit.percent(cpu.busyPs(), elapsedPs) + " of the time ("
                                        + Limit.percent(kernelPs, elapsedPs)
                                        + " in interrupts and deferred work); spread the work over more cores, or use larger messages if they are small"));
            }
        }
        instruments.forEach(component -> component.limits(elapsedPs, out));
    }
}
