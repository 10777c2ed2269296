package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.packet.Packet;

/** Hears of the packets that the wire loses, and of those that get through. It must keep none of them. */
public interface LossWatch {
    /**
     * A packet is gone.
     *
     * @param node the index of the node that dropped it
     * @param exit the port that a switch's table has for it; 0 at an adapter
     */
    void lost(Packet packet, DropCause cause, int node, int exit);

    /** A packet has reached its adapter. */
    void arrived(Packet packet);
}
