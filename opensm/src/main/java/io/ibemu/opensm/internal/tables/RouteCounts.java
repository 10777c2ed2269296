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

/** How the routes from every adapter port to every other one's LIDs lie on the links between switches. */
public final class RouteCounts {
    private static final int MAX_SWITCHES_ON_A_ROUTE = 64;

    /** LIDs followed together, so that each table's part stays in the cache. */
    private static final int BLOCK_LIDS = 64;

    private final SwitchGraph graph;
    private final byte[][] tables;

    /** By switch and port: the switch behind it, and the routes that leave by it. */
    private final int[][] behind;

    private final long[][] routes;
    private final long[] routesByLength = new long[MAX_SWITCHES_ON_A_ROUTE + 1];
    private final int[] switchesOnRoute = new int[MAX_SWITCHES_ON_A_ROUTE];
    private final int[] targetOf;
    private final int[] lastPortOf;

    public RouteCounts(SubnetManager sm) {
        graph = sm.graph();
        tables = new byte[graph.size()][];
        behind = new int[graph.size()][];
        routes = new long[graph.size()][];
        targetOf = new int[graph.maxLid() + 1];
        lastPortOf = new int[targetOf.length];
        Arrays.fill(targetOf, SwitchGraph.NONE);
        for (int sw = 0; sw < graph.size(); sw++) {
            tables[sw] = sm.forwardingTable(graph.node(sw));
            routes[sw] = new long[graph.node(sw).portCount() + 1];
            behind[sw] = new int[routes[sw].length];
            Arrays.fill(behind[sw], SwitchGraph.NONE);
            for (int link = 0; link < graph.linkPorts(sw).length; link++) {
                behind[sw][graph.linkPorts(sw)[link]] = graph.neighbours(sw)[link];
            }
            for (Port port : graph.adapterPorts(sw)) {
                Arrays.fill(targetOf, graph.lid(port), graph.lid(port) + graph.lidCount(port), sw);
                Arrays.fill(
                        lastPortOf,
                        graph.lid(port),
                        graph.lid(port) + graph.lidCount(port),
                        port.peer().number());
            }
        }
        for (int first = 0; first < targetOf.length; first += BLOCK_LIDS) {
            for (int sw = 0; sw < graph.size(); sw++) {
                countFrom(sw, first, Math.min(targetOf.length, first + BLOCK_LIDS));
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
                int to = level[behind[sw][port]];
                long key = ((long) level[sw] << Integer.SIZE) + to;
                RouteBalance.Tier tier = tiers.get(key);
                if (tier == null || routes[sw][port] > tier.routes().getMax()) {
                    tier = new RouteBalance.Tier(
                            level[sw],
                            to,
                            tier == null ? new LongSummaryStatistics() : tier.routes(),
                            graph.node(sw).port(port));
                    tiers.put(key, tier);
                }
                tier.routes().accept(routes[sw][port]);
            }
        }
        return List.copyOf(tiers.values());
    }

    private void countFrom(int source, int firstLid, int endLid) {
        int senders = graph.adapterPorts(source).size();
        for (int lid = firstLid; senders > 0 && lid < endLid; lid++) {
            if (targetOf[lid] != SwitchGraph.NONE) {
                int length = follow(source, lid);
                routesByLength[length] += targetOf[lid] == source ? senders - 1 : senders;
                for (int i = 0; i < length - 1; i++) {
                    int sw = switchesOnRoute[i];
                    routes[sw][tables[sw][lid] & 0xFF] += senders;
                }
            }
        }
    }

    private int follow(int source, int lid) {
        int sw = source;
        for (int length = 0; length < MAX_SWITCHES_ON_A_ROUTE && sw != SwitchGraph.NONE; length++) {
            int port = tables[sw][lid] & 0xFF;
            if (sw == targetOf[lid] && port == lastPortOf[lid]) {
                return length + 1;
            }
            switchesOnRoute[length] = sw;
            sw = port < behind[sw].length ? behind[sw][port] : SwitchGraph.NONE;
        }
        return 0;
    }
}
