package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The I/Os that one job completed, on all hosts. Those of its ramp count only if it ended there, as in fio. */
final class Latencies {
    /** Some I/Os. */
    static final class Tally {
        final LatencyRecorder latency = new LatencyRecorder();
        long bytes;

        void add(@Nullable Tally other) {
            if (other != null) {
                latency.add(other.latency);
                bytes += other.bytes;
            }
        }
    }

    /** Each has the reads, and then the writes. */
    private final @Nullable Tally[] ramp = new Tally[2];

    private final @Nullable Tally[] late = new Tally[2];
    private boolean leftRamp;

    void record(Io io, long latencyPs, boolean inRamp) {
        Tally tally = tally(io.write, inRamp);
        tally.latency.record(latencyPs);
        tally.bytes += io.bytes;
        leftRamp |= !inRamp;
    }

    void credit(boolean write, Blend.Part skipped, boolean inRamp) {
        Tally tally = tally(write, inRamp);
        tally.latency.credit(skipped.ios());
        tally.bytes += skipped.bytes();
    }

    List<LatencyRecorder> recorders(boolean inRamp) {
        return List.of(tally(false, inRamp).latency, tally(true, inRamp).latency);
    }

    boolean endedInRamp() {
        return !leftRamp;
    }

    void addTo(Tally sum, boolean write) {
        sum.add((leftRamp ? late : ramp)[write ? 1 : 0]);
    }

    private Tally tally(boolean write, boolean inRamp) {
        @Nullable Tally[] tallies = inRamp ? ramp : late;
        Tally tally = tallies[write ? 1 : 0];
        if (tally == null) {
            tally = new Tally();
            tallies[write ? 1 : 0] = tally;
        }
        return tally;
    }
}
