package io.ibemu.core.kapi.event;

import java.util.Arrays;

/**
 * Things that fall due in the order in which they were added, as on cables of equal length. A ring of them needs no
 * sorting, and shows what comes next, so that its memory can be read ahead. They fire exactly when, and in the order
 * that, as many {@link Event}s would.
 *
 * @param <T> what travels, beside one number
 */
public abstract class DelayLine<T> {
    /** So many items are read ahead together. */
    protected static final int BATCH = 32;

    static final long NEVER = Long.MAX_VALUE;

    private final EventLoop loop;
    private Object[] items = new Object[BATCH];
    private int[] numbers = new int[BATCH];
    private long[] timesPs = new long[BATCH];
    private int[] tickets = new int[BATCH];
    private int head;
    private int tail;
    private long latestPs;

    /** When the first item is due. */
    long duePs = NEVER;

    /** Keeps the compiler from dropping the reads of a prefetch. */
    @SuppressWarnings("unused")
    private int prefetched;

    protected DelayLine(EventLoop loop) {
        this.loop = loop;
    }

    /** Takes an item whose time has come. */
    protected abstract void arrive(T item, int number);

    /**
     * Reads the memory that the {@link #BATCH} items from a slot on will need, changes nothing, and returns any sum of
     * what it read. On a large fabric an item spends most of its time on cache misses, one after another. In a tight
     * loop over a batch, the processor overlaps them.
     */
    protected abstract int prefetch(int firstSlot);

    @SuppressWarnings("unchecked")
    protected final T item(int slot) {
        return (T) items[slot];
    }

    /** Adds an item, unless it would overtake another or lies in the past. */
    public final boolean offer(T item, int number, long atPs) {
        if (atPs < latestPs || atPs < loop.nowPs()) {
            return false;
        }
        if (tail - head == items.length) {
            grow();
        }
        int slot = tail++ & (items.length - 1);
        items[slot] = item;
        numbers[slot] = number;
        timesPs[slot] = atPs;
        tickets[slot] = loop.nextTicket();
        latestPs = atPs;
        duePs = Math.min(duePs, atPs);
        return true;
    }

    /** Whether the first item goes before something with this time and ticket. */
    final boolean precedes(long timePs, int ticket) {
        return duePs < timePs || (duePs == timePs && ticket() - ticket < 0);
    }

    final int ticket() {
        return tickets[head & (tickets.length - 1)];
    }

    /** Takes the first item off, and returns its slot. */
    final int advance() {
        int mask = timesPs.length - 1;
        int slot = head & mask;
        if (slot % BATCH == 0 && tail - head >= BATCH) {
            prefetched += prefetch(slot);
        }
        duePs = ++head == tail ? NEVER : timesPs[head & mask];
        return slot;
    }

    final int number(int slot) {
        return numbers[slot];
    }

    /** Two copies side by side put every position in its right slot of the doubled ring. */
    private void grow() {
        int size = items.length;
        items = Arrays.copyOf(items, 2 * size);
        numbers = Arrays.copyOf(numbers, 2 * size);
        timesPs = Arrays.copyOf(timesPs, 2 * size);
        tickets = Arrays.copyOf(tickets, 2 * size);
        for (Object array : new Object[] {items, numbers, timesPs, tickets}) {
            System.arraycopy(array, 0, array, size, size);
        }
    }
}
