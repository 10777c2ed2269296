package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.packet.Packet;

/** Watches the packets that leave a port. */
@FunctionalInterface
public interface Tap {
    /** The packet is only lent: copy what is needed. Its time can be up to a tick ahead of the loop's clock. */
    void see(long timePs, Packet packet, int vl);
}
