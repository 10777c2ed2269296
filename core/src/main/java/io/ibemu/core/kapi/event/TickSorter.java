package io.ibemu.core.kapi.event;

import java.util.Arrays;

/** Puts a tick's entries in order of time, and keeps the order of those that tie. A radix sort has no branch to mispredict. */
final class TickSorter {
    private static final int FEW = 20;
    private static final int DIGIT_BITS = Entries.OFFSET_BITS / 2;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private final int[] lowStarts = new int[DIGITS];
    private final int[] highStarts = new int[DIGITS];
    private long[] scratch = {};

    void sort(long[] entries, int size) {
        if (size <= FEW) {
            sortByInsertion(entries, size);
            return;
        }
        if (scratch.length < size) {
            scratch = new long[entries.length];
        }
        count(entries, size);
        deal(entries, scratch, size, lowStarts, 0);
        deal(scratch, entries, size, highStarts, DIGIT_BITS);
    }

    private static void sortByInsertion(long[] entries, int size) {
        for (int i = 1; i < size; i++) {
            long entry = entries[i];
            int at = i;
            for (; at > 0 && Entries.offsetPs(entries[at - 1]) > Entries.offsetPs(entry); at--) {
                entries[at] = entries[at - 1];
            }
            entries[at] = entry;
        }
    }

    /** Finds where the entries with each digit will start. */
    private void count(long[] entries, int size) {
        Arrays.fill(lowStarts, 0);
        Arrays.fill(highStarts, 0);
        for (int i = 0; i < size; i++) {
            int offsetPs = Entries.offsetPs(entries[i]);
            lowStarts[offsetPs & (DIGITS - 1)]++;
            highStarts[offsetPs >> DIGIT_BITS]++;
        }
        for (int digit = DIGITS - 1, low = size, high = size; digit >= 0; digit--) {
            low -= lowStarts[digit];
            high -= highStarts[digit];
            lowStarts[digit] = low;
            highStarts[digit] = high;
        }
    }

    private static void deal(long[] from, long[] to, int size, int[] starts, int shift) {
        for (int i = 0; i < size; i++) {
            long entry = from[i];
            to[starts[(Entries.offsetPs(entry) >> shift) & (DIGITS - 1)]++] = entry;
        }
    }
}
