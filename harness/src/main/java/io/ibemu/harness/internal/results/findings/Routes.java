package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways of all flows of a run by the present forwarding tables. A flow is followed once, and again after a sweep. */
final class Routes {
    private final Wire wire;
    private final Carriages carriages;
    private final List<Way> all = new ArrayList<>();
    private final Forks beforeFaults;
    private Tables tables;
    private Forks forks;
    private @Nullable Crossings crossings;
    private int followed;

    Routes(Testbed testbed) {
        wire = testbed.wire();
        carriages = new Carriages(testbed);
        tables = new Tables(wire);
        forks = new Forks(tables);
        beforeFaults = forks;
    }

    Carriages carriages() {
        return carriages;
    }

    /** The paths of spread flows, as of the last {@link #follow()}. */
    Forks forks() {
        return forks;
    }

    /** The same under the run's first tables. */
    Forks beforeFaults() {
        return beforeFaults;
    }

    Way add(Span span, Workload.Flow flow) {
        Way way = new Way(span, flow, all.size());
        all.add(way);
        carriages.open(way);
        return way;
    }

    Tables tables() {
        if (!tables.isCurrent()) {
            tables = new Tables(wire);
            forks = new Forks(tables);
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
        boolean isAdaptive = wire.subnet().adaptiveRouting().isPresent();
        for (; followed < all.size(); followed++) {
            Way way = all.get(followed);
            List<Port> exits = present.exits(way.flow.from(), way.flow.to());
            follow(way, exits, crossings);
            way.firstFork = null;
            way.lastFork = null;
            if (isAdaptive) {
                forks.add(way, exits);
            }
        }
        return crossings;
    }

    private static void follow(Way way, List<Port> exits, Crossings crossings) {
        way.exits = new int[exits.size()];
        for (int hop = 0; hop < way.exits.length; hop++) {
            way.exits[hop] = exits.get(hop).index();
            crossings.add(way, hop);
        }
    }
}
