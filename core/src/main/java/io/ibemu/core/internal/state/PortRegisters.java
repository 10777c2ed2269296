package io.ibemu.core.internal.state;

import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The state of every port, in arrays by its index. Ports that are set alike share their tables. Before a subnet manager has
 * come, a cabled port is in Init, without a LID.
 */
public final class PortRegisters {
    private static final SubnetInfo UNMANAGED = new SubnetInfo(Subnet.DEFAULT_GID_PREFIX, 0, 8, 0);

    private final List<Port> ports;
    private Consumer<Port> onChange = port -> {};
    private final PortState[] states;
    private final char[] lids;
    private final byte[] lmcs;
    private final SubnetInfo[] infos;
    private final PortQos[] qos;
    private final List<List<Integer>> pkeys;
    private final Map<Integer, LinkRate> retrained = new HashMap<>();

    // By the index of a switch's node, and of an adapter's port. Most fabrics have neither.
    private final Int2ObjectHashMap<CongestionControl.Marking> markings = new Int2ObjectHashMap<>();
    private final Int2ObjectHashMap<CongestionControl.Throttling> throttlings = new Int2ObjectHashMap<>();

    public PortRegisters(Topology topology) {
        ports = topology.ports();
        states = new PortState[ports.size()];
        lids = new char[ports.size()];
        lmcs = new byte[ports.size()];
        infos = new SubnetInfo[ports.size()];
        qos = new PortQos[ports.size()];
        pkeys = new ArrayList<>(Collections.nCopies(ports.size(), List.of(Subnet.DEFAULT_PKEY)));
        Arrays.fill(infos, UNMANAGED);
        Arrays.fill(qos, PortQos.PLAIN);
        for (Port port : ports) {
            states[port.index()] = port.isCabled() || port.number() == 0 ? PortState.INIT : PortState.DOWN;
        }
    }

    /** Has a listener told of each port that is written from now on. */
    public void onChange(Consumer<Port> listener) {
        onChange = listener;
    }

    /** The port as it was built, with its cable, for that of any edited copy of the topology. */
    public Port built(Port port) {
        return ports.get(port.index());
    }

    public PortState state(Port port) {
        return states[port.index()];
    }

    /** Whether a port has a cable, and its link is up. */
    public boolean hasLink(Port port) {
        return built(port).isCabled() && state(port) != PortState.DOWN;
    }

    /** Whether data crosses the cable from a port to its peer. */
    public boolean passesData(Port port) {
        return state(port) == PortState.ACTIVE && isArmed(built(port).peer());
    }

    /** Whether a port takes data in. */
    public boolean isArmed(Port port) {
        return state(port) == PortState.ARMED || state(port) == PortState.ACTIVE;
    }

    /** The rate at which a port's cable last trained. */
    public LinkRate rate(Port port) {
        return retrained.isEmpty()
                ? built(port).rate()
                : retrained.getOrDefault(port.index(), built(port).rate());
    }

    /** The base LID of an adapter's port, or of the switch that a port belongs to; 0 if it has none. */
    public int lid(Port port) {
        return lids[endPortIndex(port)];
    }

    public int lmc(Port port) {
        return lmcs[endPortIndex(port)];
    }

    public boolean hasLid(Port port, int lid) {
        return lid(port) != 0 && (lid & -1 << lmc(port)) == lid(port);
    }

    /** Whether the subnet manager runs at a port, or on its switch. */
    public boolean isSm(Port port) {
        return hasLid(port, info(port).smLid());
    }

    public SubnetInfo info(Port port) {
        return infos[port.index()];
    }

    public PortQos qos(Port port) {
        return qos[port.index()];
    }

    public List<Integer> pkeys(Port port) {
        return pkeys.get(port.index());
    }

    /** Null for a switch that marks no packet. */
    public CongestionControl.@Nullable Marking marking(Node node) {
        return markings.get(node.index());
    }

    /** Null for a port that passes over BECNs. */
    public CongestionControl.@Nullable Throttling throttling(Port port) {
        return throttlings.get(port.index());
    }

    public void setMarking(Node node, CongestionControl.Marking marking) {
        markings.put(node.index(), marking);
        node.cabledPorts().forEach(onChange);
    }

    public void setThrottling(Port port, CongestionControl.Throttling throttling) {
        throttlings.put(port.index(), throttling);
    }

    public void setState(Port port, PortState state) {
        states[port.index()] = state;
        onChange.accept(port);
    }

    /** Sets the state of both ends of a cable. */
    public void setLinkState(Port port, PortState state) {
        setState(port, state);
        setState(built(port).peer(), state);
    }

    public void setLinkRate(Port port, LinkRate rate) {
        for (Port end : List.of(port, built(port).peer())) {
            retrained.put(end.index(), rate);
            onChange.accept(end);
        }
    }

    public void setLid(Port port, int lid, int lmc) {
        lids[port.index()] = (char) lid;
        lmcs[port.index()] = (byte) lmc;
        onChange.accept(port);
    }

    public void setInfo(Port port, SubnetInfo info) {
        infos[port.index()] = info;
    }

    public void setQos(Port port, PortQos tables) {
        qos[port.index()] = tables;
        onChange.accept(port);
    }

    public void setPkeys(Port port, List<Integer> table) {
        pkeys.set(port.index(), table);
        onChange.accept(port);
    }

    private static int endPortIndex(Port port) {
        return port.node().isSwitch() ? port.index() - port.number() : port.index();
    }
}
