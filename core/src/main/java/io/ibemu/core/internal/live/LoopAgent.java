package io.ibemu.core.internal.live;

import io.ibemu.core.kapi.event.EventLoop;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.AgentTerminationException;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;

/**
 * Keeps one event loop up with the {@link LiveClock}, and runs what other threads post to it. An overloaded loop holds the
 * clock back and keeps its events in order, so a slow machine delays packets and their time-outs alike.
 */
final class LoopAgent implements Agent {
    private static final int EVENT_BUDGET = 1024;
    private static final int MAIL_BUDGET = 256;
    private static final int MAIL_CHUNK = 4096;

    private final String name;
    private final LongSupplier clockPs;
    private final Consumer<Throwable> onFailure;
    private final EventLoop loop = new EventLoop();
    private final MpscUnboundedAtomicArrayQueue<Runnable> mail = new MpscUnboundedAtomicArrayQueue<>(MAIL_CHUNK);
    private final AgentRunner runner;
    private volatile long reachedPs;

    LoopAgent(String name, LongSupplier clockPs, Consumer<Throwable> onFailure) {
        this.name = name;
        this.clockPs = clockPs;
        this.onFailure = onFailure;
        runner = new AgentRunner(idleStrategy(), onFailure::accept, null, this);
        loop.trace().mute();
    }

    /** Spins, then yields, then sleeps for up to 100 us. */
    static IdleStrategy idleStrategy() {
        return new BackoffIdleStrategy(200, 20, 1_000, 100_000);
    }

    EventLoop loop() {
        return loop;
    }

    /** The loop's time as other threads may read it, which lags a little. */
    long reachedPs() {
        return reachedPs;
    }

    void start() {
        AgentRunner.startOnThread(runner, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
    }

    void stop() {
        runner.close();
    }

    boolean isCurrentThread() {
        return Thread.currentThread() == runner.thread();
    }

    void post(Runnable action) {
        mail.add(action);
    }

    @Override
    public int doWork() {
        try {
            return catchUp() + readMail();
        } catch (RuntimeException e) {
            // A broken invariant: stop, rather than go on with a plausible wrong run.
            onFailure.accept(e);
            throw new AgentTerminationException(e);
        }
    }

    @Override
    public String roleName() {
        return name;
    }

    private int catchUp() {
        long nowPs = clockPs.getAsLong();
        int fired = 0;
        while (fired < EVENT_BUDGET && loop.step(nowPs)) {
            fired++;
        }
        if (fired < EVENT_BUDGET) {
            loop.skipTo(nowPs);
        }
        if (loop.nowPs() - reachedPs > LiveClock.MAX_LEAD_PS / 4) {
            reachedPs = loop.nowPs();
        }
        return fired;
    }

    private int readMail() {
        int read = 0;
        for (Runnable action; read < MAIL_BUDGET && (action = mail.relaxedPoll()) != null; read++) {
            action.run();
        }
        return read;
    }
}
