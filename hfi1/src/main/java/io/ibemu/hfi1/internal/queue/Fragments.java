package io.ibemu.hfi1.internal.queue;

import org.agrona.collections.IntArrayList;

/** A packet's payload, cut where pages end. Buffers are taken to start on a page. */
public final class Fragments {
    public static final int PAGE_BYTES = 4096;

    private final IntArrayList lengths = new IntArrayList();

    /** The pages that a buffer touches. */
    public static int pagesOf(long bytes) {
        return (int) ((bytes + PAGE_BYTES - 1) / PAGE_BYTES);
    }

    public Fragments clear() {
        lengths.clear();
        return this;
    }

    /** Adds a stretch of one buffer. */
    public Fragments add(long offset, int bytes) {
        for (int done = 0; done < bytes; ) {
            int part = Math.min(bytes - done, PAGE_BYTES - (int) ((offset + done) % PAGE_BYTES));
            lengths.addInt(part);
            done += part;
        }
        return this;
    }

    /** With the one for the headers. */
    public int descriptors() {
        return count() + 1;
    }

    int count() {
        return lengths.size();
    }

    int bytes(int index) {
        return lengths.getInt(index);
    }
}
