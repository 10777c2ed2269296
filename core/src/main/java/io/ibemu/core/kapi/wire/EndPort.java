package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.topology.Port;

/** Where an adapter's port meets the wire. It is all that a device sees of the fabric. */
public interface EndPort {
    Port port();

    int lid();

    /** The port's SL-to-VL table. */
    int vlOf(int sl);

    EventLoop loop();

    /** The pool that packets to send come from, and that received ones go back to. */
    PacketPool packets();

    /** See {@link WireSettings#express}. */
    boolean isExpress();

    PortCounters counters();

    void attach(Endpoint device);

    /**
     * Queues a packet for the link, or loops it back if it is for this port. The port takes any number: it is for the
     * device to hold back until earlier ones are {@link Endpoint#sent}.
     *
     * @param input which of the device's engines it comes from; the inputs of a VL take turns by packet
     */
    void send(Packet packet, int input);

    /** Says when a received packet will have left the port's buffer, so that its credits go back. */
    void freeBuffer(Packet packet, long atPs);
}
