package io.ibemu.core.internal.wire;

import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.kapi.event.Batch;
import io.ibemu.core.kapi.event.BatchHandler;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cut-through switches, by the index of their nodes. As an event, a frame reaches one: its head has crossed the cable,
 * and the switch delay has passed.
 */
final class Switches extends BatchHandler {
    private final Fabric fabric;
    private final Frames frames;
    private final SwitchTables tables;

    /** The index of each node's port 0, and after the last node the number of ports. */
    private final int[] firstPort;

    /** The index of the port that the table gives each frame of a batch. */
    private int[] exits = {};

    private final @Nullable AdaptiveSwitch[] adaptive;

    Switches(Fabric fabric) {
        super(fabric.loop);
        this.fabric = fabric;
        frames = fabric.frames;
        tables = fabric.tables;
        List<Node> nodes = fabric.topology().nodes();
        adaptive = new AdaptiveSwitch[nodes.size()];
        firstPort = new int[nodes.size() + 1];
        for (Node node : nodes) {
            firstPort[node.index() + 1] = firstPort[node.index()] + node.portCount() + 1;
        }
    }

    /** Takes one frame, outside any batch. */
    void accept(int frame, int node, long atPs) {
        forward(frame, node, portIndex(node, tables.exit(node, frames.dlid(frame))), atPs);
    }

    @Override
    protected void fire(Batch arrivals, long tickPs) {
        lookUp(arrivals);
        fabric.readAhead.arrivals(arrivals, exits);
        for (int i = 0; i < arrivals.size(); i++) {
            forward(arrivals.subject(i), arrivals.detail(i), exits[i], tickPs + arrivals.offsetPs(i));
        }
    }

    /** Goes from each frame to its DLID, port number and port index in three short loops, so that the misses of each overlap. */
    private void lookUp(Batch arrivals) {
        int count = arrivals.size();
        if (exits.length < count) {
            exits = new int[2 * count];
        }
        for (int i = 0; i < count; i++) {
            exits[i] = frames.dlid(arrivals.subject(i));
        }
        for (int i = 0; i < count; i++) {
            exits[i] = tables.exit(arrivals.detail(i), exits[i]);
        }
        for (int i = 0; i < count; i++) {
            exits[i] = portIndex(arrivals.detail(i), exits[i]);
        }
    }

    private void forward(int frame, int node, int exitIndex, long atPs) {
        Transmitter exit = fabric.transmitterOrNull(exitIndex);
        if (tables.routesAdaptively()) {
            exit = adaptive(node).route(frame, exit, atPs);
        }
        if (exit != null) {
            exit.forward(frame, atPs);
        } else if (frames.dlid(frame) >= Subnet.FIRST_MULTICAST_LID) {
            replicate(frame, node, atPs);
        } else {
            fabric.drop(frame, DropCause.NO_ROUTE, node);
        }
    }

    /** The side of a switch that picks from groups. It comes into being with its first packet. */
    AdaptiveSwitch adaptive(int node) {
        AdaptiveSwitch known = adaptive[node];
        if (known == null) {
            known = new AdaptiveSwitch(fabric, fabric.topology().nodes().get(node));
            adaptive[node] = known;
        }
        return known;
    }

    /** A sweep has ended. What switches told each other while their tables and links were half ready no longer holds. */
    void forgetDeadEnds() {
        Arrays.stream(adaptive)
                .filter(Objects::nonNull)
                .forEach(each -> each.deadEnds().forget());
    }

    /** The index of a switch's port, or of its port 0 if it has none of that number. */
    private int portIndex(int node, int number) {
        return firstPort[node] + number < firstPort[node + 1] ? firstPort[node] + number : firstPort[node];
    }

    /** Null for a port without a cable. */
    @Nullable
    Transmitter exit(int node, int number) {
        return fabric.transmitterOrNull(portIndex(node, number));
    }

    /** Sends a copy along every branch of the group's tree but the one that the frame came by. */
    private void replicate(int frame, int node, long atPs) {
        // One share is held back until all copies are queued, since the first may leave at once.
        int heldBack = fabric.credits.share(frame);
        int input = frames.input(frame);
        for (int number : tables.multicastPorts(node, frames.dlid(frame))) {
            Transmitter exit = number == input ? null : exit(node, number);
            if (exit != null) {
                int copy = frames.admit(frames.copyOf(frame), input);
                frames.setCrossing(copy, input, frames.lengthPs(frame), fabric.credits.share(frame));
                exit.forward(copy, atPs);
            }
        }
        fabric.credits.free(heldBack, Packet.blocks(frames.wireBytes(frame)), atPs + frames.lengthPs(frame));
    }
}
