package io.ibemu.core.internal.wire;

import io.ibemu.core.internal.subnet.SubnetWriter;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Keeps which cables are broken, and has the subnet manager sweep after each change. */
final class FaultInjector implements LinkFaults {
    private final Fabric fabric;
    private final long seed;
    private final Timer sweep;
    private final Set<Port> downLinks = new LinkedHashSet<>();
    private final Set<Node> downNodes = new LinkedHashSet<>();
    private final Map<Port, LinkRate> degraded = new LinkedHashMap<>();
    private final Set<Port> corrupting = new LinkedHashSet<>();
    private boolean sweepsOnTrap = true;
    private long sweepIntervalPs;
    private long sweepDuePs;
    private long skippedPs;

    FaultInjector(Fabric fabric, long seed) {
        this.fabric = fabric;
        this.seed = seed;
        sweep = new Timer(fabric.loop, this::sweep);
    }

    @Override
    public void setLinkDown(Port port, boolean down) {
        if (down ? downLinks.add(link(port)) : downLinks.remove(link(port))) {
            update(link(port));
        }
    }

    @Override
    public void setNodeDown(Node node, boolean down) {
        Node built = fabric.topology().nodes().get(node.index());
        if (down ? downNodes.add(built) : downNodes.remove(built)) {
            built.cabledPorts().forEach(port -> update(link(port)));
        }
    }

    @Override
    public void setRate(Port port, LinkRate rate) {
        Port link = link(port);
        if (rate.equals(degraded.getOrDefault(link, link.rate()))) {
            return;
        }
        degraded.put(link, rate);
        fabric.registers.setLinkRate(link, rate);
        record(link, FaultKind.LINK_DEGRADED, (long) rate.dataBitsPerSecond());
        trap();
    }

    @Override
    public void setCorruption(Port port, double share) {
        Port link = link(port);
        if (fabric.transmitter(link).condition().corruptShare == share) {
            return;
        }
        for (Port end : List.of(link, link.peer())) {
            LinkCondition condition = fabric.transmitter(end).condition();
            condition.corruptShare = share;
            if (condition.random == null) {
                condition.random = new RandomStream(seed, "link" + end.index());
            }
            condition.drawCleanPackets();
            if (share > 0) {
                corrupting.add(end);
            } else {
                corrupting.remove(end);
            }
        }
        record(link, FaultKind.LINK_CORRUPT, Math.round(share * 1e9));
    }

    @Override
    public void sweepOnlyEvery(long intervalPs) {
        sweepsOnTrap = false;
        sweepIntervalPs = intervalPs;
    }

    @Override
    public OptionalLong untilSweepPs() {
        return sweep.isSet() ? OptionalLong.of(sweepDuePs - fabric.loop.nowPs()) : OptionalLong.empty();
    }

    @Override
    public List<Corruption> corruptions() {
        List<Corruption> all = new ArrayList<>();
        for (Port port : corrupting) {
            LinkCondition condition = fabric.transmitter(port).condition();
            all.add(new Corruption(port, condition.corruptShare, condition.cleanPackets));
        }
        return all;
    }

    @Override
    public void skipTime(long lengthPs) {
        skippedPs += lengthPs;
        if (sweep.isSet()) {
            sweepAfter(sweepDuePs - lengthPs - fabric.loop.nowPs());
        }
    }

    @Override
    public void skipCleanPackets(Port port, long packets) {
        LinkCondition condition = fabric.transmitter(port).condition();
        condition.cleanPackets -= Math.min(packets, condition.cleanPackets);
    }

    private void update(Port link) {
        boolean down = isDown(link);
        fabric.registers.setLinkState(link, down ? PortState.DOWN : PortState.INIT);
        record(link, down ? FaultKind.LINK_DOWN : FaultKind.LINK_UP, 0);
        trap();
    }

    private boolean isDown(Port link) {
        return downLinks.contains(link)
                || downNodes.contains(link.node())
                || downNodes.contains(link.peer().node());
    }

    /** Timed sweeps count from the start of the run, when the first one ended. */
    private void trap() {
        if (!sweep.isSet() && (sweepsOnTrap || sweepIntervalPs > 0)) {
            long waitPs = sweepsOnTrap ? 0 : sweepIntervalPs - (fabric.loop.nowPs() + skippedPs) % sweepIntervalPs;
            sweepAfter(waitPs + fabric.settings.sweepDelayPs());
        }
    }

    private void sweepAfter(long delayPs) {
        sweepDuePs = fabric.loop.nowPs() + delayPs;
        sweep.setAfter(delayPs);
    }

    private void sweep() {
        Topology.Builder present = fabric.topology().edit();
        degraded.forEach((link, rate) -> present.cable(link, link.peer(), rate));
        downLinks.forEach(present::uncable);
        downNodes.forEach(node -> node.cabledPorts().forEach(present::uncable));
        fabric.subnet().sweep(present.build());
        SubnetWriter.write(fabric.subnet(), fabric.agents().setters());
        record(fabric.subnet().smPort(), FaultKind.SWEEP, 0);
    }

    /** A cable goes by its end with the lower index. */
    private Port link(Port port) {
        Port built = fabric.registers.built(port);
        if (!built.isCabled()) {
            throw new IllegalArgumentException(built + " has no cable");
        }
        return built.index() < built.peer().index() ? built : built.peer();
    }

    private void record(Port port, FaultKind kind, long size) {
        fabric.loop.trace().record(Trace.Kind.FAULT, port.node().index(), port.number(), kind.ordinal(), size);
    }
}
