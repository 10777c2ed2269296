package io.ibemu.core.kapi.event;

import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The slots of the next 67 us, in a ring. Scheduling is appending to a slot. The few events that lie further ahead, which
 * are mostly time-outs, wait in a heap until the ring reaches them.
 */
final class TimingWheel {
    private static final int SLOTS = Long.SIZE * Long.SIZE;
    private static final long NEVER = Long.MAX_VALUE;

    private final @Nullable Slot[] ring = new Slot[SLOTS];
    private final long[] usedSlots = new long[SLOTS / Long.SIZE];
    private long usedWords;
    private @Nullable Slot spareSlots;

    private final PriorityQueue<Distant> distant = new PriorityQueue<>();
    private @Nullable Distant spareDistant;
    private long firstDistantSlot = NEVER;
    private long tickets;

    /** The slot that holds the present, and its number counted from time 0. */
    private Slot current = new Slot();

    private long currentNumber;

    private static final class Distant implements Comparable<Distant> {
        long timePs;
        long ticket;
        long entry;

        @Nullable
        Event event;

        @Nullable
        Distant nextSpare;

        @Override
        public int compareTo(Distant other) {
            return timePs != other.timePs ? Long.compare(timePs, other.timePs) : Long.compare(ticket, other.ticket);
        }
    }

    TimingWheel() {
        ring[0] = current;
    }

    Slot current() {
        return current;
    }

    /** When the current slot starts. Nothing can be added for an earlier time. */
    long startPs() {
        return currentNumber << Entries.OFFSET_BITS;
    }

    /** Whether there is nothing after the current slot. */
    boolean isEmpty() {
        return usedWords == 0 && distant.isEmpty();
    }

    /**
     * Files an entry, or an object in its place.
     *
     * @return whether it went to the end of the current slot
     */
    boolean add(long timePs, long entry, @Nullable Event event) {
        long number = timePs >> Entries.OFFSET_BITS;
        if (number - currentNumber >= SLOTS) {
            addDistant(timePs, entry, event);
            return false;
        }
        Slot slot = ring[(int) number & (SLOTS - 1)];
        if (slot == null) {
            slot = open((int) number & (SLOTS - 1));
        }
        slot.add(Entries.dueAt(timePs, event == null ? entry : slot.entryFor(event)));
        return number == currentNumber;
    }

    /** Drops the current slot for the next that has events, unless that starts after the limit. */
    boolean turn(long limitPs) {
        long number = usedWords == 0 ? firstDistantSlot : nextUsed();
        if (number > limitPs >> Entries.OFFSET_BITS) {
            return false;
        }
        ring[(int) currentNumber & (SLOTS - 1)] = null;
        current.clear();
        current.nextSpare = spareSlots;
        spareSlots = current;

        currentNumber = number;
        while (firstDistantSlot - number < SLOTS) {
            admitDistant();
        }
        int index = (int) number & (SLOTS - 1);
        current = Objects.requireNonNull(ring[index]);
        if ((usedSlots[index / Long.SIZE] &= ~(1L << index)) == 0) {
            usedWords &= ~(1L << (index / Long.SIZE));
        }
        return true;
    }

    // A shift of a long uses only the low six bits of its count, which picks the bit within the word.
    private Slot open(int index) {
        Slot slot = spareSlots != null ? spareSlots : new Slot();
        spareSlots = slot.nextSpare;
        ring[index] = slot;
        usedSlots[index / Long.SIZE] |= 1L << index;
        usedWords |= 1L << (index / Long.SIZE);
        return slot;
    }

    /** The number of the first slot in the ring after the current one. */
    private long nextUsed() {
        int from = (int) currentNumber & (SLOTS - 1);
        int word = from / Long.SIZE;
        long later = usedSlots[word] >>> from;
        if (later != 0) {
            return currentNumber + Long.numberOfTrailingZeros(later);
        }
        word = (word + 1 + Long.numberOfTrailingZeros(Long.rotateRight(usedWords, word + 1))) % Long.SIZE;
        int index = word * Long.SIZE + Long.numberOfTrailingZeros(usedSlots[word]);
        return currentNumber + ((index - from) & (SLOTS - 1));
    }

    private void addDistant(long timePs, long entry, @Nullable Event event) {
        Distant waiting = spareDistant != null ? spareDistant : new Distant();
        spareDistant = waiting.nextSpare;
        waiting.timePs = timePs;
        waiting.ticket = tickets++;
        waiting.entry = entry;
        waiting.event = event;
        distant.add(waiting);
        firstDistantSlot = Math.min(firstDistantSlot, timePs >> Entries.OFFSET_BITS);
    }

    private void admitDistant() {
        Distant first = distant.remove();
        firstDistantSlot = distant.isEmpty() ? NEVER : distant.element().timePs >> Entries.OFFSET_BITS;
        add(first.timePs, first.entry, first.event);
        first.event = null;
        first.nextSpare = spareDistant;
        spareDistant = first;
    }
}
