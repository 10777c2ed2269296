package io.ibemu.core.kapi.event;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Events in order of time, and in order of arrival within one picosecond.
 *
 * <p>A time is read as digits of 12 bits. An event is filed under the highest digit in which it differs from the cursor,
 * and moves down when the cursor reaches its slot. So nothing is ever compared or sorted, and an event less than 16 us
 * away is usually touched twice.
 */
final class TimingWheel {
    private static final int DIGIT_BITS = 12;
    private static final int SLOTS = 1 << DIGIT_BITS;
    private static final int LEVELS = 6;
    private static final int WORDS_PER_LEVEL = SLOTS / Long.SIZE;

    private final @Nullable Event[] heads = new Event[SLOTS];
    private final @Nullable Batch[] batches = new Batch[LEVELS * SLOTS];
    private final Event[] tails = new Event[SLOTS];
    private final long[] usedSlots = new long[LEVELS * WORDS_PER_LEVEL];
    private final long[] usedWords = new long[LEVELS];
    private @Nullable Batch spareBatches;
    private long cursorPs;

    /** No event is due before this. */
    private long notBeforePs;

    /** The events of one slot above level 0, in order of arrival. */
    private static final class Batch {
        Event[] events = new Event[4];
        int size;

        @Nullable
        Batch nextSpare;
    }

    void add(Event event) {
        notBeforePs = Math.min(notBeforePs, event.timePs);
        file(event);
    }

    private void file(Event event) {
        if ((event.timePs ^ cursorPs) >= SLOTS) {
            addToBatch(event);
            return;
        }
        int slot = (int) event.timePs & (SLOTS - 1);
        event.next = null;
        if (heads[slot] == null) {
            heads[slot] = event;
            mark(slot);
        } else {
            tails[slot].next = event;
        }
        tails[slot] = event;
    }

    /** The earliest event, unless it is due after the limit. */
    @Nullable
    Event peek(long limitPs) {
        if (notBeforePs > limitPs) {
            return null;
        }
        while (usedWords[0] == 0) {
            if (!descend(limitPs)) {
                return null;
            }
        }
        Event event = Objects.requireNonNull(heads[firstSlot(0)]);
        notBeforePs = event.timePs;
        return event.timePs > limitPs ? null : event;
    }

    /** Takes out the event that {@link #peek} has just given. */
    void remove(Event earliest) {
        int slot = (int) earliest.timePs & (SLOTS - 1);
        heads[slot] = earliest.next;
        if (earliest.next == null) {
            unmark(slot);
        }
    }

    /** Nothing can be added for an earlier time. A peek may move it up to its limit. */
    long cursorPs() {
        return cursorPs;
    }

    boolean isEmpty() {
        return lowestUsedLevel() == LEVELS;
    }

    /** Moves the cursor to the earliest slot above level 0, and files that slot's events lower. */
    private boolean descend(long limitPs) {
        int level = lowestUsedLevel();
        if (level == LEVELS) {
            notBeforePs = Long.MAX_VALUE;
            return false;
        }
        int slot = firstSlot(level);
        Batch batch = Objects.requireNonNull(batches[slot]);
        long startPs = batch.events[0].timePs & (-1L << (level * DIGIT_BITS));
        if (startPs > limitPs) {
            notBeforePs = startPs;
            return false;
        }
        cursorPs = startPs;
        batches[slot] = null;
        unmark(slot);

        for (int i = 0; i < batch.size; i++) {
            file(batch.events[i]);
        }
        batch.size = 0;
        batch.nextSpare = spareBatches;
        spareBatches = batch;
        return true;
    }

    private void addToBatch(Event event) {
        long difference = event.timePs ^ cursorPs;
        int level =
                difference < SLOTS * SLOTS ? 1 : (Long.SIZE - 1 - Long.numberOfLeadingZeros(difference)) / DIGIT_BITS;
        int slot = level * SLOTS + ((int) (event.timePs >>> (level * DIGIT_BITS)) & (SLOTS - 1));
        Batch batch = batches[slot];
        if (batch == null) {
            batch = spareBatches != null ? spareBatches : new Batch();
            spareBatches = batch.nextSpare;
            batches[slot] = batch;
            mark(slot);
        }
        if (batch.size == batch.events.length) {
            batch.events = Arrays.copyOf(batch.events, 2 * batch.size);
        }
        batch.events[batch.size++] = event;
    }

    private int lowestUsedLevel() {
        int level = 0;
        while (level < LEVELS && usedWords[level] == 0) {
            level++;
        }
        return level;
    }

    private int firstSlot(int level) {
        int word = level * WORDS_PER_LEVEL + Long.numberOfTrailingZeros(usedWords[level]);
        return word * Long.SIZE + Long.numberOfTrailingZeros(usedSlots[word]);
    }

    // A shift of a long uses only the low six bits of its count, which picks the bit within the word.
    private void mark(int slot) {
        usedSlots[slot >> 6] |= 1L << slot;
        usedWords[slot >> DIGIT_BITS] |= 1L << (slot >> 6);
    }

    private void unmark(int slot) {
        if ((usedSlots[slot >> 6] &= ~(1L << slot)) == 0) {
            usedWords[slot >> DIGIT_BITS] &= ~(1L << (slot >> 6));
        }
    }
}
