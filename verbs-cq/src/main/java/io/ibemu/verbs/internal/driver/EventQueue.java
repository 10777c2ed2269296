package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.kernel.Callers;
import io.ibemu.core.kapi.kernel.Guard;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbHost;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Events that a loop adds and a program takes, as from the file descriptor of a channel. Any thread may use it. */
public final class EventQueue<T> {
    private final IbHost host;
    private final Callers callers;
    private final Guard guard;
    private final ArrayDeque<T> events = new ArrayDeque<>(0);
    private volatile @Nullable Consumer<T> diversion;
    private volatile boolean closed;

    public EventQueue(IbHost host) {
        this.host = host;
        callers = host.machine().kernel().callers();
        guard = callers.newGuard();
    }

    /** Gives each later event to a handler, in place of queueing it. */
    void divert(Consumer<T> handler) {
        diversion = handler;
    }

    public void add(T event) {
        Consumer<T> handler = diversion;
        if (handler != null) {
            handler.accept(event);
            return;
        }
        guard.enter();
        try {
            events.add(event);
        } finally {
            guard.exit();
        }
    }

    /** Takes the oldest event, if there is one. */
    public Optional<T> poll() {
        T event = take();
        if (event == null) {
            callers.foundNothing(0);
        }
        return Optional.ofNullable(event);
    }

    /** The same, but waits for one. */
    public Optional<T> await(Duration timeout) {
        AtomicReference<@Nullable T> taken = new AtomicReference<>();
        host.await(
                () -> {
                    taken.set(take());
                    return taken.get() != null;
                },
                timeout);
        return Optional.ofNullable(taken.get());
    }

    /** Drops the unread events of an object that is gone. */
    public void removeIf(Predicate<? super T> gone) {
        guard.hold(() -> events.removeIf(gone));
    }

    /** Makes every poll and wait, present or later, throw. */
    public void close() {
        closed = true;
    }

    private @Nullable T take() {
        callers.checkRunning();
        if (closed) {
            throw new VerbsException(VerbsException.Errno.EINVAL, "the channel is closed");
        }
        guard.enter();
        try {
            return events.poll();
        } finally {
            guard.exit();
        }
    }
}
