package io.ibemu.harness.internal.results;

/** The part of some time for which a thing was busy or stalled. */
public final class Share {
    private Share() {}

    /** From 0 to 1. */
    public static double of(long partPs, long elapsedPs) {
        return elapsedPs == 0 ? 0 : Math.min(1, (double) partPs / elapsedPs);
    }

    public static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    public static String percent(long partPs, long elapsedPs) {
        return percent(of(partPs, elapsedPs));
    }
}
