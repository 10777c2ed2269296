package io.ibemu.harness.internal.workloads.skipping;

/** Follows a level from slice to slice. One that keeps rising will reach a limit that the window has not seen. */
final class Creep {
    private final double first;
    private double last;
    private int steps;
    private int rises;
    private boolean fell;

    Creep(double level) {
        first = level;
        last = level;
    }

    void add(double level) {
        steps++;
        rises += level > last ? 1 : 0;
        fell |= level < last;
        last = level;
    }

    /** Whether it rose in most slices, fell in none, and gained more than a share. */
    boolean exceeds(double share) {
        return !fell && 2 * rises > steps && last > first * (1 + share);
    }
}
