package io.ibemu.core.kapi.event;

/** Units of time, in picoseconds. */
public final class Time {
    public static final long NANOSECOND = 1_000;
    public static final long MICROSECOND = 1_000 * NANOSECOND;
    public static final long MILLISECOND = 1_000 * MICROSECOND;
    public static final long SECOND = 1_000 * MILLISECOND;

    private Time() {}

    /** InfiniBand's way to write a time-out or a lifetime: 4.096 us * 2^exponent. */
    public static long ofExponent(int exponent) {
        return (4_096 * NANOSECOND) << exponent;
    }
}
