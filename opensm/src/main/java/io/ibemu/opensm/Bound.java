package io.ibemu.opensm;

import io.ibemu.core.kapi.mad.Codes;
import java.util.Optional;

/**
 * What a query asks of a path's MTU, rate or packet life.
 *
 * @param value bytes, Gb/s, or the exponent of the life
 */
public record Bound(Selector selector, double value) {
    /** How the path's value must relate to the one asked, in the order of the codes on the wire. */
    public enum Selector {
        GREATER_THAN,
        LESS_THAN,
        EXACTLY,
        /** The largest MTU or rate, or the shortest life. */
        BEST
    }

    /** Reads a record's MTU byte, {@code selector << 6 | code}; empty if the code is not an InfiniBand MTU. */
    public static Optional<Bound> ofMtuByte(int field) {
        int code = field & 0x3F;
        return code >= 1 && code <= Codes.LARGEST_INFINIBAND_MTU
                ? Optional.of(new Bound(selectorOf(field), Codes.mtuBytes(code)))
                : Optional.empty();
    }

    /** Reads a record's rate byte; empty if the code is undefined. */
    public static Optional<Bound> ofRateByte(int field) {
        int code = field & 0x3F;
        return code >= Codes.FIRST_RATE && code <= Codes.LAST_RATE
                ? Optional.of(new Bound(selectorOf(field), Codes.rateGbps(code)))
                : Optional.empty();
    }

    /** Reads a record's packet life byte. */
    public static Bound ofLifeByte(int field) {
        return new Bound(selectorOf(field), field & 0x3F);
    }

    private static Selector selectorOf(int field) {
        return Selector.values()[(field >> 6) & 3];
    }
}
