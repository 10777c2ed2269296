package io.ibemu.harness.internal.results.trace;

import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.plugin.Gauged;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A track of a {@link Recording}. It follows its part outside the traced times too, so that they begin with the true state. */
final class RecordedTrack implements Track {
    /** A counter, which is written once time has moved on, and only if it then differs from what the trace shows. */
    final class Level {
        private final String name;
        private long value;
        private long shown;

        /** A plug-in's gauge is shown even at 0. The empty queues of a large host are not. */
        private boolean isOwed;

        private Level(String name, boolean isOwed) {
            this.name = name;
            this.isOwed = isOwed;
        }

        void write(long timePs) {
            writer.counter(row, name, timePs, value);
            shown = value;
            isOwed = false;
        }

        private void set(long newValue) {
            value = newValue;
            recording.awaitWriting(this, isOwed || value != shown);
        }
    }

    private final Recording recording;
    private final TraceWriter writer;
    private final TraceWriter.Row row;
    private final Map<String, Level> levels = new HashMap<>();
    private final Map<String, Object> details = new LinkedHashMap<>();
    private final Map<String, Object> openDetails = new LinkedHashMap<>();
    private @Nullable String openName;
    private long openSincePs;
    private long lastEndPs;

    RecordedTrack(Recording recording, TraceWriter.Row row) {
        this.recording = recording;
        this.row = row;
        writer = recording.writer;
    }

    @Override
    public Track with(String name, long value) {
        details.put(name, value);
        return this;
    }

    @Override
    public Track with(String name, String text) {
        details.put(name, text);
        return this;
    }

    @Override
    public Track with(String name, boolean flag) {
        details.put(name, flag);
        return this;
    }

    @Override
    public void instant(String name) {
        long nowPs = recording.catchUp();
        if (recording.covers(nowPs, nowPs)) {
            writer.instant(row, name, nowPs, details);
        }
        details.clear();
    }

    @Override
    public void begin(String name) {
        long nowPs = recording.catchUp();
        if (openName == null) {
            openName = name;
            openSincePs = nowPs;
            openDetails.putAll(details);
            recording.open.add(this);
        }
        details.clear();
    }

    @Override
    public void end() {
        long nowPs = recording.catchUp();
        if (openName != null) {
            openDetails.putAll(details);
            write(openName, openSincePs, nowPs, openDetails);
            openName = null;
            openDetails.clear();
            recording.open.remove(this);
        }
        details.clear();
    }

    @Override
    public void slice(String name, long startPs, long endPs) {
        recording.catchUp();
        write(name, recording.scenarioPs(startPs), recording.scenarioPs(endPs), details);
        details.clear();
    }

    @Override
    public void counter(String name, long value) {
        recording.catchUp();
        level(name, false).set(value);
    }

    @Override
    public void gauges(String plugin, Gauged state) {
        recording.catchUp();
        if (!recording.hasEnded()) {
            state.gauges((name, value) -> level(plugin + "." + name, true).set(value));
        }
    }

    /** Writes the open slice up to a skip or the trace's end, and goes on with it later. */
    void cut(long atPs, long resumePs) {
        write(Objects.requireNonNull(openName), openSincePs, atPs, openDetails);
        openSincePs = resumePs;
    }

    /** Work that was booked in a trial can reach into what is played after it, and Perfetto takes no overlap. */
    void write(String name, long startPs, long endPs, Map<String, Object> args) {
        if (recording.covers(startPs, endPs) && endPs >= lastEndPs) {
            long shownFromPs = Math.max(lastEndPs, recording.clipped(startPs));
            lastEndPs = recording.clipped(endPs);
            writer.slice(row, name, shownFromPs, lastEndPs, args);
        }
    }

    private Level level(String name, boolean isOwed) {
        return levels.computeIfAbsent(name, unused -> new Level(name, isOwed));
    }
}
