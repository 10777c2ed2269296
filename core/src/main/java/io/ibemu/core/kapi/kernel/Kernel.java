package io.ibemu.core.kapi.kernel;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.ring.RingMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Where drivers and devices run. Hosts live on one event loop, and devices and the wire on another; the two share only
 * rings and signals. The virtual kernel makes them one loop in virtual time, and the live kernel gives each a thread.
 */
public interface Kernel extends AutoCloseable {
    /** The condition of a plain sleep. */
    BooleanSupplier NEVER = () -> false;

    EventLoop hostLoop();

    EventLoop deviceLoop();

    RingMemory ringMemory();

    /** Whether the loops are threads on the real clock. Payloads are then real bytes, since a program may read them. */
    boolean isLive();

    /** A doorbell or an interrupt line, whose action runs on the given loop. */
    Signal signal(EventLoop target, Runnable action);

    /** Runs an action on a loop soon, in order of submission. Any thread may call this. */
    void submit(EventLoop target, Runnable action);

    /**
     * Runs an action on a loop, and returns when it is done: a firmware command, such as one that creates a QP. It
     * takes no virtual time. Devices never issue commands, so a caller cannot be kept waiting for long.
     */
    void command(EventLoop target, Runnable action);

    /** The time, as any thread may read it. */
    long nowPs();

    /**
     * Blocks until a condition holds. Only the public API may block, and never from within a loop.
     *
     * @return false if the time ran out first
     */
    boolean await(BooleanSupplier condition, long timeoutPs);

    @Override
    void close();

    default Callers callers() {
        return Callers.HOST_LOOP;
    }

    default Tracer tracer() {
        return Tracer.NONE;
    }

    /** A {@link #command} with an answer. */
    default <T> T query(EventLoop target, Supplier<T> question) {
        List<T> answer = new ArrayList<>(1);
        command(target, () -> answer.add(question.get()));
        return answer.get(0);
    }
}
