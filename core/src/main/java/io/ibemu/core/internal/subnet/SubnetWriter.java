package io.ibemu.core.internal.subnet;

import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.kapi.mad.SubnetSetters;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.ArrayList;
import java.util.List;

/** Ends a sweep: writes what a subnet manager has decided into the nodes that it reaches, and brings their ports up. */
public final class SubnetWriter {
    private final Subnet subnet;
    private final SubnetSetters sma;
    private final SubnetInfo info;
    private final List<Port> armed = new ArrayList<>();

    /** Most ports have the P_Keys of the one before, and share its list. */
    private List<Integer> pkeys = List.of();

    private SubnetWriter(Subnet subnet, SubnetSetters sma) {
        this.subnet = subnet;
        this.sma = sma;
        info = new SubnetInfo(
                subnet.gidPrefix(), subnet.lid(subnet.smPort()), subnet.dataVls(), subnet.subnetTimeout());
    }

    public static void write(Subnet subnet, SubnetSetters sma) {
        SubnetWriter writer = new SubnetWriter(subnet, sma);
        for (Node node : subnet.topology().nodes()) {
            if (node.isSwitch()) {
                writer.writeSwitch(node);
            } else {
                writer.writeAdapter(node);
            }
        }
        for (Port port : writer.armed) {
            sma.setState(port, PortState.ACTIVE);
        }
    }

    private void writeSwitch(Node node) {
        if (subnet.reaches(node.port(0))) {
            writeAddress(node.port(0));
            sma.setForwardingTable(node, subnet.forwardingTable(node));
            sma.setPortGroups(node, subnet.portGroups(node));
            subnet.adaptiveRouting().ifPresent(rule -> sma.setAdaptiveRouting(node, rule));
            subnet.congestionControl().ifPresent(control -> sma.setMarking(node, control.marking()));
            sma.setMulticastTable(node, mlid -> subnet.multicastPorts(node, mlid));
            for (int number = 0; number <= node.portCount(); number++) {
                writeLink(node.port(number));
            }
        }
    }

    private void writeAdapter(Node node) {
        for (int number = 1; number <= node.portCount(); number++) {
            if (subnet.reaches(node.port(number))) {
                writeAddress(node.port(number));
                writeThrottling(node.port(number));
                writeLink(node.port(number));
            }
        }
    }

    private void writeThrottling(Port port) {
        subnet.congestionControl().ifPresent(control -> sma.setThrottling(port, control.throttling()));
    }

    private void writeAddress(Port port) {
        List<Integer> own = subnet.pkeys(port);
        pkeys = own.equals(pkeys) ? pkeys : own;
        sma.setLid(port, subnet.lid(port), subnet.lmc(port));
        sma.setPkeys(port, pkeys);
    }

    private void writeLink(Port port) {
        sma.setSubnetInfo(port, info);
        sma.setQos(port, subnet.qos(port));
        if (sma.setState(port, PortState.ARMED)) {
            armed.add(port);
        }
    }
}
