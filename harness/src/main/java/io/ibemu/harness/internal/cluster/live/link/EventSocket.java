package io.ibemu.harness.internal.cluster.live.link;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * The unread events of a completion channel, a context or a CM channel. The socket holds one token for as long as there are
 * any, so the program's {@code poll} tells the truth even after some have been withdrawn.
 */
public final class EventSocket implements Resource {
    /** An event until it is read. */
    public interface Event {
        /** What it is about, and is withdrawn with. */
        Object subject();

        /** The program takes it. */
        void deliver(Struct into);
    }

    public final int handle;

    private final Line line;
    private final Runnable takeTokenBack;
    private final ArrayDeque<Event> events = new ArrayDeque<>(0);
    private Runnable onClose = () -> {};
    private boolean closed;

    /** The action has the library take the token back, with the answer to its present call. */
    public EventSocket(int handle, Line line, Runnable takeTokenBack) {
        this.handle = handle;
        this.line = line;
        this.takeTokenBack = takeTokenBack;
    }

    public void onClose(Runnable action) {
        onClose = action;
    }

    public void add(Event event) {
        if (!closed && events.add(event) && events.size() == 1) {
            line.signal();
        }
    }

    public void take(Struct into) {
        Refusal.unless(!events.isEmpty(), Refusal.Errno.ENOMSG);
        events.remove().deliver(into);
        if (events.isEmpty()) {
            takeTokenBack.run();
        }
    }

    /** Returns the unread events about something, which are then gone. */
    public List<Event> withdraw(Object subject) {
        List<Event> withdrawn = new ArrayList<>(0);
        if (events.removeIf(event -> event.subject() == subject && withdrawn.add(event))
                && events.isEmpty()
                && !closed) {
            takeTokenBack.run();
        }
        return withdrawn;
    }

    @Override
    public void destroy(Struct farewell) {
        closed = true;
        onClose.run();
        line.close();
    }
}
