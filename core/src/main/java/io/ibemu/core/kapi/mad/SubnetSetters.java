package io.ibemu.core.kapi.mad;

import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The Set operations of the nodes' SMAs, by direct call. They are the only way to change a fabric's state, and take effect
 * at once, in the middle of a run too. A table is shared with the caller, who must not change it afterwards.
 */
public interface SubnetSetters {
    /** Addresses an adapter's port, or a switch's port 0. */
    void setLid(Port port, int lid, int lmc);

    void setSubnetInfo(Port port, SubnetInfo info);

    /** Sets the SL-to-VL and arbitration tables and the head-of-queue lifetime. Waiting packets keep their VL. */
    void setQos(Port port, PortQos qos);

    /** Sets a port's partitions. Only adapters check packets against them. */
    void setPkeys(Port port, List<Integer> pkeys);

    /**
     * Arms a port in Init, or activates an armed one whose peer is at least armed. Down makes a link train again.
     *
     * @return false, with nothing changed, for any other step
     */
    boolean setState(Port port, PortState state);

    /** Sets a switch's exit port for each LID, unsigned. LIDs past the end have no route. */
    void setForwardingTable(Node node, byte[] exitByLid);

    /** Sets the exits of {@link SmpAttribute#BYTES} LIDs, as one MAD does. A switch that shared its table first makes a copy of its own. */
    void setForwardingBlock(Node node, int block, byte[] exits);

    /** Sets LinearFDBTop, which {@link #setForwardingTable} does by itself. */
    void setTopLid(Node node, int lid);

    /** Sets the groups that a switch picks ports from. It forgets what its neighbours have told it of dead ends. */
    void setPortGroups(Node node, PortGroups groups);

    /** Lets a switch use its groups. */
    void setAdaptiveRouting(Node node, AdaptiveRouting rule);

    /** Has a switch mark the packets that meet congestion. */
    void setMarking(Node node, CongestionControl.Marking marking);

    /** Has an adapter's port slow down at BECNs. It counts for the QPs that connect from then on. */
    void setThrottling(Port port, CongestionControl.Throttling throttling);

    /** Sets a switch's ports in each group's tree. Our manager shares its trees, so a join reaches all switches at once. */
    void setMulticastTable(Node node, IntFunction<int[]> portsByMlid);

    /** Sets a switch's ports in one group's tree. */
    void setMulticastPorts(Node node, int mlid, int[] ports);
}
