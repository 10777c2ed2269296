package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.EventSocket;
import io.ibemu.harness.internal.cluster.live.link.Refusal;
import io.ibemu.harness.internal.cluster.live.link.Struct;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.kapi.device.IbCq;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An {@code ibv_cq}. The device's completions move on to the shared ring, once their data is in the program's memory. */
final class UserCq extends Member implements EventSocket.Event {
    final IbCq cq;

    private final Path folder;
    private final int handle;
    private final long address;
    private final @Nullable EventSocket channel;
    private final AsyncEvents asyncEvents;
    private final Completion completion = new Completion();
    private SharedCq ring;
    private int eventsDelivered;
    private boolean overrun;
    private boolean closed;

    /** @param arrivals is told when it has something to {@link #publish} */
    UserCq(
            UserContext context,
            Path folder,
            int handle,
            long address,
            int entries,
            @Nullable EventSocket channel,
            Consumer<UserCq> arrivals) {
        super(context);
        this.folder = folder;
        this.handle = handle;
        this.address = address;
        this.channel = channel;
        ring = new SharedCq(folder, handle, capacityFor(entries));
        cq = context.port.device.createCompletionQueue(deviceCapacity());
        asyncEvents = context.eventsOf(cq, address);
        cq.onArrival(() -> arrivals.accept(this));
        cq.arm(false);
    }

    /** Writes a {@code struct made_cq}. */
    void describe(Struct into) {
        into.u32(handle).u32(ring.capacity);
    }

    void resize(int entries) {
        int capacity = capacityFor(entries);
        Refusal.unlessValid(capacity >= ring.size() + cq.size());
        SharedCq old = ring;
        ring = new SharedCq(folder, handle, capacity);
        ring.takeOver(old);
        old.close();
        cq.resize(deviceCapacity());
    }

    /** As the device's own, it loses the completion that finds it full and all later ones, and fails their QPs. */
    void publish() {
        if (closed) {
            return;
        }
        boolean added = false;
        ring.skipPolled();
        while (cq.size() > 0 && cq.poll(completion)) {
            UserQp qp = Objects.requireNonNull(context.port.qps.get(completion.qpNumber));
            int slots = qp.release(completion);
            if (hasRoom()) {
                ring.add(completion, qp.slotCounter(completion), slots);
                added = true;
            } else {
                qp.loseCompletion();
            }
        }
        cq.arm(false);
        if (added) {
            ring.publish();
            raiseEventIfDue();
        }
    }

    /** The program has armed it with entries unread. */
    void announce() {
        ring.skipPolled();
        raiseEventIfDue();
    }

    /** See {@link SharedCq#purge}. */
    int purge(int qpNumber) {
        return ring.purge(qpNumber);
    }

    @Override
    public Object subject() {
        return this;
    }

    @Override
    public void deliver(Struct into) {
        eventsDelivered++;
        into.u64(address);
    }

    @Override
    public void destroy(Struct farewell) {
        cq.close();
        closed = true;
        ring.close();
        context.port.forget(cq);
        if (channel != null) {
            channel.withdraw(this);
        }
        farewell.u32(asyncEvents.end()).u32(eventsDelivered);
    }

    private void raiseEventIfDue() {
        if (ring.takeEvent() && channel != null) {
            channel.add(this);
        }
    }

    private boolean hasRoom() {
        if (!overrun && ring.size() == ring.capacity) {
            overrun = true;
            if (!cq.hasOverrun()) {
                asyncEvents.raise(AsyncEvent.Type.CQ_ERROR);
            }
        }
        return !overrun;
    }

    private int capacityFor(int entries) {
        Refusal.unlessValid(
                entries >= 1 && entries <= context.port.device.limits().maxCqEntries());
        return SharedCq.capacityFor(entries);
    }

    private int deviceCapacity() {
        return Math.min(ring.capacity, context.port.device.limits().maxCqEntries());
    }
}
