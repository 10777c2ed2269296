package io.ibemu.opensm.internal.sweep;

import io.ibemu.core.kapi.module.Plugin;
import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.SwitchGraph;
import io.ibemu.opensm.routing.Unroutable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** A user's engine, which gets its parameters, and whose tables and SLs are checked before anything relies on them. */
final class CheckedEngine implements RoutingEngine {
    private final Plugin<RoutingEngine> plugin;

    private CheckedEngine(Plugin<RoutingEngine> plugin) {
        this.plugin = plugin;
    }

    static RoutingEngine of(Plugin<RoutingEngine> plugin) {
        return plugin.isBuiltIn() ? plugin.get() : new CheckedEngine(plugin);
    }

    @Override
    public String name() {
        return plugin.get().name();
    }

    @Override
    public Routes route(RoutingJob job) throws Unroutable {
        SwitchGraph graph = job.graph();
        Routes routes =
                plugin.get().configured(new OwnKeys(name(), job.options())).route(job);
        if (!routes.fits(graph)) {
            throw plugin.fault("returned Routes that were made for another graph than its job's");
        }
        for (int sw = 0; sw < graph.size(); sw++) {
            checkTable(graph.node(sw), routes.table(sw));
            checkGroups(graph, sw, routes.groups(sw));
        }
        return routes.getClass() == Routes.class ? routes : new CheckedRoutes(graph, routes);
    }

    private void checkTable(Node node, byte[] table) {
        for (int lid = 0; lid < table.length; lid++) {
            int port = Byte.toUnsignedInt(table[lid]);
            if (port > node.portCount() && port != Subnet.NO_ROUTE) {
                throw plugin.fault("routed LID " + lid + " to port " + port + " of " + node + ", which has "
                        + node.portCount() + " ports");
            }
        }
    }

    private void checkGroups(SwitchGraph graph, int sw, PortGroups groups) {
        Stream.concat(groups.groups().stream(), groups.detourGroups().stream())
                .distinct()
                .forEach(group -> {
                    Set<Integer> seen = new HashSet<>();
                    for (PortGroups.Exit exit : group.exits()) {
                        if (Arrays.binarySearch(graph.linkPorts(sw), exit.port()) < 0 || !seen.add(exit.port())) {
                            throw plugin.fault("gave " + graph.node(sw) + " a group in which port " + exit.port()
                                    + " stands twice, or leads to no other switch");
                        }
                    }
                });
    }

    /** A subclass has code of its own, which runs long after the engine has returned. */
    private final class CheckedRoutes extends Routes {
        private final Routes own;

        CheckedRoutes(SwitchGraph graph, Routes own) {
            super(graph);
            this.own = own;
            for (int sw = 0; sw < graph.size(); sw++) {
                System.arraycopy(own.table(sw), 0, table(sw), 0, table(sw).length);
                setGroups(sw, own.groups(sw));
            }
        }

        @Override
        public int sl(int slid, int dlid, int wantedSl) {
            int sl;
            try {
                sl = own.sl(slid, dlid, wantedSl);
            } catch (Throwable thrown) {
                throw plugin.threw("sl", thrown);
            }
            if (sl < 0 || sl >= PortQos.SLS) {
                throw plugin.fault("gave the path from LID " + slid + " to LID " + dlid + " the SL " + sl
                        + ", which is outside 0 to " + (PortQos.SLS - 1));
            }
            return sl;
        }

        @Override
        public boolean isShareable() {
            try {
                return own.isShareable();
            } catch (Throwable thrown) {
                throw plugin.threw("isShareable", thrown);
            }
        }
    }
}
