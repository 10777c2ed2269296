package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;

/** The links and switches of a subnet. */
public interface Wire {
    EventLoop loop();

    /** Its subnet manager and administrator. */
    Subnet subnet();

    /** The agents of its nodes, through which its state is read and written. */
    ManagementAgents agents();

    /** Agents of the same ports and tables, which report other counters. */
    ManagementAgents agents(Function<Port, PortCounters> reported);

    /** By node, the exit port of each LID as it is now, unsigned. Later writes leave the result alone; do not change it. */
    byte[][] forwardingTables();

    /** By node, its groups of ports as they are now. */
    PortGroups[] portGroups();

    /** A count that rises whenever a forwarding table is written. */
    long tableWrites();

    /** The fabric as it was built, whatever has failed since. */
    Topology topology();

    /** By unicast LID, the GUID of the adapter's port that answers to it; 0 where none does. */
    default long[] guidsByLid() {
        long[] guids = new long[Subnet.FIRST_MULTICAST_LID];
        for (Node adapter : topology().adapters()) {
            for (Port port : adapter.cabledPorts()) {
                int lid = subnet().lid(port);
                Arrays.fill(guids, lid, lid + (1 << subnet().lmc(port)), port.guid());
            }
        }
        return guids;
    }

    /** A cabled port of an adapter, for its device. */
    EndPort endPort(Port port);

    LinkFaults faults();

    /** Shows a tap each packet that leaves a cabled port. */
    void tap(Port port, Tap tap);

    /** What a cabled port has counted so far. */
    PortCounters counters(Port port);

    /**
     * Gives each cabled port whose counters may have changed since the last call, some more than once. What a port has
     * received does not count, but for its errors.
     */
    void forEachChanged(Consumer<Port> action);

    /** Packets other than acknowledgements that reached an adapter. */
    long dataPacketsDelivered();

    long acksDelivered();

    long linkTraversals();

    /** Packets that the wire or a device holds: 0 once the fabric has drained. */
    int packetsInUse();

    /** Credits spent and not yet returned, in blocks: 0 once the fabric has drained. */
    long creditsOutstanding();
}
