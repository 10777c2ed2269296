package io.ibemu.core.internal.mad;

import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.kapi.mad.SubnetSetters;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.function.IntFunction;

/** The half of every node's SMA that writes. {@link SubnetManagementAgent} reads the same registers. */
final class SmaSetters implements SubnetSetters {
    private final PortRegisters ports;
    private final SwitchTables switches;

    SmaSetters(PortRegisters ports, SwitchTables switches) {
        this.ports = ports;
        this.switches = switches;
    }

    @Override
    public void setLid(Port port, int lid, int lmc) {
        ports.setLid(port, lid, lmc);
    }

    @Override
    public void setSubnetInfo(Port port, SubnetInfo info) {
        ports.setInfo(port, info);
    }

    @Override
    public void setQos(Port port, PortQos qos) {
        ports.setQos(port, qos);
    }

    @Override
    public void setPkeys(Port port, List<Integer> pkeys) {
        ports.setPkeys(port, pkeys);
    }

    @Override
    public boolean setState(Port any, PortState state) {
        Port port = ports.built(any);
        PortState before = ports.state(port);
        boolean allowed = switch (state) {
            case DOWN -> port.isCabled() && before != PortState.DOWN;
            case INIT -> false;
            case ARMED -> before == PortState.INIT;
            case ACTIVE -> before == PortState.ARMED && (!port.isCabled() || ports.isArmed(port.peer()));
        };
        if (allowed && state == PortState.DOWN) {
            ports.setLinkState(port, PortState.DOWN);
            ports.setLinkState(port, PortState.INIT);
        } else if (allowed) {
            ports.setState(port, state);
        }
        return allowed;
    }

    @Override
    public void setForwardingTable(Node node, byte[] exitByLid) {
        switches.setTable(node.index(), exitByLid);
    }

    @Override
    public void setForwardingBlock(Node node, int block, byte[] exits) {
        switches.setBlock(node.index(), block, exits);
    }

    @Override
    public void setTopLid(Node node, int lid) {
        switches.setTopLid(node.index(), lid);
    }

    @Override
    public void setPortGroups(Node node, PortGroups groups) {
        switches.setGroups(node.index(), groups);
    }

    @Override
    public void setAdaptiveRouting(Node node, AdaptiveRouting rule) {
        switches.setAdaptiveRouting(node.index(), rule);
    }

    @Override
    public void setMarking(Node node, CongestionControl.Marking marking) {
        ports.setMarking(node, marking);
    }

    @Override
    public void setThrottling(Port port, CongestionControl.Throttling throttling) {
        ports.setThrottling(port, throttling);
    }

    @Override
    public void setMulticastTable(Node node, IntFunction<int[]> portsByMlid) {
        switches.setMulticast(node.index(), portsByMlid);
    }

    @Override
    public void setMulticastPorts(Node node, int mlid, int[] ports) {
        switches.setMulticastPorts(node.index(), mlid, ports);
    }
}
