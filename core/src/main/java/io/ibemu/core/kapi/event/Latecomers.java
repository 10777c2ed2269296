package io.ibemu.core.kapi.event;

import java.util.Arrays;

/** The entries that joined a tick after it was sorted: a binary heap of their offsets and places in it. */
final class Latecomers {
    private static final long NONE = Long.MAX_VALUE;

    /** The root is at 1. Unused keys are {@link #NONE}, so that no search needs to look for the end. */
    private long[] keys = {Long.MIN_VALUE, NONE, NONE, NONE};

    private int size;

    /** The earliest offset, or more than any. */
    int firstOffsetPs() {
        return (int) (keys[1] >> Integer.SIZE);
    }

    boolean isEmpty() {
        return size == 0;
    }

    void add(int offsetPs, int place) {
        if (2 * ++size == keys.length) {
            keys = Arrays.copyOf(keys, 4 * size);
            Arrays.fill(keys, 2 * size, 4 * size, NONE);
        }
        long key = (long) offsetPs << Integer.SIZE | place;
        int at = size;
        for (; keys[at / 2] > key; at /= 2) {
            keys[at] = keys[at / 2];
        }
        keys[at] = key;
    }

    /** Takes out the earliest, and returns its place. */
    int removeFirst() {
        int place = (int) keys[1];
        long last = keys[size];
        keys[size--] = NONE;
        for (int at = 1; at <= size; ) {
            int child = keys[2 * at] < keys[2 * at + 1] ? 2 * at : 2 * at + 1;
            keys[at] = Math.min(last, keys[child]);
            at = last < keys[child] ? Integer.MAX_VALUE : child;
        }
        return place;
    }
}
