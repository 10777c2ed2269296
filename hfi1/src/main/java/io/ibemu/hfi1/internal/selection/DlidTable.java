package io.ibemu.hfi1.internal.selection;

import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Numbers a host's destinations in order of first use, so that they spread evenly whatever their LIDs. LIDs whose two
 * bytes have the same XOR share a number. Any thread may ask, and only the first sight of a hash takes the lock.
 */
public final class DlidTable {
    private static final int HASHES = 256;
    private static final int OFFSETS = 128;

    /** For each hash, its place in the order of first use, from 1; or 0. */
    private final AtomicIntegerArray places = new AtomicIntegerArray(HASHES);

    private int hashesSeen;

    /** From 0 to 127, and the same for as long as the host is up. */
    public int offsetOf(int dlid) {
        int hash = (dlid ^ (dlid >>> Byte.SIZE)) & (HASHES - 1);
        int place = places.get(hash);
        return ((place != 0 ? place : admit(hash)) - 1) % OFFSETS;
    }

    /** How many numbers it has given out. */
    synchronized int hashesSeen() {
        return hashesSeen;
    }

    private synchronized int admit(int hash) {
        if (places.get(hash) == 0) {
            places.set(hash, ++hashesSeen);
        }
        return places.get(hash);
    }
}
