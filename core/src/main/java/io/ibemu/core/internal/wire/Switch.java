package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.Stage;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import org.jspecify.annotations.Nullable;

/** A cut-through switch. A packet reaches it once its head has crossed the cable and the switch delay has passed. */
final class Switch implements Stage {
    private final Fabric fabric;
    private final Node node;
    private final @Nullable Transmitter[] exits;
    private byte[] table;

    Switch(Fabric fabric, Node node) {
        this.fabric = fabric;
        this.node = node;
        exits = new Transmitter[node.portCount() + 1];
        table = fabric.subnet.forwardingTable(node);
    }

    void reloadTable() {
        table = fabric.subnet.forwardingTable(node);
    }

    @Override
    public void accept(Packet packet) {
        int port = portTowards(packet.dlid);
        Transmitter exit = exit(port);
        if (exit != null) {
            exit.forward(packet);
        } else if (packet.isMulticast()) {
            replicate(packet);
        } else if (port < exits.length && node.port(port).isCabled()) {
            open(port).forward(packet);
        } else {
            fabric.drop(packet, DropCause.NO_ROUTE, node);
        }
    }

    /** The transmitter of a port, if a packet has left by it before. */
    @Nullable
    Transmitter exit(int port) {
        return port < exits.length ? exits[port] : null;
    }

    int portTowards(int dlid) {
        return dlid < table.length ? Byte.toUnsignedInt(table[dlid]) : Subnet.NO_ROUTE;
    }

    private Transmitter open(int port) {
        Transmitter exit = fabric.transmitter(node.port(port));
        exits[port] = exit;
        return exit;
    }

    /** Sends a copy along every branch of the group's tree but the one that the packet came by. */
    private void replicate(Packet packet) {
        // One share is held back until all copies are queued, since the first may leave at once.
        packet.copies = 1;
        for (int port : fabric.subnet.multicastPorts(node, packet.dlid)) {
            if (port != packet.input && node.port(port).isCabled()) {
                Packet copy = fabric.packets.take();
                copy.copyFrom(packet);
                copy.input = packet.input;
                copy.lengthPs = packet.lengthPs;
                copy.original = packet;
                packet.copies++;
                open(port).forward(copy);
            }
        }
        if (--packet.copies == 0) {
            fabric.freeBuffer(packet, fabric.loop.nowPs() + packet.lengthPs);
            fabric.packets.recycle(packet);
        }
    }
}
