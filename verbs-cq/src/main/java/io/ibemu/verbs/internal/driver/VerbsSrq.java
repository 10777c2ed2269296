package io.ibemu.verbs.internal.driver;

import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.internal.queue.WorkQueue;
import io.ibemu.verbs.internal.transport.ReceiveLimit;
import io.ibemu.verbs.kapi.device.IbSrq;
import org.jspecify.annotations.Nullable;

/** A shared receive queue. */
public final class VerbsSrq implements IbSrq {
    final VerbsPd pd;
    final PostingSide receives;
    final ReceiveLimit lowWater;
    final Users users = new Users("shared receive queue");
    private final VerbsDevice device;

    VerbsSrq(VerbsPd pd, WorkQueue.Shape shape) {
        this.pd = pd;
        device = pd.device;
        receives = new PostingSide(device, shape);
        receives.showAs("srq", device.nextSrqNumber(), "receive queue");
        lowWater = new ReceiveLimit(
                () -> device.events.add(new AsyncEvent(AsyncEvent.Type.SRQ_LIMIT_REACHED, null, null, this)));
    }

    @Override
    public void showOn(@Nullable Track track) {
        receives.queue.showOn(track);
    }

    @Override
    public int posted() {
        return receives.queue.size();
    }

    @Override
    public int room() {
        return receives.queue.room();
    }

    @Override
    public boolean postReceive(ReceiveRequest request) {
        device.callers.checkRunning();
        receives.guard.enter();
        try {
            users.checkOpen();
            return receives.post(request, 0);
        } finally {
            receives.guard.exit();
        }
    }

    @Override
    public void setLimit(int limit) {
        Checks.range("the limit", limit, 0, receives.queue.shape.depth());
        device.command(() -> {
            users.checkOpen();
            lowWater.set(limit);
        });
    }

    @Override
    public int limit() {
        device.callers.looks();
        users.checkOpen();
        return lowWater.get();
    }

    @Override
    public void close() {
        device.free(() -> receives.guard.hold(() -> {
            if (users.close()) {
                receives.queue.dispose();
                device.events.removeIf(event -> event.srq() == this);
                pd.forget(this);
            }
        }));
    }
}
