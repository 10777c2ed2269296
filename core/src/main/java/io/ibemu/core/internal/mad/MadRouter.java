package io.ibemu.core.internal.mad;

import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Carries a MAD over the fabric's cables and tables to the agent that it is for. */
public final class MadRouter implements ManagementAgents {
    private static final int SUBNET_MANAGEMENT = 0x01;
    private static final int SUBNET_ADMINISTRATION = 0x03;
    private static final int PERFORMANCE = 0x04;
    private static final int DIRECTED_ROUTE = 0x81;

    private static final int PERMISSIVE_LID = 0xFFFF;
    private static final int MOST_HOPS = 63;

    // In a directed-route SMP.
    private static final int RETURNING = 0x8000;
    private static final int HOP_COUNT = 7;
    private static final int INITIAL_PATH = 128;

    private final Subnet subnet;
    private final Port smPort;
    private final SubnetManagementAgent sma;
    private final PerformanceManagementAgent pma;
    private @Nullable ToIntFunction<Mad> sa;

    public MadRouter(Setup setup, Function<Port, PortCounters> counters) {
        subnet = setup.subnet();
        smPort = setup.smPort();
        sma = new SubnetManagementAgent(setup);
        pma = new PerformanceManagementAgent(counters);
    }

    @Override
    public Port smPort() {
        return smPort;
    }

    @Override
    public int get(SmpAttribute attribute, int modifier, Port arrival, ByteBuffer data) {
        return sma.get(attribute, modifier, arrival, data);
    }

    @Override
    public void attachSa(ToIntFunction<Mad> agent) {
        sa = agent;
    }

    @Override
    public boolean exchange(Mad mad, Port from, int dlid) {
        boolean directed = mad.managementClass() == DIRECTED_ROUTE;
        Port at = directed && dlid == PERMISSIVE_LID ? from : followTables(from, dlid);
        if (directed && at != null) {
            at = followPath(at, mad);
        }
        if (at == null) {
            return false;
        }
        switch (mad.managementClass()) {
            case SUBNET_MANAGEMENT -> mad.respond(sma.answer(mad, at));
            case DIRECTED_ROUTE -> mad.respond(RETURNING | sma.answer(mad, at));
            case PERFORMANCE -> mad.respond(pma.answer(mad, at));
            case SUBNET_ADMINISTRATION -> {
                if (sa != null && subnet.lid(at) == subnet.lid(smPort)) {
                    mad.respond(sa.applyAsInt(mad));
                }
            }
            default -> {}
        }
        return mad.isResponse();
    }

    /** The port by which a packet enters the node that has a LID; null if it never does. */
    private @Nullable Port followTables(Port from, int dlid) {
        Port at = from;
        for (int hops = 0; at != null && hops <= MOST_HOPS + 1; hops++) {
            int base = subnet.lid(at);
            if (base != 0 && dlid >= base && dlid < base + (1 << subnet.lmc(at))) {
                return at;
            }
            if (at.node().isSwitch()) {
                byte[] table = subnet.forwardingTable(at.node());
                at = dlid < table.length ? across(at.node(), table[dlid] & 0xFF) : null;
            } else {
                at = hops == 0 ? across(at.node(), at.number()) : null;
            }
        }
        return null;
    }

    private static @Nullable Port followPath(Port from, Mad mad) {
        Port at = mad.u8(HOP_COUNT) > MOST_HOPS ? null : from;
        for (int hop = 1; at != null && hop <= mad.u8(HOP_COUNT); hop++) {
            at = hop == 1 || at.node().isSwitch() ? across(at.node(), mad.u8(INITIAL_PATH + hop)) : null;
        }
        return at;
    }

    private static @Nullable Port across(Node node, int number) {
        return number <= node.portCount() && node.port(number).isCabled()
                ? node.port(number).peer()
                : null;
    }
}
