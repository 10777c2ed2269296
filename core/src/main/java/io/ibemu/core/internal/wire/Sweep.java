package io.ibemu.core.internal.wire;

import io.ibemu.core.internal.subnet.SubnetWriter;
import io.ibemu.core.kapi.event.FaultKind;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.ArrayDeque;
import java.util.BitSet;

/**
 * One sweep, which takes time for each management packet (SMP). It discovers the cables as they were at its start,
 * routes, writes switch after switch, and last brings new links up. What changes meanwhile is left to the next.
 */
final class Sweep {
    /** NodeDescription and SwitchInfo. Each port adds its PortInfo, and each cable a NodeInfo through it. */
    private static final int SMPS_TO_FIND_SWITCH = 2;

    /** NodeDescription, PortInfo and the P_Key table. */
    private static final int SMPS_TO_FIND_ADAPTER_PORT = 3;

    /** To Armed, and to Active. */
    private static final int SMPS_TO_BRING_PORT_UP = 2;

    /** Something that takes effect once its SMPs have been sent. */
    private record Step(long smps, Runnable effect) {}

    private final Fabric fabric;
    private final long smpPs;
    private final Runnable onRouted;
    private final Runnable onEnd;
    private final Topology found;
    private final Countdowns.Countdown timer;
    private final ArrayDeque<Step> steps = new ArrayDeque<>();

    Sweep(Fabric fabric, Countdowns clock, long smpPs, Runnable onRouted, Runnable onEnd) {
        this.fabric = fabric;
        this.smpPs = smpPs;
        this.onRouted = onRouted;
        this.onEnd = onEnd;
        found = presentCables();
        timer = clock.of(() -> {
            steps.remove().effect().run();
            proceed();
        });
        steps.add(new Step(found.nodes().stream().mapToLong(Sweep::smpsToFind).sum(), this::route));
    }

    /** Takes the steps that need no time, and waits for the first that does. */
    void proceed() {
        while (!steps.isEmpty()) {
            long lengthPs = steps.element().smps() * smpPs;
            if (lengthPs > 0) {
                timer.setAfter(lengthPs);
                return;
            }
            steps.remove().effect().run();
        }
        fabric.switches.forgetDeadEnds();
        fabric.record(fabric.subnet().smPort(), FaultKind.SWEEP, 0);
        onEnd.run();
    }

    /** Leaves the switches as they are, some with new tables and some with old. */
    void abandon() {
        timer.stop();
    }

    private Topology presentCables() {
        Topology.Builder present = fabric.topology().edit();
        for (Port link : fabric.topology().links()) {
            if (fabric.registers.hasLink(link)) {
                present.cable(link, link.peer(), fabric.registers.rate(link));
            } else {
                present.uncable(link);
            }
        }
        return present.build();
    }

    private static long smpsToFind(Node node) {
        int cables = node.cabledPorts().size();
        if (!node.isSwitch()) {
            return (long) SMPS_TO_FIND_ADAPTER_PORT * cables;
        }
        return cables == 0 ? 0 : SMPS_TO_FIND_SWITCH + node.portCount() + 1L + cables;
    }

    private void route() {
        Subnet subnet = fabric.subnet();
        // An engine may write to the tables that it gave out, and no switch must see that before its turn.
        fabric.tables.unshare();
        subnet.sweep(found);
        onRouted.run();
        SubnetWriter writer = new SubnetWriter(subnet, fabric.agents().setters());
        for (Node node : found.switches()) {
            if (subnet.reaches(node.port(0))) {
                int blocks = blocksToWrite(node);
                steps.add(new Step(blocks, () -> write(writer, node, blocks)));
            }
        }
        long waiting = found.ports().stream()
                .filter(port -> port.isCabled() && subnet.reaches(port) && !isActive(port))
                .count();
        steps.add(new Step(SMPS_TO_BRING_PORT_UP * waiting, writer::bringPortsUp));
    }

    /** Those that differ from what the switch has. One that comes back has lost them all. */
    private int blocksToWrite(Node node) {
        byte[] table = fabric.subnet().forwardingTable(node);
        boolean isBack = node.cabledPorts().stream().noneMatch(this::isActive);
        BitSet blocks = new BitSet();
        for (int lid = 0; lid < table.length; lid++) {
            if (isBack || Byte.toUnsignedInt(table[lid]) != fabric.tables.exit(node.index(), lid)) {
                blocks.set(lid / SmpAttribute.BYTES);
            }
        }
        return blocks.cardinality();
    }

    /** A switch that has lost all its links since it was found gets nothing. */
    private void write(SubnetWriter writer, Node node, int blocks) {
        if (node.cabledPorts().stream().anyMatch(fabric.registers::hasLink)) {
            writer.writeRoutes(node);
            if (blocks > 0) {
                fabric.record(node.port(0), FaultKind.TABLE_WRITE, blocks);
            }
        }
    }

    private boolean isActive(Port port) {
        return fabric.registers.state(port) == PortState.ACTIVE;
    }
}
