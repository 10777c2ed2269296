package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The switches' forwarding tables and groups of ports as they are at one moment. */
final class Tables {
    /** InfiniBand's longest path. It also ends the walk round a forwarding loop. */
    private static final int MAX_HOPS = 64;

    private final Wire wire;
    private final byte[][] byNode;
    private final PortGroups[] groupsByNode;
    private final long writes;

    Tables(Wire wire) {
        this.wire = wire;
        byNode = wire.forwardingTables();
        groupsByNode = wire.portGroups();
        writes = wire.tableWrites();
    }

    /** Whether switches take another port by themselves when that of their table is dead. */
    static boolean healsItself(Wire wire) {
        return wire.subnet()
                .adaptiveRouting()
                .filter(AdaptiveRouting::healsItself)
                .isPresent();
    }

    /** Whether no table has been written since. */
    boolean isCurrent() {
        return writes == wire.tableWrites();
    }

    int lid(Port port) {
        return wire.agents().lid(port);
    }

    /** The ports that a switch chooses from for a packet that is spread; none if it follows its table. */
    List<PortGroups.Exit> group(Node node, int dlid, boolean isOnDetour) {
        return groupsByNode[node.index()].to(dlid, isOnDetour).exits();
    }

    /** The ports that a packet which is not spread leaves by, as far as it gets. It leaves by none if it is for its own port. */
    List<Port> exits(Port from, Port to) {
        List<Port> exits = new ArrayList<>();
        int dlid = lid(to);
        Port port = from.index() == to.index() ? null : wire.topology().ports().get(from.index());
        for (; port != null && exits.size() < MAX_HOPS; port = exit(port.peer().node(), dlid)) {
            exits.add(port);
        }
        return exits;
    }

    @Nullable
    Port exit(Node node, int dlid) {
        if (!node.isSwitch()) {
            return null;
        }
        byte[] table = byNode[node.index()];
        int number = dlid < table.length ? Byte.toUnsignedInt(table[dlid]) : Subnet.NO_ROUTE;
        return number <= node.portCount() && node.port(number).isCabled() ? node.port(number) : null;
    }
}
