package io.ibemu.hfi1.internal.chip;

import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Signal;

/** An interrupt line. What is raised while an interrupt is on its way goes with that one. */
final class Line extends Event {
    private final EventLoop loop;
    private final long latencyPs;
    private final Signal host;

    Line(EventLoop loop, long latencyPs, Signal host) {
        this.loop = loop;
        this.latencyPs = latencyPs;
        this.host = host;
    }

    void raise() {
        if (latencyPs == 0) {
            host.raise();
        } else if (!isScheduled()) {
            loop.schedule(this, loop.nowPs() + latencyPs);
        }
    }

    @Override
    protected void fire() {
        host.raise();
    }
}
