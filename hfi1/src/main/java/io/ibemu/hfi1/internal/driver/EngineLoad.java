package io.ibemu.hfi1.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Limit;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.selection.ByContext;
import io.ibemu.hfi1.internal.selection.VlMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an SDMA engine has carried, and whether it held anything up. */
final class EngineLoad {
    final String where;

    /** Runs while the ring has packets. */
    final Stopwatch busy;

    /** Runs while senders wait for room. */
    final Stopwatch full;

    long interrupts;
    long halts;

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
        busy.set(next != null);
        if (next != null && next.dlid != packet.dlid) {
            shared.set(--destinationChanges > 0);
        }
    }

    void countSleeper(int change) {
        sleepers += change;
        asleep.set(sleepers > 0);
    }

    void counters(long heldPs, Instrumented.Readings out) {
        out.add(where, "sdma_packets", packets);
        out.add(where, "sdma_bytes", bytes);
        out.add(where, "sdma_peak_descriptors", peakDescriptors);
        out.add(where, "sdma_busy_ns", busy.totalNs());
        out.add(where, "sdma_shared_ns", shared.totalNs());
        out.add(where, "sdma_ring_full_ns", full.totalNs());
        out.add(where, "sdma_vl_wait_ns", heldPs / Time.NANOSECOND);
        out.add(where, "sdma_interrupts", interrupts);
        out.add(where, "sdma_halts", halts);
    }

    /**
     * A busy engine is no limit in itself, since it mostly waits for the bus or the link. It is one if it passes a blocked
     * destination's wait on to others, or keeps processes asleep.
     */
    void limits(long elapsedPs, Consumer<Limit> out) {
        if (Limit.isNotable(shared.totalPs(), elapsedPs)
                && Limit.isNotable(hfi.chip.blockedPs(), elapsedPs)
                && hfi.hasEngineBusyLessThan(busy.totalPs() / 2)) {
            out.accept(limit(
                    shared,
                    elapsedPs,
                    "packets for one destination waited behind another's in this engine "
                            + Limit.percent(shared.totalPs(), elapsedPs)
                            + " of the time, while the port waited for credits "
                            + Limit.percent(hfi.chip.blockedPs(), elapsedPs)
                            + " of it and other engines had little to do; "
                            + spreadingAdvice()));
        } else if (Limit.isNotable(asleep.totalPs(), elapsedPs)) {
            out.accept(limit(
                    asleep,
                    elapsedPs,
                    "processes slept on this engine's full ring " + Limit.percent(asleep.totalPs(), elapsedPs)
                            + " of the time; raise hfi1 sdma_descq_cnt from "
                            + hfi.parameters().ringDescriptors() + " so that they can do other work"));
        }
    }

    private String spreadingAdvice() {
        if (hfi.chooser().name().equals(ByContext.NAME)) {
            return "choose engines by destination, with hosts.sdma.selection = \"dlid\"";
        }
        VlMap map = hfi.engineMap();
        return map.mappedVls() > 1
                ? "its VL has " + map.count(map.vlOf(number)) + " of the " + map.members()
                        + " engines, so lower hfi1 num_vls to the VLs in use"
                : "its destinations collide, so renumber their LIDs or try another hosts.sdma.selection";
    }

    private Limit limit(Stopwatch part, long elapsedPs, String message) {
        return new Limit("sdma-engine", where, Limit.share(part.totalPs(), elapsedPs), message);
    }
}
