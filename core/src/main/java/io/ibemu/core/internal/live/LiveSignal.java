package io.ibemu.core.internal.live;

import io.ibemu.core.kapi.kernel.Signal;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * A signal between threads. Both sides swap the flag, so that either the action sees what was written before a raise,
 * or that raise posts it again.
 */
final class LiveSignal implements Signal, Runnable {
    private final AtomicBoolean pending = new AtomicBoolean();
    private final Consumer<Runnable> mailbox;
    private final Runnable action;

    LiveSignal(Consumer<Runnable> mailbox, Runnable action) {
        this.mailbox = mailbox;
        this.action = action;
    }

    @Override
    public void raise() {
        if (!pending.getAndSet(true)) {
            mailbox.accept(this);
        }
    }

    @Override
    public void run() {
        if (pending.getAndSet(false)) {
            action.run();
        }
    }
}
