package io.ibemu.opensm.internal.adaptive;

import io.ibemu.opensm.internal.minhop.Balancer;
import io.ibemu.opensm.internal.sweep.QosTables;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.SwitchGraph;
import io.ibemu.opensm.routing.Unroutable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Routes groups of leaves and spines whose spines are joined by global links. A short way goes up, across and down. A
 * detour crosses to another group first, and leaves it from the same spine or, by way of a leaf, from another.
 *
 * <p>The links of a detour are on VLs of their own. Channels are then always taken in this order, which rules out credit
 * loops: up, the detour's across, down and up, and then across and down.
 */
public final class DragonflyPlus implements RoutingEngine {

    @Override
    public String name() {
        return "dfp";
    }

    @Override
    public Routes route(RoutingJob job) throws Unroutable {
        SwitchGraph graph = job.graph();
        boolean mayDetour = QosTables.dataVls(job.options()) > 1;
        DragonflyWays ways = new DragonflyWays(graph, leaves(graph), mayDetour);
        ways.requireConnected();
        return new GroupWriter(graph).write(Balancer.fill(job, ways), ways::fresh, mayDetour ? ways::onDetour : null);
    }

    /**
     * No two leaves are neighbours. Those with the most adapters are taken first, so a spine may have a few. Among
     * switches with none, a leaf is further from any than its spines are.
     */
    private static BitSet leaves(SwitchGraph graph) {
        int[] distances = graph.distancesFrom(sw -> TreeRoots.hostPorts(graph, sw) > 0);
        BitSet leaves = new BitSet();
        IntStream.range(0, graph.size())
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(sw -> -TreeRoots.hostPorts(graph, sw))
                        .thenComparingInt(sw -> -distances[sw]))
                .forEachOrdered(
                        sw -> leaves.set(sw, Arrays.stream(graph.neighbours(sw)).noneMatch(leaves::get)));
        return leaves;
    }
}
