package io.ibemu.core.subnet;

import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.List;
import java.util.Optional;

/**
 * What a subnet manager has decided for a fabric. A cluster writes that into its ports and switches, at its start and after
 * each sweep, and its hosts ask the administrator.
 *
 * <p>Ports and nodes are matched by index, so those of any edited copy of the topology will do. Not thread-safe.
 */
public interface Subnet {
    /** In a forwarding table: no route. */
    int NO_ROUTE = 0xFF;

    int FIRST_MULTICAST_LID = 0xC000;

    /** The P_Key of the default partition, with full membership. */
    int DEFAULT_PKEY = 0xFFFF;

    /** The link-local prefix. */
    long DEFAULT_GID_PREFIX = 0xfe80_0000_0000_0000L;

    /** The cables as of the last sweep. */
    Topology topology();

    /** The port at which the manager runs. */
    default Port smPort() {
        return topology().smPort();
    }

    /** The upper half of every port's GID. */
    default long gidPrefix() {
        return DEFAULT_GID_PREFIX;
    }

    /** The data VLs in operation on every link: 1, 2, 4 or 8. */
    default int dataVls() {
        return 8;
    }

    /** The longest that a packet may take to cross the subnet, as the exponent n of 4.096 us * 2^n. */
    default int subnetTimeout() {
        return 18;
    }

    /** Whether the last sweep found an adapter's port, or the switch that a port belongs to. Any other stays as it was. */
    default boolean reaches(Port port) {
        return true;
    }

    /** The base LID of an adapter's port, or of the switch that a port belongs to; 0 if it has none. */
    int lid(Port port);

    /** The port answers to 2^LMC LIDs. */
    int lmc(Port port);

    /** A switch's exit port for each LID, unsigned. LIDs past the end have no route. Shared: do not change it. */
    byte[] forwardingTable(Node node);

    /** The groups of ports that a switch chooses from, under {@link #adaptiveRouting}. */
    default PortGroups portGroups(Node node) {
        return PortGroups.NONE;
    }

    /** How switches route adaptively; empty if they follow their tables alone. */
    default Optional<AdaptiveRouting> adaptiveRouting() {
        return Optional.empty();
    }

    /** How switches and adapters control congestion; empty if they do not. */
    default Optional<CongestionControl> congestionControl() {
        return Optional.empty();
    }

    /** The ports of a switch that belong to a multicast group's tree. Shared: do not change it. */
    int[] multicastPorts(Node node, int mlid);

    /** How a port maps SLs to VLs and shares its link among them. */
    PortQos qos(Port port);

    /** The P_Keys of an adapter's port, with the membership bit; index 0 is that of its first IPoIB interface. */
    List<Integer> pkeys(Port port);

    /** The path that the administrator gives between two LIDs in a partition, with no MTU or rate asked. */
    Optional<PathRecord> path(int slid, int dlid, int pkey);

    /** The path that it gives to rdma_cm, which names its service and asks that there be a way back too. */
    default Optional<PathRecord> path(int slid, int dlid, int pkey, Service service) {
        return path(slid, dlid, pkey);
    }

    /** The path of a program that asks the administrator nothing, and so escapes its QoS policy. */
    default Optional<PathRecord> pathWithoutPolicy(int slid, int dlid, int pkey) {
        return path(slid, dlid, pkey);
    }

    /** Joins a port to the IPoIB broadcast group of a partition, if its MTU and rate allow. */
    Join joinBroadcast(Port port, int pkey);

    /** Takes a port out of a multicast group. */
    void leave(Port port, int mlid);

    /** Routes anew after cables have changed. Ports keep their LIDs, and groups their members. */
    void sweep(Topology changed);

    /**
     * The subnet for one more cluster, which only that cluster changes: it has no cable that another has pulled, and no
     * member that another has joined. By default it returns itself, and so suits only one cluster.
     */
    default Subnet forCluster() {
        return this;
    }
}
