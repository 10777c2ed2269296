package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.chip.Ingress;
import io.ibemu.hfi1.internal.queue.Overflow;
import io.ibemu.hfi1.internal.queue.PacketRing;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue of received packets, as the kernel or a process reads it. */
public final class ReceiveContext implements Instrumented {
    public final TidCounters tids = new TidCounters();

    Runnable onArrival;

    private final String where;
    private final PacketRing ring;
    private final Overflow<Packet> overflow;
    private final Signal refill;
    private final @Nullable Track track;
    private long packets;

    ReceiveContext(Hfi hfi, String name, Runnable onArrival, BiFunction<PacketRing, Signal, Ingress> open) {
        where = hfi.name() + " " + name;
        Kernel kernel = hfi.machine().kernel();
        this.onArrival = onArrival;
        // A packet takes one block, and more if its payload is real.
        ring = new PacketRing(kernel.ringMemory(), hfi.parameters().receiveHeaders);
        Signal arrival = kernel.signal(kernel.hostLoop(), this::arrived);
        overflow = kernel.query(
                kernel.deviceLoop(), () -> open.apply(ring, arrival).overflow());
        refill = kernel.signal(kernel.deviceLoop(), overflow::refill);
        hfi.machine().register(this);
        track = hfi.machine().track(() -> where);
    }

    public boolean isEmpty() {
        return ring.head() == ring.tail();
    }

    /** Takes the oldest packet, which must exist. */
    public void take(Packet into) {
        ring.releaseTo(ring.read(ring.head(), into));
        packets++;
        if (overflow.needsRefill()) {
            refill.raise();
        }
        showQueue();
    }

    @Override
    public void counters(Consumer<Readings> out) {
        out.accept(new Readings(Part.RECEIVE_CONTEXT, where)
                .with(Metric.RCV_PACKETS, packets)
                .with(Metric.RCV_QUEUE_FULL, overflow.count())
                .with(Metric.TID_RECEIVES, tids.receives)
                .with(Metric.TID_ENTRIES_REGISTERED, tids.registered)
                .with(Metric.TID_ENTRIES_EVICTED, tids.evicted));
    }

    private void arrived() {
        showQueue();
        onArrival.run();
    }

    private void showQueue() {
        if (track != null) {
            track.counter("entries", ring.tail() - ring.head());
            if (overflow.isFull()) {
                track.begin("queue full");
            } else {
                track.end();
            }
        }
    }
}
