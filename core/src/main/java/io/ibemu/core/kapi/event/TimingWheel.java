package io.ibemu.core.kapi.event;

import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The ticks of the next 64 us, in a ring. Scheduling is appending to a tick. The few events that lie further ahead, which
 * are mostly time-outs, wait in a heap until the ring reaches them.
 */
final class TimingWheel {
    private static final int TICKS = Long.SIZE * Long.SIZE;
    private static final long NEVER = Long.MAX_VALUE;

    /** Holds the ticks after the current one that have events. */
    private final @Nullable Tick[] ring = new Tick[TICKS];

    private final long[] usedTicks = new long[TICKS / Long.SIZE];
    private long usedWords;
    private @Nullable Tick spareTicks;

    private final PriorityQueue<Distant> distant = new PriorityQueue<>();
    private @Nullable Distant spareDistant;
    private long firstDistantNumber = NEVER;
    private long tickets;

    /** The tick that began last, and its number counted from time 0. */
    private Tick current = new Tick();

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

    Tick current() {
        return current;
    }

    /** When the current tick starts. */
    long startPs() {
        return currentNumber * Tick.LENGTH_PS;
    }

    /** Whether there is nothing after the current tick. */
    boolean isEmpty() {
        return usedWords == 0 && distant.isEmpty();
    }

    /** When the next tick that has events starts; {@link Long#MAX_VALUE} if there is none. */
    long nextStartPs() {
        return isEmpty() ? NEVER : nextNumber() * Tick.LENGTH_PS;
    }

    /** Files an entry, or an object in its place, for a time after the current tick. Returns its batch, or a closed one. */
    Batch add(long timePs, long entry, @Nullable Event event) {
        long number = Tick.numberOf(timePs);
        if (number - currentNumber >= TICKS) {
            addDistant(timePs, entry, event);
            return current.timed;
        }
        Tick tick = ring[(int) number & (TICKS - 1)];
        if (tick == null) {
            tick = open((int) number & (TICKS - 1));
        }
        return tick.add(timePs, event == null ? entry : tick.entryFor(event));
    }

    /** Drops the current tick for the next that has events, unless that starts after the limit. */
    boolean turn(long limitPs) {
        long number = nextNumber();
        if (number > Tick.numberOf(limitPs)) {
            return false;
        }
        current.clear();
        current.nextSpare = spareTicks;
        spareTicks = current;

        currentNumber = number;
        while (firstDistantNumber - number < TICKS) {
            admitDistant();
        }
        int index = (int) number & (TICKS - 1);
        current = Objects.requireNonNull(ring[index]);
        ring[index] = null;
        current.close();
        if ((usedTicks[index / Long.SIZE] &= ~(1L << index)) == 0) {
            usedWords &= ~(1L << (index / Long.SIZE));
        }
        return true;
    }

    // A shift of a long uses only the low six bits of its count, which picks the bit within the word.
    private Tick open(int index) {
        Tick tick = spareTicks != null ? spareTicks : new Tick();
        spareTicks = tick.nextSpare;
        ring[index] = tick;
        usedTicks[index / Long.SIZE] |= 1L << index;
        usedWords |= 1L << (index / Long.SIZE);
        return tick;
    }

    private long nextNumber() {
        return usedWords == 0 ? firstDistantNumber : nextUsed();
    }

    /** The number of the first tick in the ring. */
    private long nextUsed() {
        int from = (int) currentNumber & (TICKS - 1);
        int word = from / Long.SIZE;
        long later = usedTicks[word] >>> from;
        if (later != 0) {
            return currentNumber + Long.numberOfTrailingZeros(later);
        }
        word = (word + 1 + Long.numberOfTrailingZeros(Long.rotateRight(usedWords, word + 1))) % Long.SIZE;
        int index = word * Long.SIZE + Long.numberOfTrailingZeros(usedTicks[word]);
        return currentNumber + ((index - from) & (TICKS - 1));
    }

    private void addDistant(long timePs, long entry, @Nullable Event event) {
        Distant waiting = spareDistant != null ? spareDistant : new Distant();
        spareDistant = waiting.nextSpare;
        waiting.timePs = timePs;
        waiting.ticket = tickets++;
        waiting.entry = entry;
        waiting.event = event;
        distant.add(waiting);
        firstDistantNumber = Math.min(firstDistantNumber, Tick.numberOf(timePs));
    }

    private void admitDistant() {
        Distant first = distant.remove();
        firstDistantNumber = distant.isEmpty() ? NEVER : Tick.numberOf(distant.element().timePs);
        add(first.timePs, first.entry, first.event);
        first.event = null;
        first.nextSpare = spareDistant;
        spareDistant = first;
    }
}
