package io.ibemu.core.internal.wire;

import io.ibemu.core.PluginException;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.PortChoice;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.topology.Node;
import java.util.List;
import org.agrona.collections.Hashing;
import org.jspecify.annotations.Nullable;

/**
 * Picks one switch's exits from its {@link PortGroups}. A packet that may be reordered goes where the {@link PortChoice}
 * says. Any other keeps to the table's port, or while that is dead to one other, so that it stays in order.
 */
final class AdaptiveSwitch implements PortChoice.Candidates {

    private final Fabric fabric;
    private final Frames frames;
    private final int node;
    private final RandomStream random;
    private final DeadEnds deadEnds;
    private @Nullable PortChoice choice;
    private PortChoice.Chooser chooser = candidates -> 0;

    // The packet in hand, and the exits that it can take.
    private int frame;
    private long atPs;
    private int count;
    private final PortGroups.Exit[] exits;
    private final VirtualLane[] lanes;

    AdaptiveSwitch(Fabric fabric, Node node) {
        this.fabric = fabric;
        this.node = node.index();
        frames = fabric.frames;
        random = new RandomStream(fabric.seed, "choice" + node.index());
        deadEnds = new DeadEnds(fabric, node);
        exits = new PortGroups.Exit[node.portCount()];
        lanes = new VirtualLane[node.portCount()];
    }

    DeadEnds deadEnds() {
        return deadEnds;
    }

    /** The exit of a frame, which is told whether it leaves on a detour. Where none is alive, it is lost at the first. */
    @Nullable
    Transmitter route(int arrived, @Nullable Transmitter usual, long nowPs) {
        AdaptiveRouting present = fabric.tables.adaptiveRouting(node);
        frame = arrived;
        atPs = nowPs;
        boolean cameOnDetour = frames.isOnDetour(frame);
        PortGroups groups = fabric.tables.groups(node);
        List<PortGroups.Exit> group = groups.to(dlid(), cameOnDetour).exits();
        frames.setOnDetour(frame, false);
        if (present == null) {
            return usual;
        }
        if (group.isEmpty()) {
            if (usual == null && present.healsItself() && groups.covers(dlid())) {
                deadEnds.report(frames.input(frame), dlid(), atPs);
            }
            return usual;
        }
        boolean spread = present.spreads(frames.sl(frame)) && frames.contents.has(frame, Packet.SPREAD);
        if (!spread && usual != null && (isAlive(usual) || !present.healsItself()) && takes(usual, group)) {
            return usual;
        }
        list(group);
        if (count == 0) {
            if (present.healsItself()) {
                deadEnds.report(frames.input(frame), dlid(), atPs);
            }
            frames.setOnDetour(frame, group.get(0).detours());
            return fabric.switches.exit(node, group.get(0).port());
        }
        int chosen = count == 1 ? 0 : spread ? choose(present) : standIn();
        frames.setOnDetour(frame, exits[chosen].detours());
        return lanes[chosen].owner;
    }

    /** Readies the frame for an exit, unless that is not in its group: only those are known to close no credit loop. */
    private boolean takes(Transmitter exit, List<PortGroups.Exit> group) {
        for (int i = 0; i < group.size(); i++) {
            if (group.get(i).port() == exit.port.number()) {
                frames.setOnDetour(frame, group.get(i).detours());
                return true;
            }
        }
        return false;
    }

    private boolean isAlive(Transmitter exit) {
        return (exit.condition == null || !exit.condition.closed) && !deadEnds.has(exit.port.number(), dlid());
    }

    private void list(List<PortGroups.Exit> group) {
        count = 0;
        int sl = frames.sl(frame);
        for (int i = 0; i < group.size(); i++) {
            PortGroups.Exit each = group.get(i);
            Transmitter exit = fabric.switches.exit(node, each.port());
            VirtualLane lane = exit != null && isAlive(exit)
                    ? exit.laneOf(each.detours() ? sl + PortLanes.ON_DETOUR : sl, frames.input(frame))
                    : null;
            if (lane != null) {
                exits[count] = each;
                lanes[count++] = lane;
            }
        }
    }

    /** A sweep writes the same rule again, whose state then stays. A user's rule is a guard, and has no equals. */
    @SuppressWarnings("ReferenceEquality")
    private int choose(AdaptiveRouting present) {
        if (present.choice() != choice) {
            choice = present.choice();
            chooser = present.choice().forSwitch();
        }
        int chosen = chooser.choose(this);
        if (chosen < 0 || chosen >= count) {
            throw new PluginException(
                    "the PortChoice plug-in " + present.choice().name() + " chose candidate " + chosen + " of " + count
                            + ", which count from 0; correct or remove it",
                    null);
        }
        return chosen;
    }

    /** One of the shortest ways that are left. Each destination has its own, so that they share the load. */
    private int standIn() {
        return Hashing.hash(dlid(), Integer.MAX_VALUE) % shortestCount();
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public int port(int candidate) {
        return exits[candidate].port();
    }

    @Override
    public int extraHops(int candidate) {
        return exits[candidate].extraHops();
    }

    @Override
    public long queuedBytes(int candidate) {
        return lanes[candidate].queuedBytes();
    }

    @Override
    public long unreturnedBytes(int candidate) {
        return (long) lanes[candidate].creditsOutstanding() * Packet.BLOCK_BYTES;
    }

    @Override
    public int dlid() {
        return frames.dlid(frame);
    }

    @Override
    public long nowPs() {
        return atPs;
    }

    @Override
    public int random(int bound) {
        return random.nextInt(bound);
    }
}
