package io.ibemu.core.kapi.event;

import java.util.ArrayDeque;

/**
 * A clock in picoseconds and the events ahead of it. They fire in order of time, and within one picosecond in the order in
 * which they were scheduled. A loop and all that runs on it belong to one thread.
 *
 * <p>The loop takes one slot of its wheel at a time, and sorts it. So it knows what comes next, and has that read ahead.
 */
public final class EventLoop {
    /** Fewer events than this in a slot are a small cluster's, whose memory is in the cache anyway. */
    private static final int WORTH_READING_AHEAD = 16;

    final ArrayDeque<Timer.Alarm> spareAlarms = new ArrayDeque<>();

    private final TimingWheel wheel = new TimingWheel();
    private final SlotSorter sorter = new SlotSorter();
    private final Latecomers latecomers = new Latecomers();
    private final Trace trace = new Trace(this);
    private final EventHandler[] handlers = new EventHandler[Entries.KINDS];
    private int kinds;
    private long nowPs;
    private boolean interrupted;

    // Places in the current slot: next <= readAheadEnd <= sortedEnd. Latecomers follow.
    private Slot slot = wheel.current();
    private int next;
    private int readAheadEnd;
    private int sortedEnd;

    /** Keeps the compiler from dropping what is read ahead. */
    @SuppressWarnings("unused")
    private int readAheadSum;

    public EventLoop() {
        handlers[Entries.OBJECT] = new ObjectHandler();
    }

    public long nowPs() {
        return nowPs;
    }

    public Trace trace() {
        return trace;
    }

    public void schedule(Event event, long atPs) {
        if (event.scheduled || atPs < nowPs) {
            throw event.scheduled ? new IllegalStateException(event + " is already scheduled") : inThePast(atPs);
        }
        event.scheduled = true;
        if (wheel.add(atPs, 0, event)) {
            noteLatecomer();
        }
    }

    /** Runs an action once, later. This allocates: hot paths keep an {@link Event} or a {@link Timer}. */
    public void after(long delayPs, Runnable action) {
        schedule(
                new Event() {
                    @Override
                    protected void fire() {
                        action.run();
                    }
                },
                nowPs + delayPs);
    }

    /** Fires the next event and returns true, unless none is due by the limit. Then the clock may move towards the limit. */
    public boolean step(long limitPs) {
        if (next == readAheadEnd && !prepare(limitPs)) {
            return false;
        }
        boolean late = next == sortedEnd || latecomers.firstOffsetPs() < Entries.offsetPs(slot.entries[next]);
        long timePs = wheel.startPs() + (late ? latecomers.firstOffsetPs() : Entries.offsetPs(slot.entries[next]));
        if (timePs > limitPs) {
            return false;
        }
        nowPs = timePs;
        long entry = slot.entries[late ? latecomers.removeFirst() : next++];
        handlers[Entries.kind(entry)].fire(Entries.subject(entry), Entries.detail(entry));
        return true;
    }

    /**
     * Fires the events that are due by the limit, up to a budget or until one calls {@link #interrupt()}.
     *
     * @return the number fired
     */
    public int run(long limitPs, int budget) {
        interrupted = false;
        int fired = 0;
        while (fired < budget && !interrupted && step(limitPs)) {
            fired++;
        }
        return fired;
    }

    /** Makes {@link #run} return after the current event. */
    public void interrupt() {
        interrupted = true;
    }

    /** Moves the clock on over a stretch in which no event is due. */
    public void skipTo(long timePs) {
        nowPs = Math.max(nowPs, timePs);
    }

    public boolean isIdle() {
        return isSlotSpent() && wheel.isEmpty();
    }

    /** Returns a new handler's kind. */
    int register(EventHandler handler) {
        if (kinds == handlers.length) {
            throw new IllegalStateException("a loop has room for " + kinds + " event handlers, enough for one wire");
        }
        handlers[kinds] = handler;
        return kinds++;
    }

    void schedule(long atPs, long entry) {
        if (atPs < nowPs) {
            throw inThePast(atPs);
        }
        if (wheel.add(atPs, entry, null)) {
            noteLatecomer();
        }
    }

    private void noteLatecomer() {
        latecomers.add(Entries.offsetPs(slot.entries[slot.size - 1]), slot.size - 1);
    }

    private boolean isSlotSpent() {
        return next == sortedEnd && latecomers.isEmpty();
    }

    /** Readies the next batch of entries, from the next slot if need be. Returns false if that starts after the limit. */
    private boolean prepare(long limitPs) {
        if (isSlotSpent()) {
            if (!wheel.turn(limitPs)) {
                return false;
            }
            skipTo(wheel.startPs());
            slot = wheel.current();
            next = 0;
            sortedEnd = slot.size;
            sorter.sort(slot.entries, sortedEnd);
        }
        readAheadEnd = Math.min(sortedEnd, next + EventHandler.BATCH);
        if (readAheadEnd - next >= WORTH_READING_AHEAD) {
            readAhead();
        }
        return true;
    }

    private void readAhead() {
        long[] entries = slot.entries;
        for (int i = next; i < readAheadEnd; i++) {
            handlers[Entries.kind(entries[i])].expect(entries[i]);
        }
        for (int kind = 0; kind < kinds; kind++) {
            readAheadSum += handlers[kind].readAheadExpected();
        }
    }

    private IllegalStateException inThePast(long atPs) {
        return new IllegalStateException("an event is due at " + atPs + " ps, before the present, " + nowPs + " ps");
    }

    private final class ObjectHandler extends EventHandler {
        ObjectHandler() {
            super(EventLoop.this);
        }

        @Override
        protected void fire(int place, int unused) {
            Event event = slot.objects[place];
            event.scheduled = false;
            event.fire();
        }

        @Override
        protected int readAhead(int[] places, int[] unused, int count) {
            int sum = 0;
            for (int i = 0; i < count; i++) {
                sum += slot.objects[places[i]].scheduled ? 1 : 0;
            }
            for (int i = 0; i < count; i++) {
                sum += slot.objects[places[i]].readAhead();
            }
            return sum;
        }
    }
}
