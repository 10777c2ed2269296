package io.ibemu.hfi1.internal.chip;

import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.Stage;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.queue.Overflow;
import io.ibemu.hfi1.internal.queue.PacketRing;

/** The chip's side of a receive context: it writes packets to a queue in host memory, and keeps those that do not fit. */
public final class Ingress implements Stage {
    private final Chip chip;
    private final PacketRing ring;
    private final boolean holdsLink;
    private final Line arrival;
    private final Overflow<Packet> overflow = new Overflow<>(this::write);

    Ingress(Chip chip, PacketRing ring, boolean holdsLink, long signalLatencyPs, Signal arrival) {
        this.chip = chip;
        this.ring = ring;
        this.holdsLink = holdsLink;
        this.arrival = new Line(chip.loop, signalLatencyPs, arrival);
    }

    public Overflow<Packet> overflow() {
        return overflow;
    }

    /** The packet has reached memory. */
    @Override
    public void accept(Packet packet) {
        overflow.offer(packet);
    }

    void store(Packet packet) {
        int bytes = Headers.bytes(packet) + packet.payloadBytes;
        long storedPs = chip.pcie.toHost(chip.loop.nowPs(), bytes);
        chip.pcie.delayStores(bytes, chip.costs.receiveBlockPs);
        if (!(holdsLink && overflow.isFull())) {
            chip.end.freeBuffer(packet, storedPs);
        }
        packet.travel(chip.loop, this, storedPs + chip.costs.receiveLatencyPs + chip.busLatencyPs());
    }

    private boolean write(Packet packet) {
        if (!ring.offer(packet, ChipSize.blocksOf(Headers.bytes(packet) + packet.dataBytes))) {
            return false;
        }
        chip.end.freeBuffer(packet, chip.loop.nowPs());
        chip.packets.recycle(packet);
        arrival.raise();
        return true;
    }
}
