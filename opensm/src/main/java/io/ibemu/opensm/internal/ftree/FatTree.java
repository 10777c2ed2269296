package io.ibemu.opensm.internal.ftree;

import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.SwitchGraph;
import io.ibemu.opensm.routing.Unroutable;
import java.util.function.Predicate;

/** Routes fat trees. Any other fabric is refused, by the tests that OpenSM applies. */
public final class FatTree implements RoutingEngine {

    /** A tree's routes, and the numbers of its top switches in rising order. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Routed(Routes routes, int[] roots) {}

    @Override
    public String name() {
        return "ftree";
    }

    @Override
    public Routes route(RoutingJob job) throws Unroutable {
        return routed(job, port -> true).routes();
    }

    /** Routes the tree in which only some adapters' ports may be compute nodes, and tell the leaves. */
    public static Routed routed(RoutingJob job, Predicate<Port> shapesTree) throws Unroutable {
        SwitchGraph graph = job.graph();
        Tree tree = new Tree(graph, job.options(), shapesTree);
        Routes routes = new Routes(graph);
        Climber climber = new Climber(tree.switches, routes);

        int fullestLeaf = tree.leaves.stream()
                .mapToInt(leaf -> leaf.computePorts.size())
                .max()
                .orElseThrow();
        for (TreeSwitch leaf : tree.leaves) {
            for (Port port : leaf.computePorts) {
                climber.routeAdapter(leaf, graph.lid(port), port.peer().number(), 0);
            }
            for (int slot = leaf.computePorts.size(); slot < fullestLeaf; slot++) {
                climber.routeEmptySlot(leaf);
            }
        }
        int reverseHops = (int) job.options().number("max_reverse_hops");
        for (Port port : tree.otherPorts) {
            climber.routeAdapter(
                    tree.switches.get(graph.switchAt(port)),
                    graph.lid(port),
                    port.peer().number(),
                    tree.isIo(port) ? reverseHops : 0);
        }
        for (TreeSwitch sw : tree.switches) {
            climber.routeSwitch(sw, graph.lid(sw.number));
        }
        if (job.options().flag("connect_roots")) {
            connectRoots(graph, tree, routes);
        }
        return new Routed(
                routes,
                tree.switches.stream()
                        .filter(sw -> sw.rank == 0)
                        .mapToInt(sw -> sw.number)
                        .toArray());
    }

    /** Sends what an upper switch has no way to, another upper switch, by way of the last leaf. */
    private static void connectRoots(SwitchGraph graph, Tree tree, Routes routes) {
        TreeSwitch via = tree.leaves.get(tree.leaves.size() - 1);
        for (TreeSwitch from : tree.switches) {
            for (int to = 0; from.rank < via.rank && to < graph.size(); to++) {
                int lid = graph.lid(to);
                if (routes.port(from.number, lid) == Subnet.NO_ROUTE
                        && routes.port(via.number, lid) != Subnet.NO_ROUTE) {
                    routes.table(from.number)[lid] = routes.table(from.number)[graph.lid(via.number)];
                }
            }
        }
    }
}
