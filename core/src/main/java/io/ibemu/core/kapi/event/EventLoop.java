package io.ibemu.core.kapi.event;

import java.util.ArrayDeque;
import java.util.List;

/**
 * A clock in picoseconds and the events ahead of it. They fire in order of time, and within one picosecond in the order in
 * which they were scheduled. A loop and all that runs on it belong to one thread.
 *
 * <p>The loop takes one tick of its wheel at a time. It runs the tick's {@linkplain BatchHandler batches}, and sorts its other
 * events. So it knows what comes next, and has that read ahead.
 */
public final class EventLoop {
    /** Fewer events than this at once are a small cluster's, whose memory is in the cache anyway. */
    public static final int WORTH_READING_AHEAD = 4;

    final ArrayDeque<Timer.Alarm> spareAlarms = new ArrayDeque<>();

    private final TimingWheel wheel = new TimingWheel();
    private final TickSorter sorter = new TickSorter();
    private final Latecomers latecomers = new Latecomers();
    private final Trace trace = new Trace(this);
    private final EventHandler[] handlers = new EventHandler[Entries.KINDS];
    private int batchKinds;
    private int timedKindsEnd = Entries.OBJECT + 1;
    private long nowPs;
    private long tickEndPs = Tick.LENGTH_PS;
    private boolean interrupted;

    // Places among the current tick's timed events: next <= readAheadEnd <= sortedEnd. Latecomers follow.
    private Tick tick = wheel.current();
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

    /** When the tick that holds the present ends. */
    public long tickEndPs() {
        return tickEndPs;
    }

    public Trace trace() {
        return trace;
    }

    /**
     * Takes the handlers of a wire. A loop has room for one wire.
     *
     * @param inBatches up to three, in the order in which a tick's batches are to run
     * @param timed up to four
     */
    public void attach(List<BatchHandler> inBatches, List<EventHandler> timed) {
        if (batchKinds + inBatches.size() > Entries.BATCH_KINDS || timedKindsEnd + timed.size() > Entries.KINDS) {
            throw new IllegalStateException("this loop has no room for more event handlers");
        }
        for (BatchHandler handler : inBatches) {
            handler.kind = batchKinds++;
            handlers[handler.kind] = handler;
        }
        for (EventHandler handler : timed) {
            handler.kind = timedKindsEnd++;
            handlers[handler.kind] = handler;
        }
    }

    public void schedule(Event event, long atPs) {
        if (event.scheduled || atPs < nowPs) {
            throw event.scheduled ? new IllegalStateException(event + " is already scheduled") : inThePast(atPs);
        }
        event.scheduled = true;
        if (atPs - wheel.startPs() < Tick.LENGTH_PS) {
            addLatecomer(atPs, tick.entryFor(event));
        } else {
            wheel.add(atPs, 0, event);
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

    /**
     * Fires the next event, or the batches of the next tick, and returns true, unless nothing is due by the limit. Then the
     * clock may move towards the limit.
     */
    public boolean step(long limitPs) {
        if (isTickSpent()) {
            if (!wheel.turn(limitPs)) {
                return false;
            }
            if (beginTick()) {
                return true;
            }
        }
        if (next == readAheadEnd) {
            readAhead();
        }
        long[] entries = tick.timed.entries;
        boolean late = next == sortedEnd || latecomers.firstOffsetPs() < Entries.offsetPs(entries[next]);
        long timePs = wheel.startPs() + (late ? latecomers.firstOffsetPs() : Entries.offsetPs(entries[next]));
        if (timePs > limitPs) {
            return false;
        }
        nowPs = timePs;
        long entry = entries[late ? latecomers.removeFirst() : next++];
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
        tickEndPs = (Tick.numberOf(nowPs) + 1) * Tick.LENGTH_PS;
    }

    /** No event is due before this time. {@link Long#MAX_VALUE} if there is none. */
    public long quietUntilPs() {
        return isTickSpent() ? wheel.nextStartPs() : nowPs;
    }

    public boolean isIdle() {
        return isTickSpent() && wheel.isEmpty();
    }

    /** Returns the batch that other events of the same kind and tick can join, or else one that is closed. */
    Batch schedule(long atPs, long entry) {
        if (atPs < nowPs) {
            throw inThePast(atPs);
        }
        if (atPs - wheel.startPs() < Tick.LENGTH_PS) {
            addLatecomer(atPs, entry);
            return tick.timed;
        }
        return wheel.add(atPs, entry, null);
    }

    /** Most latecomers are due after all that is left of the tick, and simply lengthen its sorted events. */
    private void addLatecomer(long atPs, long entry) {
        int offsetPs = (int) (atPs - wheel.startPs());
        int place = tick.timed.size;
        tick.timed.add(Entries.dueAt(atPs, entry));
        if (place == sortedEnd && (next == place || tick.timed.offsetPs(place - 1) <= offsetPs)) {
            sortedEnd++;
            readAheadEnd += readAheadEnd == place ? 1 : 0;
        } else {
            latecomers.add(offsetPs, place);
        }
    }

    private boolean isTickSpent() {
        return next == sortedEnd && latecomers.isEmpty();
    }

    /** Returns whether the tick had batches. */
    private boolean beginTick() {
        skipTo(wheel.startPs());
        tick = wheel.current();
        next = 0;
        sortedEnd = tick.timed.size;
        readAheadEnd = sortedEnd < WORTH_READING_AHEAD ? sortedEnd : 0;
        if (sortedEnd > 1) {
            sorter.sort(tick.timed.entries, sortedEnd);
        }
        for (int kinds = tick.batchKinds; kinds != 0; kinds &= kinds - 1) {
            int kind = Integer.numberOfTrailingZeros(kinds);
            ((BatchHandler) handlers[kind]).fire(tick.batches[kind], wheel.startPs());
            tick.batches[kind].size = 0;
        }
        return tick.batchKinds != 0;
    }

    private void readAhead() {
        readAheadEnd = Math.min(sortedEnd, next + EventHandler.MOST_READ_AHEAD);
        if (readAheadEnd - next >= WORTH_READING_AHEAD) {
            long[] entries = tick.timed.entries;
            for (int i = next; i < readAheadEnd; i++) {
                handlers[Entries.kind(entries[i])].expect(entries[i]);
            }
            // Events of a batch's kind are among them if they came after their tick began.
            for (int kind = 0; kind < timedKindsEnd; kind++) {
                readAheadSum += handlers[kind] == null ? 0 : handlers[kind].readAheadExpected();
            }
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
            Event event = tick.objects[place];
            event.scheduled = false;
            event.fire();
        }

        @Override
        protected int readAhead(int[] places, int[] unused, int count) {
            int sum = 0;
            for (int i = 0; i < count; i++) {
                sum += tick.objects[places[i]].scheduled ? 1 : 0;
            }
            return sum;
        }
    }
}
