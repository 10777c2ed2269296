package io.ibemu.core.internal.mad;

import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.internal.subnet.WrittenSubnet;
import io.ibemu.core.kapi.mad.Administrator;
import io.ibemu.core.kapi.mad.BareFabric;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Registers and tables without a wire, and the agents by which a manager's MADs fill them. */
public final class ProgrammedFabric implements BareFabric {
    private final Topology topology;
    private final PortRegisters ports;
    private final SwitchTables switches;
    private final MadRouter router;
    private final SetAgent sets;

    public ProgrammedFabric(Topology topology) {
        this.topology = topology;
        ports = new PortRegisters(topology);
        switches = new SwitchTables(topology);
        router = new MadRouter(ports, switches, idle -> new PortCounters());
        sets = new SetAgent(ports, switches, router.setters());
        for (Port port : topology.ports()) {
            router.setters().setLid(port, port.recordedLid(), 0);
        }
        for (Node node : topology.switches()) {
            ports.setState(node.port(0), PortState.ACTIVE);
        }
    }

    @Override
    public ManagementAgents agents() {
        return router;
    }

    @Override
    public boolean program(Mad mad, Port from, int dlid) {
        if (mad.managementClass() == Mad.CONGESTION_CONTROL && mad.method() == Mad.SET && mad.u8(0) == 1) {
            throw SetAgent.notModelled("sets up congestion control", "congestion_control");
        }
        return router.exchange(mad, from, dlid, sets::answer);
    }

    @Override
    public long changes() {
        return sets.changes();
    }

    @Override
    public List<Port> portsReachedFrom(Port smPort) {
        Set<Port> found = new LinkedHashSet<>();
        Set<Node> entered = new HashSet<>();
        Deque<Port> next = new ArrayDeque<>(List.of(ports.built(smPort)));
        while (!next.isEmpty()) {
            Port port = next.remove();
            if (port.isCabled() && found.add(port)) {
                next.add(port.peer());
            }
            if (port.node().isSwitch() && entered.add(port.node())) {
                next.addAll(port.node().cabledPorts());
            }
        }
        return List.copyOf(found);
    }

    @Override
    public PortState state(Port port) {
        return ports.state(port);
    }

    @Override
    public Subnet subnet(Port smPort, Administrator administrator) {
        return new WrittenSubnet(topology, ports, switches, smPort, portsReachedFrom(smPort), administrator);
    }
}
