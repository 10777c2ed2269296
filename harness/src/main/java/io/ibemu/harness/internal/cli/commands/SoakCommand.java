package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.studies.soak.Round;
import java.io.PrintWriter;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code ibemu soak}. */
public final class SoakCommand implements Subcommand {
    private static final int REPORTS = 10;
    private static final double MIB = 1 << 20;
    private static final String LINE = "%8s %8s %12s %12s %8s %9s %13s%n";

    private boolean live;
    private @Nullable String duration;
    private @Nullable Long rounds;
    private long seed = 1;
    private boolean show;
    private final Map<FaultKind, Integer> faults = new EnumMap<>(FaultKind.class);
    private long played;
    private long operations;
    private long packets;

    @Override
    public void declare(Syntax syntax) {
        syntax.describe(
                "Plays rounds of random load and faults under invariants. Each round takes the next seed, which picks its fabric, settings, workloads and faults.");
        syntax.examples(
                "Examples:",
                "ibemu soak",
                "ibemu soak --live --duration 20m",
                "ibemu soak --seed 417 --rounds 1 --show");
        syntax.flag("--live", "Runs on real threads and the real clock.", on -> live = on);
        syntax.option(
                "--duration",
                "TIME",
                String.class,
                "How long to go on, in real time. The default is 30s.",
                value -> duration = value);
        syntax.option("--rounds", "N", Long.class, "Stops after so many rounds.", value -> rounds = value);
        syntax.option(
                "--seed", "N", long.class, "The seed of the first round. The default is 1.", value -> seed = value);
        syntax.flag("--show", "Prints each round's scenario.", on -> show = on);
    }

    @Override
    public int run(Terminal terminal) {
        if (seed < 0 || (rounds != null && rounds < 1)) {
            throw new InputException(Origin.NONE, "--seed starts at 0 and --rounds at 1; correct the value");
        }
        long limitNs = duration == null && rounds != null
                ? Long.MAX_VALUE
                : Quantities.picos(Objects.requireNonNullElse(duration, "30s"), Origin.of("--duration"))
                        / Time.NANOSECOND;
        PrintWriter out = terminal.out();
        out.printf(
                Locale.ROOT, LINE, "seconds", "rounds", "operations", "packets", "faults", "heap MiB", "off-heap MiB");
        long startNs = System.nanoTime();
        for (int reports = 0; reports < REPORTS; ) {
            String violation = playNext(out);
            if (violation != null) {
                out.println("FAILED: " + violation);
                out.println("Repeat it with: ibemu soak" + (live ? " --live" : "") + " --seed " + (seed + played)
                        + " --rounds 1 --show");
                return CHECK_FAILED;
            }
            long elapsedNs = System.nanoTime() - startNs;
            double done =
                    Math.max((double) elapsedNs / Math.max(1, limitNs), rounds == null ? 0 : (double) played / rounds);
            if ((int) (done * REPORTS) > reports) {
                reports = (int) (done * REPORTS);
                report(out, elapsedNs);
            }
        }
        out.println("Passed. Faults survived: "
                + faults.entrySet().stream()
                        .map(kind -> kind.getValue() + " "
                                + kind.getKey().name().toLowerCase(Locale.ROOT).replace('_', '-'))
                        .collect(Collectors.joining(", ")));
        return DONE;
    }

    private @Nullable String playNext(PrintWriter out) {
        if (show) {
            out.println(Round.scenarioText(seed + played));
        }
        Round.Tally tally = Round.play(seed + played, live);
        if (tally.violation() == null) {
            played++;
            operations += tally.operations();
            packets += tally.packets();
            tally.faults().forEach((kind, count) -> faults.merge(kind, count, Integer::sum));
        }
        return tally.violation();
    }

    private void report(PrintWriter out, long elapsedNs) {
        collectGarbage();
        long heapBytes =
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        long offHeapBytes = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        out.printf(
                Locale.ROOT,
                LINE,
                elapsedNs / 1_000_000_000,
                played,
                operations,
                packets,
                faults.values().stream().mapToInt(Integer::intValue).sum(),
                String.format(Locale.ROOT, "%.1f", heapBytes / MIB),
                String.format(Locale.ROOT, "%.1f", offHeapBytes / MIB));
        out.flush();
    }

    /** Off-heap buffers are freed by another thread, shortly after the collection that finds them dead. */
    private static void collectGarbage() {
        System.gc();
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        System.gc();
    }
}
