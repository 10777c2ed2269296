package io.ibemu.core.kapi.mad;

import io.ibemu.core.kapi.event.Time;
import java.util.Arrays;

/** The codes of MTUs, rates and lifetimes in PortInfo and in SA records. */
public final class Codes {
    public static final int LARGEST_INFINIBAND_MTU = 5;

    /** Omni-Path adds 8192 and 10240. */
    public static final int LARGEST_MTU = 7;

    public static final int FIRST_RATE = 2;
    public static final int LAST_RATE = 25;

    private static final int LONGEST_FINITE_LIFETIME = 19;
    private static final int[] MTU_BYTES = {256, 512, 1024, 2048, 4096, 8192, 10240};

    private static final double[] GBPS_BY_CODE = {
        2.5, 10, 30, 5, 20, 40, 60, 80, 120, 14, 56, 112, 168, 25, 100, 200, 300, 28, 50, 400, 600, 800, 1200, 1600
    };

    private Codes() {}

    public static int mtuBytes(int code) {
        return MTU_BYTES[code - 1];
    }

    /** The code of an MTU; 0 if it has none. */
    public static int mtuCode(int bytes) {
        return Math.max(0, Arrays.binarySearch(MTU_BYTES, bytes) + 1);
    }

    /** The same where only InfiniBand's codes will do: Omni-Path's larger MTUs show as 4096. */
    public static int infinibandMtuCode(int bytes) {
        return Math.min(mtuCode(bytes), LARGEST_INFINIBAND_MTU);
    }

    /** How long a packet may stay at the head of a queue; 0 for ever. */
    public static long lifetimePs(long code) {
        return code > LONGEST_FINITE_LIFETIME ? 0 : Time.ofExponent((int) code);
    }

    public static double rateGbps(int code) {
        return GBPS_BY_CODE[code - FIRST_RATE];
    }

    /** The code of a rate; 0 if it has none. */
    public static int rateCode(double gbps) {
        int code = LAST_RATE;
        while (code >= FIRST_RATE && rateGbps(code) != gbps) {
            code--;
        }
        return code < FIRST_RATE ? 0 : code;
    }
}
