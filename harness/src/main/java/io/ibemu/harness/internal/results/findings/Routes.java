package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways of all flows of a run by the present forwarding tables. A flow is followed once, and again after a sweep. */
final class Routes {
    private final Wire wire;
    private final List<Way> all = new ArrayList<>();
    private Tables tables;
    private @Nullable Crossings crossings;
    private int followed;

    Routes(Wire wire) {
        this.wire = wire;
        tables = new Tables(wire);
    }

    Way add(Span span, Workload.Flow flow) {
        Way way = new Way(span, flow, all.size());
        all.add(way);
        return way;
    }

    Tables tables() {
        if (!tables.isCurrent()) {
            tables = new Tables(wire);
            crossings = null;
        }
        return tables;
    }

    /** Brings every way up to date. */
    Crossings follow() {
        Tables present = tables();
        if (crossings == null) {
            crossings = new Crossings(wire.topology().ports().size());
            followed = 0;
        }
        for (; followed < all.size(); followed++) {
            follow(all.get(followed), present, crossings);
        }
        return crossings;
    }

    private static void follow(Way way, Tables tables, Crossings crossings) {
        List<Port> exits = tables.exits(way.flow.from(), way.flow.to());
        way.exits = new int[exits.size()];
        for (int hop = 0; hop < way.exits.length; hop++) {
            way.exits[hop] = exits.get(hop).index();
            crossings.add(way, hop);
        }
    }
}
