package io.ibemu.opensm.internal.tables;

import io.ibemu.core.topology.Port;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.kapi.survey.RouteBalance;
import io.ibemu.opensm.routing.SwitchGraph;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** How the routes from every adapter port to every other one's LIDs lie on the links between switches. */
public final class RouteCounts {
    private final SwitchGraph graph;
    private final RouteTree tree;

    // By switch: its adapter ports, and the routes to one LID that come to it.
    private final int[] senders;
    private final long[] carried;

    /** By port index: the routes that leave by it. */
    private final long[] routes;

    private final long[] routesByLength = new long[RouteTree.MOST_SWITCHES + 1];

    public RouteCounts(SubnetManager sm) {
        graph = sm.graph();
        tree = new RouteTree(
                sm, IntStream.range(0, graph.size()).mapToObj(graph::node).toList());
        senders = IntStream.range(0, graph.size())
                .map(sw -> graph.adapterPorts(sw).size())
                .toArray();
        carried = new long[tree.places()];
        routes = new long[sm.topology().ports().size()];
        for (int lid = 1; lid <= graph.maxLid(); lid++) {
            Port port = graph.port(lid);
            if (port != null && !port.node().isSwitch() && port.peer().node().isSwitch()) {
                countTo(lid, port);
            }
        }
    }

    /** The number of routes by the switches that they cross. Entry 0 counts those that do not arrive. */
    public long[] routesByLength() {
        return routesByLength.clone();
    }

    public List<RouteBalance.Tier> tiers() {
        int[] level = graph.distancesFrom(sw -> !graph.adapterPorts(sw).isEmpty());
        Map<Long, RouteBalance.Tier> tiers = new TreeMap<>();
        for (int sw = 0; sw < graph.size(); sw++) {
            for (int port : graph.linkPorts(sw)) {
                Port exit = graph.node(sw).port(port);
                int to = level[tree.switchOf(exit.peer().node())];
                long key = ((long) level[sw] << Integer.SIZE) + to;
                RouteBalance.Tier tier = tiers.get(key);
                if (tier == null || routes[exit.index()] > tier.routes().getMax()) {
                    tier = new RouteBalance.Tier(
                            level[sw], to, tier == null ? new LongSummaryStatistics() : tier.routes(), exit);
                    tiers.put(key, tier);
                }
                tier.routes().accept(routes[exit.index()]);
            }
        }
        return List.copyOf(tiers.values());
    }

    private void countTo(int lid, Port destination) {
        int home = tree.switchOf(destination.peer().node());
        tree.plant(lid, destination);
        Arrays.fill(carried, 0);
        for (int sw = 0; sw < senders.length; sw++) {
            routesByLength[tree.length(sw)] += sw == home ? senders[sw] - 1 : senders[sw];
            carried[sw] = tree.length(sw) > 0 ? senders[sw] : 0;
        }
        for (int rank = 0; rank < tree.size(); rank++) {
            int sw = tree.switchAt(rank);
            carried[tree.next(sw)] += carried[sw];
        }
        for (int sw = 0; sw < senders.length; sw++) {
            routes[tree.exit(sw)] += carried[sw];
        }
    }
}
