package io.ibemu.core.internal.mad;

import io.ibemu.core.internal.state.PortRegisters;
import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.kapi.mad.SubnetSetters;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Carries a MAD over the fabric's cables and tables to the agent that it is for. */
public final class MadRouter implements ManagementAgents {

    private static final int PERMISSIVE_LID = 0xFFFF;
    private static final int MOST_HOPS = 63;

    // In a directed-route SMP.
    private static final int RETURNING = 0x8000;
    private static final int HOP_COUNT = 7;
    private static final int INITIAL_PATH = 128;

    private final PortRegisters ports;
    private final SwitchTables switches;
    private final SubnetSetters setters;
    private final SubnetManagementAgent sma;
    private final PerformanceManagementAgent pma;
    private @Nullable ToIntFunction<Mad> sa;

    /** @param counters what a cabled port has counted */
    public MadRouter(PortRegisters ports, SwitchTables switches, Function<Port, PortCounters> counters) {
        this.ports = ports;
        this.switches = switches;
        setters = new SmaSetters(ports, switches);
        sma = new SubnetManagementAgent(ports, switches);
        pma = new PerformanceManagementAgent(ports, counters);
    }

    @Override
    public SubnetSetters setters() {
        return setters;
    }

    @Override
    public int lid(Port port) {
        return ports.lid(port);
    }

    @Override
    public int get(SmpAttribute attribute, int modifier, Port arrival, ByteBuffer data) {
        return sma.get(attribute, modifier, ports.built(arrival), data);
    }

    @Override
    public void attachSa(ToIntFunction<Mad> agent) {
        sa = agent;
    }

    @Override
    public boolean exchange(Mad mad, Port sender, int dlid) {
        return exchange(mad, sender, dlid, sma::answer);
    }

    /** The same, with another way of answering the SMPs that reach a node by a port. */
    boolean exchange(Mad mad, Port sender, int dlid, ToIntBiFunction<Mad, Port> smps) {
        Port from = ports.built(sender);
        boolean directed = mad.managementClass() == Mad.DIRECTED_ROUTE;
        Port at = directed && dlid == PERMISSIVE_LID ? from : followTables(from, dlid, exit -> true);
        if (directed && at != null) {
            at = followPath(at, mad);
        }
        if (at == null) {
            return false;
        }
        switch (mad.managementClass()) {
            case Mad.SUBNET_MANAGEMENT -> mad.respond(smps.applyAsInt(mad, at));
            case Mad.DIRECTED_ROUTE -> mad.respond(RETURNING | smps.applyAsInt(mad, at));
            case Mad.PERFORMANCE -> mad.respond(pma.answer(mad, at));
            case Mad.SUBNET_ADMINISTRATION -> {
                if (sa != null && ports.isSm(at)) {
                    mad.respond(sa.applyAsInt(mad));
                }
            }
            default -> {}
        }
        return mad.isResponse();
    }

    @Override
    public Optional<Port> follow(Port from, int dlid, Predicate<Port> survives) {
        return Optional.ofNullable(
                followTables(ports.built(from), dlid, exit -> ports.passesData(exit) && survives.test(exit)));
    }

    /** The port by which a packet enters the node that has a LID; null if it never does. */
    private @Nullable Port followTables(Port from, int dlid, Predicate<Port> passes) {
        Port at = from;
        for (int hops = 0; at != null && hops <= MOST_HOPS + 1; hops++) {
            if (ports.hasLid(at, dlid)) {
                return at;
            }
            if (at.node().isSwitch()) {
                at = across(at.node(), switches.exit(at.node().index(), dlid));
            } else {
                at = hops == 0 ? across(at.node(), at.number()) : null;
            }
            at = at != null && passes.test(at.peer()) ? at : null;
        }
        return null;
    }

    private @Nullable Port followPath(Port from, Mad mad) {
        Port at = mad.u8(HOP_COUNT) > MOST_HOPS ? null : from;
        for (int hop = 1; at != null && hop <= mad.u8(HOP_COUNT); hop++) {
            at = hop == 1 || at.node().isSwitch() ? across(at.node(), mad.u8(INITIAL_PATH + hop)) : null;
        }
        return at;
    }

    private @Nullable Port across(Node node, int number) {
        return number <= node.portCount() && ports.hasLink(node.port(number))
                ? node.port(number).peer()
                : null;
    }
}
