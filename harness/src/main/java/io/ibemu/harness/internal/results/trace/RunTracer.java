package io.ibemu.harness.internal.results.trace;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Tracer;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.names.HostSelector;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.workloads.skipping.Witness;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives tracks to the chosen hosts of a run as they come into use, and says afterwards what the trace holds. */
public final class RunTracer implements Tracer {
    /** Without a choice, so many hosts are traced. */
    public static final int USUAL_HOSTS = 8;

    private final TraceScope scope;
    private final Recording recording;
    private final Set<String> chosen = new LinkedHashSet<>();
    private final Map<String, TraceWriter.Row> traced = new HashMap<>();
    private boolean hasLeftOutHosts;

    public RunTracer(TraceScope scope, Topology topology, EventLoop loop) {
        this.scope = scope;
        recording = new Recording(scope, loop);
        HostSelector selector = new HostSelector(topology);
        for (String hosts : scope.hosts()) {
            selector.select(hosts, Origin.of("--trace-host"))
                    .forEach(each -> chosen.add(each.host().name()));
        }
    }

    @Override
    public @Nullable Track track(String host, Supplier<String> name) {
        if (chosen.isEmpty() ? traced.size() < USUAL_HOSTS : chosen.contains(host)) {
            traced.computeIfAbsent(host, unused -> new TraceWriter.Row(null, host));
        }
        TraceWriter.Row process = traced.get(host);
        if (process == null) {
            hasLeftOutHosts = true;
            return null;
        }
        String whole = name.get();
        String own = whole.startsWith(host + " ") ? whole.substring(host.length() + 1) : whole;
        return new RecordedTrack(recording, new TraceWriter.Row(process, own));
    }

    public Witness witness() {
        return recording;
    }

    void streamTo(OutputStream file) throws IOException {
        recording.writer.streamTo(file);
    }

    void finish() throws IOException {
        recording.finish();
        recording.writer.finish();
    }

    /** What a finished trace holds, and what it does not. */
    List<String> notes(Path file) {
        TraceScope.Times times = scope.times();
        String from = time(times == null ? 0 : times.fromPs());
        String to = time(recording.endPs());
        if (!recording.hasEnded()) {
            return List.of(file + " is empty: the run ended at " + to + ", before the --trace-from of " + from);
        }
        List<String> notes = new ArrayList<>();
        notes.add(file + " holds " + recording.writer.events() + " events of " + traced.size()
                + (traced.size() == 1 ? " host" : " hosts") + ", from " + from + " to " + to
                + "; open it at ui.perfetto.dev");
        if (recording.hasEndedAtLimit()) {
            notes.add(
                    "the trace stopped at " + to + ", at its limit of " + Quantities.formatBytes(scope.limitBytes())
                            + "; raise --trace-limit, or choose other times with --trace-from or fewer hosts with --trace-host");
        }
        if (chosen.isEmpty() && hasLeftOutHosts) {
            notes.add("the trace has the first " + USUAL_HOSTS
                    + " hosts that the run used; choose others with --trace-host");
        }
        List<String> unused =
                chosen.stream().filter(host -> !traced.containsKey(host)).toList();
        if (!unused.isEmpty()) {
            notes.add("the trace has nothing of " + unused.get(0)
                    + (unused.size() > 1 ? " and " + (unused.size() - 1) + " more" : "")
                    + ", which the run did not use");
        }
        if (recording.hasGaps()) {
            notes.add(
                    "the trace marks what the run skipped or only tried at smaller sizes; times chosen with --trace-from are played in full");
        }
        if (recording.hasHeldSkips()) {
            notes.add(
                    "the run played more than it would without the trace, so its digest and its last digits can differ");
        }
        return notes;
    }

    /** In full, and as {@code --trace-from} reads it. */
    private static String time(long ps) {
        return BigDecimal.valueOf(ps / Time.NANOSECOND, 6).stripTrailingZeros().toPlainString() + "ms";
    }
}
