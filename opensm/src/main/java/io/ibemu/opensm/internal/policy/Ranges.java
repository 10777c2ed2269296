package io.ibemu.opensm.internal.policy;

import java.util.List;

/** A set of unsigned numbers, as in {@code 7-9,11}. */
record Ranges(List<Range> parts) {
    /** Both ends count, and may be given in either order. */
    record Range(long low, long high) {
        static Range of(long one, long other) {
            return Long.compareUnsigned(one, other) <= 0 ? new Range(one, other) : new Range(other, one);
        }

        boolean contains(long number) {
            return Long.compareUnsigned(number - low, high - low) <= 0;
        }
    }

    static final Ranges NONE = new Ranges(List.of());

    private static final int WITHOUT_MEMBERSHIP = 0x7FFF;

    static Ranges of(long low, long high) {
        return new Ranges(List.of(new Range(low, high)));
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    boolean contains(long number) {
        for (Range part : parts) {
            if (part.contains(number)) {
                return true;
            }
        }
        return false;
    }

    /** For a set that {@link #asPkeys} has made. */
    boolean containsPkey(int pkey) {
        return contains(pkey & WITHOUT_MEMBERSHIP);
    }

    /** Each end loses its membership bit by itself, so {@code 0x7000-0x8001} becomes {@code 1-0x7000}. */
    Ranges asPkeys() {
        return new Ranges(parts.stream()
                .map(part -> Range.of(part.low & WITHOUT_MEMBERSHIP, part.high & WITHOUT_MEMBERSHIP))
                .toList());
    }

    Ranges plus(long offset) {
        return new Ranges(parts.stream()
                .map(part -> new Range(part.low + offset, part.high + offset))
                .toList());
    }

    boolean isAtMost(long most) {
        return parts.stream().allMatch(part -> Long.compareUnsigned(part.high, most) <= 0);
    }
}
