package io.ibemu.core.internal.virtual;

import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.kernel.Tracer;
import io.ibemu.core.kapi.ring.RingMemory;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One thread and virtual time: the same inputs give the same run on any machine. */
public final class VirtualKernel implements Kernel {
    private final EventLoop loop;
    private final Tracer tracer;
    private final RingMemory ringMemory = new Slabs();

    public VirtualKernel(EventLoop loop, Tracer tracer) {
        this.loop = loop;
        this.tracer = tracer;
    }

    @Override
    public Tracer tracer() {
        return tracer;
    }

    @Override
    public EventLoop hostLoop() {
        return loop;
    }

    @Override
    public EventLoop deviceLoop() {
        return loop;
    }

    @Override
    public RingMemory ringMemory() {
        return ringMemory;
    }

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public Signal signal(EventLoop target, Runnable action) {
        return new Line(loop, action);
    }

    @Override
    public void submit(EventLoop target, Runnable action) {
        loop.after(0, action);
    }

    @Override
    public void command(EventLoop target, Runnable action) {
        action.run();
    }

    @Override
    public <T> T query(EventLoop target, Supplier<T> question) {
        return question.get();
    }

    @Override
    public long nowPs() {
        return loop.nowPs();
    }

    @Override
    public boolean await(BooleanSupplier condition, long timeoutPs) {
        long limitPs = loop.nowPs() + timeoutPs;
        while (!condition.getAsBoolean()) {
            if (!loop.step(limitPs)) {
                loop.skipTo(limitPs);
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {}

    private static final class Line extends Event implements Signal {
        private final EventLoop loop;
        private final Runnable action;

        Line(EventLoop loop, Runnable action) {
            this.loop = loop;
            this.action = action;
        }

        @Override
        public void raise() {
            if (!isScheduled()) {
                loop.schedule(this, loop.nowPs());
            }
        }

        @Override
        protected void fire() {
            action.run();
        }
    }
}
