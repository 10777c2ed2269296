package io.ibemu.core.internal.wire;

import io.ibemu.core.internal.mad.MadRouter;
import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.internal.subnet.SubnetWriter;
import io.ibemu.core.kapi.event.BatchHandler;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventHandler;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.kapi.wire.LossWatch;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Tap;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The links and switches of a subnet. A port's transmitter comes into being when the first packet needs it. */
public final class Fabric implements Wire {
    final EventLoop loop;
    final WireSettings settings;
    final boolean express;
    final boolean equalCables;
    final long linkDelayPs;
    final long seed;
    final PortRegisters registers;
    final SwitchTables tables;
    final PacketPool packets = new PacketPool();
    final Frames frames = new Frames(packets);
    final Counters counters;
    final ReadAhead readAhead;

    // What can happen on the wire.
    final Switches switches;
    final Credits credits;
    final Hops.Deliveries deliveries;
    final EventHandler handovers;
    final BatchHandler wakeUps;

    /** Null unless someone measures what faults cost. */
    @Nullable
    LossWatch lossWatch;

    private final Subnet subnet;
    private final Topology topology;
    private final @Nullable Transmitter[] transmitters;
    private final @Nullable AdapterPort[] endPorts;
    private final ManagementAgents agents;
    private final FaultInjector faults;

    /** Builds the wire, and has the subnet manager bring it up. */
    public Fabric(EventLoop loop, Subnet subnet, WireSettings settings, long seed) {
        this.loop = loop;
        this.subnet = subnet;
        this.settings = settings;
        this.seed = seed;
        express = settings.express();
        equalCables = settings.cableDelays().isEmpty();
        linkDelayPs = settings.linkDelayPs();
        topology = subnet.topology();
        transmitters = new Transmitter[topology.ports().size()];
        endPorts = new AdapterPort[topology.ports().size()];
        registers = new PortRegisters(topology);
        tables = new SwitchTables(topology);
        counters = new Counters(this);
        readAhead = new ReadAhead(this);
        credits = new Credits(this);
        wakeUps = new Hops.WakeUps(this);
        switches = new Switches(this);
        deliveries = new Hops.Deliveries(this);
        handovers = new Hops.Handovers(this);
        // Arrivals come last, so that no frame leaves before it has arrived.
        loop.attach(List.of(credits, wakeUps, switches), List.of(deliveries, handovers));
        agents = new MadRouter(registers, tables, counters::of);
        faults = new FaultInjector(this, seed);
        SubnetWriter.write(subnet, agents.setters());
        registers.onChange(this::written);
    }

    @Override
    public EventLoop loop() {
        return loop;
    }

    @Override
    public Subnet subnet() {
        return subnet;
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public ManagementAgents agents() {
        return agents;
    }

    @Override
    public ManagementAgents agents(Function<Port, PortCounters> reported) {
        return new MadRouter(registers, tables, reported);
    }

    @Override
    public byte[][] forwardingTables() {
        return tables.snapshot();
    }

    @Override
    public PortGroups[] portGroups() {
        return tables.groupsSnapshot();
    }

    @Override
    public long tableWrites() {
        return tables.writes();
    }

    @Override
    public LinkFaults faults() {
        return faults;
    }

    @Override
    public AdapterPort endPort(Port port) {
        AdapterPort end = endPorts[port.index()];
        if (end == null) {
            end = new AdapterPort(this, registers.built(port));
            endPorts[port.index()] = end;
        }
        return end;
    }

    @Override
    public void tap(Port port, Tap tap) {
        transmitter(port).condition().tap = tap;
    }

    @Override
    public PortCounters counters(Port port) {
        return counters.of(port);
    }

    @Override
    public void forEachChanged(Consumer<Port> action) {
        counters.forEachChanged(action);
    }

    @Override
    public long dataPacketsDelivered() {
        return counters.dataPacketsDelivered;
    }

    @Override
    public long acksDelivered() {
        return counters.acksDelivered;
    }

    @Override
    public long linkTraversals() {
        long sum = 0;
        for (Transmitter transmitter : transmitters) {
            sum += transmitter == null ? 0 : transmitter.sentPackets;
        }
        return sum;
    }

    @Override
    public int packetsInUse() {
        return packets.inUse() + frames.inUse() - frames.contents.wholeCount();
    }

    @Override
    public long creditsOutstanding() {
        return credits.outstanding();
    }

    /** The transmitter of a cabled port. */
    Transmitter transmitter(Port port) {
        return Objects.requireNonNull(transmitterOrNull(port.index()));
    }

    /** Null for a port without a cable. */
    @Nullable
    Transmitter transmitterOrNull(int portIndex) {
        Transmitter transmitter = transmitters[portIndex];
        return transmitter != null ? transmitter : open(topology.ports().get(portIndex));
    }

    @Nullable
    Transmitter existingTransmitter(int portIndex) {
        return transmitters[portIndex];
    }

    AdapterPort endPort(int portIndex) {
        AdapterPort end = endPorts[portIndex];
        return end != null ? end : endPort(topology.ports().get(portIndex));
    }

    @Nullable
    AdapterPort existingEndPort(int portIndex) {
        return endPorts[portIndex];
    }

    void drop(int frame, DropCause cause, int node) {
        drop(frames.release(frame), cause, node);
    }

    void drop(Packet packet, DropCause cause, int node) {
        if (lossWatch != null) {
            lossWatch.lost(
                    packet, cause, node, topology.nodes().get(node).isSwitch() ? tables.exit(node, packet.dlid) : 0);
        }
        for (int i = 0; i < packet.count(); i++) {
            loop.trace().drop(cause, node, packet.destinationQp, packet.dlid);
            if (cause == DropCause.NO_ROUTE) {
                counters.unrouted(packet.dlid);
            }
        }
        credits.free(packet, loop.nowPs());
        packets.recycle(packet);
    }

    /** Puts a fault, or a step of the recovery from one, into the digest and the journal. */
    void record(Port port, FaultKind kind, long size) {
        loop.trace().record(Trace.Kind.FAULT, port.node().index(), port.number(), kind.ordinal(), size);
    }

    /** Makes a cabled port's transmitter, which for an adapter is done along with its port. */
    Transmitter newTransmitter(Port port, @Nullable AdapterPort source) {
        Transmitter transmitter = express
                ? new ExpressTransmitter(this, port, source)
                : port.rate().isUnlimited()
                        ? new UnlimitedTransmitter(this, port)
                        : new Transmitter(this, port, source);
        transmitters[port.index()] = transmitter;
        transmitter.reread();
        return transmitter;
    }

    private @Nullable Transmitter open(Port port) {
        if (!port.isCabled()) {
            return null;
        }
        return port.node().isSwitch() ? newTransmitter(port, null) : endPort(port).transmitter;
    }

    /** A port's registers have changed. One that went down needs its transmitter, to count that. */
    private void written(Port any) {
        Port port = registers.built(any);
        AdapterPort end = endPorts[port.index()];
        if (end != null) {
            end.reread();
        }
        if (port.isCabled()) {
            if (transmitters[port.index()] != null || registers.state(port) == PortState.DOWN) {
                transmitter(port).reread();
            }
            Transmitter peer = transmitters[port.peer().index()];
            if (peer != null) {
                peer.reread();
            }
        }
    }
}
