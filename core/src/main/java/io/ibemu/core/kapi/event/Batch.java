package io.ibemu.core.kapi.event;

import java.util.Arrays;

/** Events of one tick, each a time and two numbers, in the order in which they were scheduled. */
public final class Batch {
    /** The {@link #tick} of a batch that takes no more events. */
    static final long CLOSED = -1;

    /** The number of its tick. */
    long tick = CLOSED;

    long[] entries = new long[8];
    int size;

    Batch() {}

    public int size() {
        return size;
    }

    /** How long after the start of its tick an event is due. */
    public int offsetPs(int i) {
        return Entries.offsetPs(entries[i]);
    }

    public int subject(int i) {
        return Entries.subject(entries[i]);
    }

    public int detail(int i) {
        return Entries.detail(entries[i]);
    }

    void add(long entry) {
        if (size == entries.length) {
            grow();
        }
        entries[size++] = entry;
    }

    private void grow() {
        entries = Arrays.copyOf(entries, 2 * size);
    }
}
