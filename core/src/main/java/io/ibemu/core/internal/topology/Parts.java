package io.ibemu.core.internal.topology;

import io.ibemu.core.Origin;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;

/** The nodes and cables of a fabric that is being generated. It makes up their GUIDs, and holds them to the limits. */
final class Parts {
    private final Topology.Builder builder = Topology.builder();
    private final LinkRate rate;
    private final Origin origin;
    private int adapters;
    private int switches;
    private int lids;
    private int ports;

    Parts(LinkRate rate, Origin origin) {
        this.rate = rate;
        this.origin = origin;
    }

    static String hostName(int number) {
        return "node".concat(Integer.toString(number));
    }

    Node addSwitch(String role, int number, int portCount) {
        Limits.checkPortCount(portCount, origin);
        long guid = MadeUpGuids.ofSwitch(switches++);
        return add(Node.Kind.SWITCH, guid, role.concat(Integer.toString(number)), portCount);
    }

    /** An adapter that is a card by itself. */
    Node addAdapter(String description, int portCount) {
        return add(Node.Kind.ADAPTER, MadeUpGuids.ofAdapter(adapters++), description, portCount);
    }

    void cable(Port a, Port b) {
        builder.cable(a, b, rate);
    }

    Topology build() {
        return builder.build();
    }

    private Node add(Node.Kind kind, long guid, String description, int portCount) {
        lids += kind == Node.Kind.SWITCH ? 1 : portCount;
        ports += portCount;
        Limits.check(lids, ports, origin);
        return builder.add(new Node.Info(kind, guid, guid, 0, 0, description, portCount));
    }
}
