package io.ibemu.harness.internal.results.trace;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.harness.internal.workloads.skipping.Witness;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * A trace's time, which is the scenario's: when it begins, what is skipped in it, and where it ends. It schedules nothing, and
 * learns that time has passed from the next track that is called.
 */
final class Recording implements Witness {
    final TraceWriter writer;

    /** The tracks that are in a slice. */
    final Set<RecordedTrack> open = new LinkedHashSet<>();

    private final EventLoop loop;
    private final boolean hasChosenTimes;
    private final Set<RecordedTrack.Level> unwritten = new LinkedHashSet<>();
    private final TraceWriter.Row runRow = new TraceWriter.Row(new TraceWriter.Row(null, "ibemu run"), "time");
    private final RecordedTrack run;
    private long fromPs;
    private long toPs;
    private long nowPs;
    private long skippedPs;
    private boolean ended;
    private boolean endedAtLimit;
    private boolean hasGaps;
    private boolean hasHeldSkips;

    Recording(TraceScope scope, EventLoop loop) {
        this.loop = loop;
        TraceScope.Times times = scope.times();
        hasChosenTimes = times != null;
        fromPs = times == null ? 0 : times.fromPs();
        toPs = times == null ? Long.MAX_VALUE : times.toPs();
        writer = new TraceWriter(scope.limitBytes());
        run = new RecordedTrack(this, runRow);
    }

    /** Writes what was due before now, and returns the time. */
    long catchUp() {
        long timePs = scenarioPs(loop.nowPs());
        if (timePs != nowPs && timePs > fromPs && !ended) {
            writeLevels();
            if (writer.isFull()) {
                endedAtLimit = true;
                end(clipped(nowPs));
            } else if (timePs > toPs) {
                end(toPs);
            }
        }
        nowPs = timePs;
        return timePs;
    }

    /** The run is over. */
    void finish() {
        if (catchUp() >= fromPs && !ended) {
            writeLevels();
            endedAtLimit = writer.isFull();
            end(nowPs);
        }
    }

    long scenarioPs(long loopPs) {
        return loopPs + skippedPs;
    }

    /** Whether any of a stretch is to be written. One that is told of afterwards counts even once the trace has ended. */
    boolean covers(long startPs, long endPs) {
        return fromPs <= toPs && startPs <= toPs && (startPs >= fromPs || endPs > fromPs);
    }

    long clipped(long timePs) {
        return Math.max(fromPs, Math.min(timePs, toPs));
    }

    void awaitWriting(RecordedTrack.Level level, boolean differs) {
        if (differs && !ended) {
            unwritten.add(level);
        } else {
            unwritten.remove(level);
        }
    }

    @Override
    public long allowedPs(long wantedPs) {
        long untilTracedPs = Math.max(0, fromPs - catchUp());
        if (!hasChosenTimes || ended || wantedPs <= untilTracedPs) {
            return wantedPs;
        }
        hasHeldSkips = true;
        return untilTracedPs;
    }

    /** Trials stay in the trace. Where they have taken longer than what replaces them, it waits for the clock to come back. */
    @Override
    public void skipping(long triedPs, long lengthPs) {
        long resumePs = catchUp() - triedPs + lengthPs;
        if (covers(nowPs - triedPs, Math.max(nowPs, resumePs))) {
            hasGaps = true;
            writeLevels();
            open.forEach(track -> track.cut(nowPs, resumePs));
            if (triedPs > 0) {
                run.write("trials at smaller sizes, which the results leave out", nowPs - triedPs, nowPs, Map.of());
            }
            if (resumePs > nowPs) {
                run.write("skipped", nowPs, resumePs, Map.of());
            }
            fromPs = Math.max(fromPs, nowPs);
        }
        skippedPs += lengthPs - triedPs;
        nowPs = resumePs;
    }

    /** False, once the run is over, if it did not last until the traced times. */
    boolean hasEnded() {
        return ended;
    }

    boolean hasEndedAtLimit() {
        return endedAtLimit;
    }

    /** Where the trace has ended, or else the run. */
    long endPs() {
        return ended ? toPs : nowPs;
    }

    boolean hasGaps() {
        return hasGaps;
    }

    /** Whether the run has played something only for the trace. */
    boolean hasHeldSkips() {
        return hasHeldSkips;
    }

    private void writeLevels() {
        unwritten.forEach(level -> level.write(clipped(nowPs)));
        unwritten.clear();
    }

    private void end(long atPs) {
        toPs = Math.max(fromPs, atPs);
        writer.openReserve();
        writer.instant(runRow, endedAtLimit ? "the trace ends at its size limit" : "the trace ends", toPs, Map.of());
        open.forEach(track -> track.cut(toPs, Long.MAX_VALUE));
        ended = true;
    }
}
