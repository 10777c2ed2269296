package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.selection.VlMap;
import org.jspecify.annotations.Nullable;

/** What an SDMA engine has carried, and for how long it held things up. */
final class EngineLoad {
    final String where;

    /** Runs while the ring has packets. */
    final Stopwatch busy;

    /** Runs while senders wait for room. */
    final Stopwatch full;

    long interrupts;
    long halts;
    long resentPackets;
    long queuedBytes;

    private final Hfi hfi;
    private final int number;

    /** Runs while packets for one destination wait behind those for another. */
    private final Stopwatch shared;

    private final Stopwatch asleep;
    private int destinationChanges;
    private int sleepers;
    private int peakDescriptors;
    private long packets;
    private long bytes;

    EngineLoad(Hfi hfi, int number) {
        this.hfi = hfi;
        this.number = number;
        where = hfi.name() + " sdma" + number;
        EventLoop loop = hfi.machine().loop();
        busy = new Stopwatch(loop);
        full = new Stopwatch(loop);
        shared = new Stopwatch(loop);
        asleep = new Stopwatch(loop);
    }

    void queued(Packet packet, @Nullable Packet before, int descriptors) {
        peakDescriptors = Math.max(peakDescriptors, descriptors);
        queuedBytes += packet.payloadBytes;
        busy.set(true);
        if (before != null && before.dlid != packet.dlid) {
            shared.set(++destinationChanges > 0);
        }
    }

    void retired(Packet packet, @Nullable Packet next, boolean sent) {
        if (sent) {
            packets++;
            bytes += packet.payloadBytes;
        }
        queuedBytes -= packet.payloadBytes;
        busy.set(next != null);
        if (next != null && next.dlid != packet.dlid) {
            shared.set(--destinationChanges > 0);
        }
    }

    void countSleeper(int change) {
        sleepers += change;
        asleep.set(sleepers > 0);
    }

    Readings readings() {
        VlMap map = hfi.engineMap();
        return new Readings(Part.SDMA_ENGINE, where)
                .of(hfi.port().node())
                .with(Metric.SDMA_PACKETS, packets)
                .with(Metric.SDMA_BYTES, bytes)
                .with(Metric.SDMA_RESENT_PACKETS, resentPackets)
                .with(Metric.SDMA_PEAK_DESCRIPTORS, peakDescriptors)
                .with(Metric.SDMA_BUSY, busy.totalPs())
                .with(Metric.SDMA_SHARED, shared.totalPs())
                .with(Metric.SDMA_RING_FULL, full.totalPs())
                .with(Metric.SDMA_ASLEEP, asleep.totalPs())
                .with(Metric.SDMA_INTERRUPTS, interrupts)
                .with(Metric.SDMA_HALTS, halts)
                .with(Metric.SDMA_IDLEST_BUSY, hfi.idlestEngineBusyPs())
                .with(Metric.SDMA_PORT_WAIT, hfi.chip.blockedPs())
                .with(Metric.SDMA_RING_SIZE, hfi.parameters().ringDescriptors)
                .with(Metric.SDMA_SELECTION, hfi.chooser().name())
                .with(Metric.SDMA_MOVED_REQUESTS, hfi.movedRequests())
                .with(Metric.SDMA_ENGINES, map.members())
                .with(Metric.SDMA_ENGINES_OF_VL, map.count(map.vlOf(number)));
    }
}
