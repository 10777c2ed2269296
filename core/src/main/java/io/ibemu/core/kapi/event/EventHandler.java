package io.ibemu.core.kapi.event;

import java.util.Arrays;

/**
 * Handles a kind of event that comes by the million, such as a packet reaching an adapter. Such an event is no object, but
 * two numbers: a subject and a detail. It fires exactly when, and in the order that, an {@link Event} would.
 */
public abstract class EventHandler {
    /** Subjects lie below this. */
    public static final int SUBJECTS = 1 << Entries.SUBJECT_BITS;

    /** The most events that are read ahead together. */
    public static final int MOST_READ_AHEAD = 256;

    private static final int RECENT_TICKS = 256;

    final EventLoop loop;
    int kind;
    private final int[] subjects = new int[MOST_READ_AHEAD];
    private final int[] details = new int[MOST_READ_AHEAD];
    private int expected;

    /** Where its latest events went. On a busy fabric most others can follow them, without a word to the loop. */
    private final Batch[] recent = new Batch[RECENT_TICKS];

    /** It works once it has been {@linkplain EventLoop#attach attached} to the loop. */
    protected EventHandler(EventLoop loop) {
        this.loop = loop;
        Arrays.fill(recent, new Batch());
    }

    /** Schedules an event. Its detail lies below 2^21, as any index of a port does. */
    public final void schedule(long atPs, int subject, int detail) {
        long entry = Entries.of(kind, subject, detail);
        long tick = Tick.numberOf(atPs);
        int place = (int) tick & (RECENT_TICKS - 1);
        if (recent[place].tick == tick) {
            recent[place].add(Entries.dueAt(atPs, entry));
        } else {
            recent[place] = loop.schedule(atPs, entry);
        }
    }

    protected abstract void fire(int subject, int detail);

    /**
     * Reads the memory that some events will soon need, changes nothing, and returns any sum of what it read. On a large
     * fabric an event spends most of its time on cache misses, one after another. In a tight loop over many events the
     * processor overlaps them, and each costs a tenth as much.
     */
    protected int readAhead(int[] subjects, int[] details, int count) {
        return 0;
    }

    final void expect(long entry) {
        subjects[expected] = Entries.subject(entry);
        details[expected++] = Entries.detail(entry);
    }

    final int readAheadExpected() {
        int count = expected;
        expected = 0;
        return count == 0 ? 0 : readAhead(subjects, details, count);
    }
}
