package io.ibemu.core.kapi.event;

/** Something that happens at a set time. It can be scheduled again and again, and that allocates nothing. */
public abstract class Event {
    boolean scheduled;

    /** Runs on the event's loop, which no longer holds it: it may schedule itself again. */
    protected abstract void fire();

    public final boolean isScheduled() {
        return scheduled;
    }
}
