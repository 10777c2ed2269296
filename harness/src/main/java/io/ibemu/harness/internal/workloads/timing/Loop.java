package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.core.kapi.event.Time;

/**
 * How a benchmark repeats what it times.
 *
 * @param rehearsals the runs that are not timed, in each iteration before the one that is
 * @param firstRoot the root of the first iteration
 * @param rootStep how far the root moves on with each
 * @param limitPs if not 0, the ranks meet after the warm-up, and keep to as many iterations as will take about so long
 */
public record Loop(
        int warmUps, int iterations, int rehearsals, Barriers barriers, int firstRoot, int rootStep, long limitPs) {

    /** The limit of a loop whose ranks meet after the warm-up, and then run all iterations. */
    public static final long NO_LIMIT_PS = 86_400 * Time.SECOND;

    /** How many iterations are timed, if the slowest rank took so long for each of the warm-up; 0 for not known. */
    int iterationsOf(long slowestPs) {
        return limitPs > 0 && slowestPs > 0 ? (int) Math.min(iterations, 1 + limitPs / slowestPs) : iterations;
    }

    /** Likewise all its runs, timed or not. */
    long runs(long slowestPs) {
        return ((long) warmUps + iterationsOf(slowestPs)) * (1 + rehearsals);
    }

    /** Before what the ranks of a group meet, besides the first iteration. No barrier is timed. */
    public enum Barriers {
        NONE,
        EACH_ITERATION,
        EACH_RUN
    }
}
