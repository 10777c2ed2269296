package io.ibemu.harness.internal.workloads.skipping;

/** A workload's count of something, with what was skipped. */
public final class Count {
    private long played;
    private long marked;
    private long credited;

    public void add(long amount) {
        played += amount;
    }

    public long get() {
        return played + credited;
    }

    /** A window begins. */
    public void mark() {
        marked = played;
    }

    /** What was played since then. */
    public long inSample() {
        return played - marked;
    }

    /** Counts the sample so many more times, and returns what that adds. */
    public long repeat(double weight) {
        return credit(Math.round(weight * (double) inSample()));
    }

    /** Adds an amount that was not played, and returns it. */
    public long credit(long amount) {
        credited += amount;
        return amount;
    }
}
