package io.ibemu.core.kapi.packet;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spare packets for one event loop. It grows to the most that were ever in flight. */
public final class PacketPool {
    private @Nullable Packet spare;
    private int inUse;

    /** A packet with no payload and no flags. Its other fields hold whatever they last held. */
    public Packet take() {
        Packet packet = spare;
        inUse++;
        if (packet == null) {
            return new Packet();
        }
        spare = packet.nextSpare;
        packet.payloadBytes = 0;
        packet.dataBytes = 0;
        packet.ackRequest = false;
        packet.solicited = false;
        packet.global = false;
        packet.marks = 0;
        return packet;
    }

    /** A train's cars go with its leader. */
    public void recycle(Packet packet) {
        if (packet.creditor != Packet.NO_CREDITOR || packet.isScheduled()) {
            throw new IllegalStateException("recycled a packet that is still in flight");
        }
        if (packet.leadsTrain) {
            Objects.requireNonNull(packet.train()).recycle(this);
            packet.leadsTrain = false;
        }
        inUse--;
        packet.nextSpare = spare;
        spare = packet;
    }

    /** Packets taken and not yet recycled. */
    public int inUse() {
        return inUse;
    }
}
