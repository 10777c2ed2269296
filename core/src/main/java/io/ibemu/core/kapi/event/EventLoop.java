package io.ibemu.core.kapi.event;

import java.util.ArrayDeque;

/** A clock in picoseconds and the events ahead of it. A loop and all that runs on it belong to one thread. */
public final class EventLoop {
    private final TimingWheel wheel = new TimingWheel();
    private final Trace trace = new Trace(this);
    final ArrayDeque<Timer.Alarm> spareAlarms = new ArrayDeque<>();
    private DelayLine<?> firstLine = new Empty(this);
    private DelayLine<?> secondLine = firstLine;
    private long nowPs;
    private int tickets;
    private boolean interrupted;

    public long nowPs() {
        return nowPs;
    }

    public Trace trace() {
        return trace;
    }

    /** Lets two delay lines fire beside the events. A loop has no more, so that finding what is next needs no search. */
    public void attach(DelayLine<?> first, DelayLine<?> second) {
        if (firstLine != secondLine) {
            throw new IllegalStateException("this loop has its delay lines already");
        }
        firstLine = first;
        secondLine = second;
    }

    public void schedule(Event event, long atPs) {
        if (event.scheduled || atPs < nowPs) {
            throw misscheduled(event, atPs);
        }
        event.scheduled = true;
        event.timePs = atPs;
        event.ticket = nextTicket();
        wheel.add(event);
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
        long linesDuePs = Math.min(firstLine.duePs, secondLine.duePs);
        Event event = wheel.peek(Math.min(limitPs, linesDuePs));
        if (event != null && (event.timePs < linesDuePs || winsTie(event))) {
            wheel.remove(event);
            nowPs = event.timePs;
            event.scheduled = false;
            event.fire();
            return true;
        }
        if (linesDuePs > limitPs || linesDuePs == DelayLine.NEVER) {
            skipTo(wheel.cursorPs());
            return false;
        }
        nowPs = linesDuePs;
        if (firstLine.precedes(secondLine.duePs, secondLine.ticket())) {
            fire(firstLine);
        } else {
            fire(secondLine);
        }
        return true;
    }

    private boolean winsTie(Event event) {
        return !firstLine.precedes(event.timePs, event.ticket) && !secondLine.precedes(event.timePs, event.ticket);
    }

    private static <T> void fire(DelayLine<T> line) {
        int slot = line.advance();
        line.arrive(line.item(slot), line.number(slot));
    }

    /** Tickets order what is due in one picosecond. They wrap round, so only their differences count. */
    int nextTicket() {
        return tickets++;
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
        return wheel.isEmpty() && Math.min(firstLine.duePs, secondLine.duePs) == DelayLine.NEVER;
    }

    private static final class Empty extends DelayLine<Object> {
        Empty(EventLoop loop) {
            super(loop);
        }

        @Override
        protected void arrive(Object item, int number) {}

        @Override
        protected int prefetch(int firstSlot) {
            return 0;
        }
    }

    private IllegalStateException misscheduled(Event event, long atPs) {
        return new IllegalStateException(event
                + (event.scheduled
                        ? " is already scheduled"
                        : " is due at " + atPs + " ps, before the present, " + nowPs + " ps"));
    }
}
