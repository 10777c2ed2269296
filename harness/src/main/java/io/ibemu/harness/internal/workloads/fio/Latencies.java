package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import org.jspecify.annotations.Nullable;

/**
 * The I/Os that one job completed, on all hosts. Those before its sample count only if it ran to its end, and those of
 * its ramp only if it ended there, as in fio.
 */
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

    private final @Nullable Tally[] early = new Tally[2];
    private final @Nullable Tally[] late = new Tally[2];
    private boolean leftRamp;
    private boolean cut;

    void record(Io io, long latencyPs, boolean inRamp) {
        Tally tally = tally(inRamp ? ramp : late, io.write ? 1 : 0);
        tally.latency.record(latencyPs);
        tally.bytes += io.bytes;
        leftRamp |= !inRamp;
    }

    /** A sample begins. */
    void warm() {
        for (int place = 0; place < late.length; place++) {
            if (late[place] != null && !cut) {
                tally(early, place).add(late[place]);
                late[place] = null;
            }
        }
    }

    void cut() {
        cut = true;
    }

    boolean endedInRamp() {
        return !leftRamp && !cut;
    }

    void addTo(Tally sum, boolean write) {
        int place = write ? 1 : 0;
        sum.add(endedInRamp() ? ramp[place] : late[place]);
        if (!cut) {
            sum.add(early[place]);
        }
    }

    private static Tally tally(@Nullable Tally[] tallies, int place) {
        Tally tally = tallies[place];
        if (tally == null) {
            tally = new Tally();
            tallies[place] = tally;
        }
        return tally;
    }
}
