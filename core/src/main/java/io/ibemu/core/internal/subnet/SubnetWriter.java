package io.ibemu.core.internal.subnet;

import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SubnetInfo;
import io.ibemu.core.kapi.mad.SubnetSetters;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.List;

/** Writes what a subnet manager has decided into the nodes that it reaches, and brings their ports up. */
public final class SubnetWriter {
    private final Subnet subnet;
    private final SubnetSetters sma;
    private final SubnetInfo info;

    /** Most ports have the P_Keys of the one before, and share its list. */
    private List<Integer> pkeys = List.of();

    public SubnetWriter(Subnet subnet, SubnetSetters sma) {
        this.subnet = subnet;
        this.sma = sma;
        info = new SubnetInfo(
                subnet.gidPrefix(), subnet.lid(subnet.smPort()), subnet.dataVls(), subnet.subnetTimeout());
    }

    /** Does it all at once. */
    public static void write(Subnet subnet, SubnetSetters sma) {
        SubnetWriter writer = new SubnetWriter(subnet, sma);
        for (Node node : subnet.topology().nodes()) {
            if (node.isSwitch() && subnet.reaches(node.port(0))) {
                writer.writeRoutes(node);
            }
        }
        writer.bringPortsUp();
    }

    /** Gives a switch its tables, and with them its groups of ports and its settings for congestion. */
    public void writeRoutes(Node node) {
        writeAddress(node.port(0));
        sma.setForwardingTable(node, subnet.forwardingTable(node));
        sma.setPortGroups(node, subnet.portGroups(node));
        subnet.adaptiveRouting().ifPresent(rule -> sma.setAdaptiveRouting(node, rule));
        subnet.congestionControl().ifPresent(control -> sma.setMarking(node, control.marking()));
        sma.setMulticastTable(node, mlid -> subnet.multicastPorts(node, mlid));
    }

    /** Sets the ports up, and takes those that were found with a link through Armed to Active. */
    public void bringPortsUp() {
        List<Port> ports = subnet.topology().ports();
        for (Port port : ports) {
            if (port.node().isSwitch()
                    ? subnet.reaches(port.node().port(0))
                    : port.number() > 0 && subnet.reaches(port)) {
                writePort(port);
            }
        }
        for (Port port : ports) {
            if (wasFoundUp(port)) {
                sma.setState(port, PortState.ACTIVE);
            }
        }
    }

    private void writePort(Port port) {
        if (!port.node().isSwitch()) {
            writeAddress(port);
            writeThrottling(port);
        }
        sma.setSubnetInfo(port, info);
        sma.setQos(port, subnet.qos(port));
        if (wasFoundUp(port)) {
            sma.setState(port, PortState.ARMED);
        }
    }

    private static boolean wasFoundUp(Port port) {
        return port.isCabled() || port.number() == 0;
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
}
