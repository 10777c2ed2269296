package io.ibemu.harness.internal.results.capture;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** Puts what several taps see in order of time. A tap is shown a packet up to a tick before it leaves. */
final class TimeOrder {
    private final Consumer<Sighting> out;
    private final PacketPool packets = new PacketPool();
    private final PriorityQueue<Sighting> held = new PriorityQueue<>();
    private final ArrayDeque<Sighting> spare = new ArrayDeque<>();
    private long seen;

    /** A copy of a packet, and where and when it left. */
    static final class Sighting implements Comparable<Sighting> {
        final Packet packet;
        PcapWriter.Tap tap;
        long timePs;
        int vl;
        private long serial;

        private Sighting(Packet packet, PcapWriter.Tap tap) {
            this.packet = packet;
            this.tap = tap;
        }

        @Override
        public int compareTo(Sighting other) {
            return timePs != other.timePs ? Long.compare(timePs, other.timePs) : Long.compare(serial, other.serial);
        }
    }

    /** @param out is only lent each sighting */
    TimeOrder(Consumer<Sighting> out) {
        this.out = out;
    }

    void add(long timePs, PcapWriter.Tap tap, Packet packet, int vl) {
        Sighting sighting = spare.isEmpty() ? new Sighting(packets.take(), tap) : spare.removeLast();
        sighting.packet.copyFrom(packet);
        sighting.tap = tap;
        sighting.timePs = timePs;
        sighting.vl = vl;
        sighting.serial = seen++;
        held.add(sighting);
    }

    /** Passes on what left by a time. Nothing earlier may be added afterwards. */
    void release(long untilPs) {
        while (!held.isEmpty() && held.element().timePs <= untilPs) {
            Sighting first = held.remove();
            out.accept(first);
            spare.addLast(first);
        }
    }
}
