package io.ibemu.core.kapi.event;

/**
 * How long bytes take over a link, a bus or a copy loop. A rate is a long that holds picoseconds per byte in fixed
 * point, so that timing a packet is one multiplication and gives the same result everywhere.
 */
public final class ByteRate {
    /** Takes no time. */
    public static final long UNLIMITED = 0;

    private static final int FRACTION_BITS = 16;

    private ByteRate() {}

    public static long ofBitsPerSecond(double bitsPerSecond) {
        return Math.round(Byte.SIZE * (double) Time.SECOND * (1 << FRACTION_BITS) / bitsPerSecond);
    }

    public static long picos(long rate, long bytes) {
        return (bytes * rate) >> FRACTION_BITS;
    }
}
