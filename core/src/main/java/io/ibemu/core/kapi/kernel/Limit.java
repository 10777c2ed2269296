package io.ibemu.core.kapi.kernel;

/**
 * A resource that held work up: the raw material of findings.
 *
 * @param kind a finding's kind, such as {@code pcie} or {@code recv-ring}
 * @param share the part of the time, from 0 to 1, for which it was busy or stalled its users
 * @param message the evidence, and what to change
 */
public record Limit(String kind, String where, double share, String message) {
    private static final double NOTABLE_SHARE = 0.5;

    public static boolean isNotable(long partPs, long elapsedPs) {
        return share(partPs, elapsedPs) >= NOTABLE_SHARE;
    }

    public static double share(long partPs, long elapsedPs) {
        return elapsedPs == 0 ? 0 : Math.min(1, (double) partPs / elapsedPs);
    }

    public static String percent(long partPs, long elapsedPs) {
        return Math.round(100 * share(partPs, elapsedPs)) + "%";
    }
}
