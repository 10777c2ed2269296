package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.packet.Packet;

/** The device behind an adapter's port. */
public interface Endpoint {
    /** A whole packet has arrived. The device must {@link EndPort#freeBuffer} it, and in the end recycle it. */
    void receive(Packet packet);

    /**
     * A packet given to {@link EndPort#send} has started to leave, or was discarded. The packet is only lent. The
     * device may send from within this call only on an express wire.
     *
     * @param donePs when its tail will have left
     */
    void sent(Packet packet, int input, long donePs);
}
