package io.ibemu.opensm.internal.minhop;

import io.ibemu.core.subnet.Subnet;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.SwitchGraph;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills forwarding tables one switch at a time: each destination takes the least loaded of the allowed links. */
final class Balancer {
    /** Table entries from which a second thread saves more than it costs to start. */
    private static final long PARALLEL_FROM_ENTRIES = 4_000_000;

    private final RoutingJob job;
    private final SwitchGraph graph;
    private final Exits exits;
    private final Destinations destinations;
    private final Routes routes;
    private final boolean shifting;

    /** One series of draws runs through all switches, in their order. */
    private final @Nullable LibcRandom scatter;

    /** Null where more than load decides between links. */
    private final Exits.@Nullable Sets sets;

    private final Map<Integer, int[]> searchPlaces;
    private final Map<Integer, BitSet> uncountedPorts;

    private Balancer(RoutingJob job, Exits exits) {
        this.job = job;
        this.exits = exits;
        graph = job.graph();
        destinations = new Destinations(graph, job.options());
        routes = new Routes(graph);
        shifting = job.options().flag("port_shifting");
        int scatterSeed = (int) job.options().number("scatter_ports");
        scatter = scatterSeed == 0 ? null : new LibcRandom(scatterSeed);
        searchPlaces = LinkRules.searchPlaces(job);
        uncountedPorts = LinkRules.uncountedPorts(job);
        boolean plain = graph.lmc() == 0
                && !shifting
                && scatter == null
                && job.tablesToKeep().isEmpty();
        sets = plain ? exits.asSets(destinations.targets) : null;
    }

    static Routes fill(RoutingJob job, Exits exits) {
        Balancer balancer = new Balancer(job, exits);
        if (balancer.scatter == null && (long) job.graph().size() * job.graph().maxLid() >= PARALLEL_FROM_ENTRIES) {
            int shares = Runtime.getRuntime().availableProcessors();
            IntStream.range(0, shares).parallel().forEach(share -> balancer.fill(share, shares));
        } else {
            balancer.fill(0, 1);
        }
        return balancer.routes;
    }

    private void fill(int first, int stride) {
        Dealer dealer = sets == null ? null : new Dealer(graph, destinations, sets);
        for (int sw = first; sw < graph.size(); sw += stride) {
            if (dealer != null && !searchPlaces.containsKey(sw) && !uncountedPorts.containsKey(sw)) {
                dealer.fill(sw, routes.table(sw));
            } else {
                fillOneByOne(sw);
            }
        }
    }

    private void fillOneByOne(int sw) {
        byte[] table = routes.table(sw);
        byte[] kept = job.tablesToKeep().isEmpty()
                ? new byte[0]
                : job.tablesToKeep().get(graph.node(sw).index());
        LinkChooser chooser = new LinkChooser(
                graph,
                sw,
                exits,
                table,
                new LinkChooser.Habits(
                        shifting, scatter, searchPlaces.get(sw), uncountedPorts.getOrDefault(sw, new BitSet())));
        for (int offset = 0; offset < 1 << graph.lmc(); offset++) {
            for (int d = 0; d < destinations.count; d++) {
                int lid = destinations.lid[d] + offset;
                if (offset < destinations.lidCount[d]) {
                    table[lid] = destinations.target[d] == sw
                            ? destinations.lastPort[d]
                            : (byte) chooser.choose(
                                    destinations.target[d],
                                    lid,
                                    offset,
                                    lid < kept.length ? kept[lid] & 0xFF : Subnet.NO_ROUTE,
                                    destinations.loads[d],
                                    d >= destinations.unscatteredEnd);
                }
            }
        }
    }
}
