package io.ibemu.core.kapi.kernel;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.EventLoop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
    private final @Nullable Track logTrack;
    private final List<Instrumented> instruments = new ArrayList<>();

    /** The cores that programs are bound to, by the numbers that they gave. Made on first use. */
    private @Nullable Map<Integer, Cpu> bound;

    /** No core has fewer threads than this, and those before {@link #cursor} have more. */
    private int fewestThreads;

    private int cursor;
    private boolean halted;
    private @Nullable String usersPolicy;

    public Machine(Kernel kernel, String name, int cores, Jitter jitter, long seed) {
        this.kernel = kernel;
        this.name = name;
        this.seed = seed;
        this.jitter = jitter;
        cpus = new Cpu[cores];
        logTrack = track(() -> "kernel log");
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

    public Jitter jitter() {
        return jitter;
    }

    public int cores() {
        return cpus.length;
    }

    /** A core by number; numbers past the last wrap round. */
    public Cpu cpu(int number) {
        int index = number % cpus.length;
        Cpu cpu = cpus[index];
        if (cpu == null) {
            cpu = new Cpu(loop(), index, jitter, random("cpu" + index), track(() -> "cpu" + index));
            cpus[index] = cpu;
            if (halted) {
                cpu.halt();
            }
        }
        return cpu;
    }

    /** The core for a new thread: each gets its own, for as long as there are enough. */
    public Cpu nextCpu() {
        Cpu cpu = leastUsed();
        cpu.threads++;
        return cpu;
    }

    /**
     * The core for a new thread that is bound to some. A number stands for one core throughout. If an unbound thread has
     * that core already, which Linux would then move away, the number stands for a free one instead.
     */
    public Cpu nextCpuAmong(List<Integer> numbers) {
        if (bound == null) {
            bound = new HashMap<>();
        }
        Cpu best = null;
        for (int number : numbers) {
            Cpu cpu = bound.get(number);
            if (cpu == null) {
                best = number < cpus.length && cpu(number).threads == 0 ? cpu(number) : leastUsed();
                bound.put(number, best);
                break;
            }
            best = best == null || cpu.threads < best.threads ? cpu : best;
        }
        Objects.requireNonNull(best).threads++;
        return best;
    }

    private Cpu leastUsed() {
        while (cpu(cursor).threads > fewestThreads) {
            if (++cursor == cpus.length) {
                cursor = 0;
                fewestThreads++;
            }
        }
        return cpu(cursor);
    }

    /** A new random stream for one component of this host. */
    public RandomStream random(String component) {
        return new RandomStream(seed + name.hashCode() * 0x1_0000_0001L, component);
    }

    /** A new row in the trace, for a part to keep; null unless this host is traced. */
    public @Nullable Track track(Supplier<String> part) {
        return kernel.tracer().track(name, part);
    }

    /** A fault: it loses power. Its cores do nothing more, and its log ends. */
    public void halt() {
        halted = true;
        for (Cpu cpu : cpus) {
            if (cpu != null) {
                cpu.halt();
            }
        }
    }

    public boolean isHalted() {
        return halted;
    }

    public void log(String text) {
        if (halted) {
            return;
        }
        if (log.size() == LOG_LINES) {
            log.removeFirst();
        }
        log.addLast(new LogLine(loop().nowPs(), text));
        if (logTrack != null) {
            logTrack.instant(text);
        }
    }

    public List<LogLine> logLines() {
        return log.isEmpty() ? List.of() : List.copyOf(log);
    }

    /** Records that a user's plug-in now decides about this host's traffic, such as "the moderation policy mine". */
    public void runUsersPolicy(String title) {
        usersPolicy = title;
    }

    /** The latest of {@link #runUsersPolicy}; null if all that decides here is built in. */
    public @Nullable String usersPolicy() {
        return usersPolicy;
    }

    /** Adds a component's counters and gauges to the host's own. */
    public void register(Instrumented component) {
        instruments.add(component);
    }

    @Override
    public void counters(Consumer<Readings> out) {
        for (Cpu cpu : cpus) {
            if (cpu != null) {
                out.accept(new Readings(Part.CORE, name + " cpu" + cpu.number())
                        .with(Metric.CORE, cpu.number())
                        .with(Metric.BUSY, cpu.busyPs())
                        .with(Metric.KERNEL_BUSY, cpu.busyPs() - cpu.busyPs(Task.Priority.THREAD))
                        .with(
                                Metric.INTERRUPT_BUSY,
                                cpu.busyPs(Task.Priority.INTERRUPT) + cpu.busyPs(Task.Priority.SOFTIRQ)));
            }
        }
        for (int i = 0; i < instruments.size(); i++) {
            instruments.get(i).counters(out);
        }
    }

    @Override
    public long longestBusyPs() {
        long longestPs = 0;
        for (Cpu cpu : cpus) {
            longestPs = cpu == null ? longestPs : Math.max(longestPs, cpu.busyPs());
        }
        for (int i = 0; i < instruments.size(); i++) {
            longestPs = Math.max(longestPs, instruments.get(i).longestBusyPs());
        }
        return longestPs;
    }

    @Override
    public void gauges(Consumer<Readings> out) {
        instruments.forEach(component -> component.gauges(out));
    }
}
