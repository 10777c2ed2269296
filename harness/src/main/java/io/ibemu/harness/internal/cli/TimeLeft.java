package io.ibemu.harness.internal.cli;

/** Estimates how long a task will still take, by its pace over the later part of its time so far. */
final class TimeLeft {
    private static final int MINUTE_SECONDS = 60;
    private static final int HOUR_SECONDS = 3600;
    private static final int DAY_SECONDS = 86_400;

    private record Point(double seconds, double fraction) {}

    /** Two earlier points, each at least twice as far from the start as the one before. The pace counts from the older. */
    private Point older = new Point(0, 0);

    private Point newer = older;

    /** In seconds; infinite while nothing is done. */
    double estimate(double seconds, double fraction) {
        if (seconds >= 2 * newer.seconds) {
            older = newer;
            newer = new Point(seconds, fraction);
        }
        double pace = fraction > older.fraction
                ? (fraction - older.fraction) / (seconds - older.seconds)
                : fraction / seconds;
        return (1 - fraction) / pace;
    }

    /** No more exact than an estimate is, such as "40 s", "12 min" or "3 h". */
    static String format(double seconds) {
        if (seconds < 2 * MINUTE_SECONDS) {
            return Math.round(seconds) + " s";
        }
        if (seconds < 2 * HOUR_SECONDS) {
            return Math.round(seconds / MINUTE_SECONDS) + " min";
        }
        return seconds < 2 * DAY_SECONDS
                ? Math.round(seconds / HOUR_SECONDS) + " h"
                : Math.round(seconds / DAY_SECONDS) + " days";
    }
}
