package io.ibemu.core.internal.wire;

import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import org.agrona.collections.Long2LongHashMap;

/**
 * The ports of a switch behind which a neighbour has no way left to some destinations. A switch that must drop a packet
 * for that reason says so to the one that sent it, which then avoids it until its groups are written anew, or a sweep has ended.
 */
final class DeadEnds {

    private final Fabric fabric;
    private final Node node;

    /** By group and port, from when each is known. */
    private final Long2LongHashMap knownFromPs = new Long2LongHashMap(Long.MAX_VALUE);

    private long groupWrites;

    DeadEnds(Fabric fabric, Node node) {
        this.fabric = fabric;
        this.node = node;
    }

    boolean has(int port, int dlid) {
        return !knownFromPs.isEmpty() && current().get(key(port, dlid)) <= fabric.loop.nowPs();
    }

    /** Tells the switch behind a port that this one is a dead end. The word takes as long as a packet does. */
    void report(int port, int dlid, long atPs) {
        Port peer = node.port(port).peer();
        if (peer.node().isSwitch()) {
            long arrivalPs = atPs + fabric.settings.cableDelayPs(peer) + fabric.settings.switchDelayPs();
            fabric.switches.adaptive(peer.node().index()).deadEnds().add(peer.number(), dlid, arrivalPs);
        }
    }

    void forget() {
        knownFromPs.clear();
    }

    private void add(int port, int dlid, long fromPs) {
        current().putIfAbsent(key(port, dlid), fromPs);
    }

    private Long2LongHashMap current() {
        if (groupWrites != fabric.tables.groupWrites(node.index())) {
            groupWrites = fabric.tables.groupWrites(node.index());
            knownFromPs.clear();
        }
        return knownFromPs;
    }

    /** LIDs that share a group lie behind the same last switch, so what holds for one holds for all. */
    private long key(int port, int dlid) {
        char[] groupByLid = fabric.tables.groups(node.index()).groupByLid();
        return (dlid < groupByLid.length ? groupByLid[dlid] : -1L) << Integer.SIZE | port;
    }
}
