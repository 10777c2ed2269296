package io.ibemu.verbs.internal.hca;

import io.ibemu.core.kapi.event.Event;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Signal;
import java.util.ArrayDeque;
import org.agrona.collections.LongArrayQueue;

/** The CQ events that are crossing PCIe, which keeps their order. */
final class PendingInterrupts extends Event {
    private final EventLoop loop;
    private final ArrayDeque<Signal> signals = new ArrayDeque<>();
    private final LongArrayQueue arrivalsPs = new LongArrayQueue();

    PendingInterrupts(EventLoop loop) {
        this.loop = loop;
    }

    void add(Signal arrived, long arrivalPs) {
        if (signals.isEmpty() && arrivalPs == loop.nowPs()) {
            arrived.raise();
            return;
        }
        signals.addLast(arrived);
        arrivalsPs.addLong(arrivalPs);
        awaitOldest();
    }

    @Override
    protected void fire() {
        arrivalsPs.pollLong();
        signals.removeFirst().raise();
        awaitOldest();
    }

    private void awaitOldest() {
        if (!isScheduled() && !signals.isEmpty()) {
            loop.schedule(this, arrivalsPs.peekLong());
        }
    }
}
