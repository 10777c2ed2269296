package io.ibemu.harness.internal.workloads.mpi.rank;

import io.ibemu.core.kapi.event.Time;

/** Cuts a stretch of computing into slices, so that interrupts and other threads of its core get their turn. */
public final class Computation {
    private static final long SHORTEST_SLICE_PS = 20 * Time.MICROSECOND;
    private static final int MOST_SLICES = 64;

    private long leftPs;
    private long slicePs;

    public void start(long durationPs, long longestSlicePs) {
        leftPs = durationPs;
        slicePs = Math.min(longestSlicePs, Math.max(SHORTEST_SLICE_PS, durationPs / MOST_SLICES + 1));
    }

    /** Takes the next slice, and returns its length. */
    public long nextSlicePs() {
        long nextPs = Math.min(leftPs, slicePs);
        leftPs -= nextPs;
        return nextPs;
    }

    public boolean isDone() {
        return leftPs == 0;
    }
}
