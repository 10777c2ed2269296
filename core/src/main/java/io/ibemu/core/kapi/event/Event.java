package io.ibemu.core.kapi.event;

import org.jspecify.annotations.Nullable;

/** Something that happens at a set time. It is its own queue node, so scheduling allocates nothing. */
public abstract class Event {
    long timePs;

    @Nullable
    Event next;

    /** Orders it among the things that are due in the same picosecond. */
    int ticket;

    boolean scheduled;

    /** Runs on the event's loop, which no longer holds it: it may schedule itself again. */
    protected abstract void fire();

    public final boolean isScheduled() {
        return scheduled;
    }

    /** When it is due, or when it last fired. */
    public final long timePs() {
        return timePs;
    }
}
