package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Packet;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The packets of one direction of a connection that have passed earlier ones, the lowest PSN first. They have crossed
 * PCIe and freed their credits like any other. Only their effects wait for their turn, so that all completes in order.
 */
final class EarlyPackets {

    private final PortTransport transport;
    private final PriorityQueue<Packet> held = new PriorityQueue<>(EarlyPackets::compare);

    EarlyPackets(PortTransport transport) {
        this.transport = transport;
    }

    /** Whether a packet that is so many PSNs ahead may be waited for. If not, the gap before it is a loss. */
    static boolean mayWait(Packet packet, long ahead, PortTransport transport) {
        return packet.has(Packet.MAY_BE_EARLY) && ahead <= transport.constants.reorderPackets();
    }

    void add(Packet packet) {
        Packet copy = transport.packets.take();
        copy.copyFrom(packet);
        held.add(copy);
        transport.earlyPackets++;
    }

    @Nullable
    Packet first() {
        return held.peek();
    }

    /** Gives the first to the caller, who must recycle it. */
    Packet take() {
        return held.remove();
    }

    void clear() {
        while (!held.isEmpty()) {
            transport.packets.recycle(take());
        }
    }

    /** An ACK follows the packet whose PSN it has. */
    private static int compare(Packet a, Packet b) {
        return a.psn != b.psn ? Psn.distance(a.psn, b.psn) : Boolean.compare(Syndrome.isAck(a), Syndrome.isAck(b));
    }
}
