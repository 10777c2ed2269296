package io.ibemu.harness.internal.workloads.skipping;

import java.util.Collection;

/**
 * Strands that keep time by the clock drift through each other's phases, slowly if their periods are nearly in a simple ratio.
 * Whether their bursts collide then changes from one part of such a beat to the next.
 */
final class Beats {
    private static final int LARGEST_TERM = 8;

    /** A window that holds so many beats has seen all phases. */
    private static final int ENOUGH_BEATS = 4;

    /** Any other stands for this share of a beat at most. */
    private static final double LARGEST_SHARE = 0.05;

    private final long[] periodsPs;

    Beats(Collection<Strand> strands) {
        periodsPs = strands.stream()
                .mapToLong(Strand::periodPs)
                .filter(ps -> ps > 0)
                .distinct()
                .toArray();
    }

    /** How far a window can stand for. If that is hardly further than it is long, 0, so that a longer one is tried. */
    double reachPs(long windowPs) {
        double reachPs = Double.POSITIVE_INFINITY;
        for (int one = 0; one < periodsPs.length; one++) {
            for (int other = 0; other < one; other++) {
                reachPs = Math.min(reachPs, reachPs(windowPs, (double) periodsPs[one], (double) periodsPs[other]));
            }
        }
        return reachPs < ENOUGH_BEATS * (double) windowPs ? 0 : reachPs;
    }

    private static double reachPs(long windowPs, double onePs, double otherPs) {
        double reachPs = Double.POSITIVE_INFINITY;
        for (int term = 1; term <= LARGEST_TERM; term++) {
            double otherTerm = Math.rint(term * otherPs / onePs);
            double beatPs = onePs * otherPs / Math.abs(term * otherPs - otherTerm * onePs);
            if (otherTerm >= 1 && otherTerm <= LARGEST_TERM && ENOUGH_BEATS * beatPs > (double) windowPs) {
                reachPs = Math.min(reachPs, LARGEST_SHARE * beatPs);
            }
        }
        return reachPs;
    }
}
