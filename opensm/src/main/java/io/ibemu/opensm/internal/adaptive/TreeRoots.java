package io.ibemu.opensm.internal.adaptive;

import io.ibemu.opensm.routing.SwitchGraph;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the top switches of a tree that need not be regular. It climbs from the leaves, level by level, until every two
 * have a switch above both; where a few never do, it takes the level that joins the most.
 * A switch of that level is a root if it joins two leaves that no lower one does, and so an
 * empty leaf is none, while a spine that has lost a cable still is.
 */
final class TreeRoots {

    /** The most adapters that a spine may have, such as a subnet manager's host: NVIDIA's max_cas_on_spine. */
    static final int MOST_ON_A_SPINE = 2;

    /** A switch with no more than this part of the fullest one's hosts is likelier a spine than a leaf. */
    private static final int LEAST_LEAF_SHARE = 4;

    private TreeRoots() {}

    /** In rising order; none if the fabric is no tree. */
    static int[] of(SwitchGraph graph) {
        if (graph.size() <= 2) {
            return new int[] {0};
        }
        int most = switches(graph).map(sw -> hostPorts(graph, sw)).max().orElseThrow();
        int[] roots = above(graph, Math.min(Math.max(MOST_ON_A_SPINE, most / LEAST_LEAF_SHARE), most - 1));
        return roots.length > 0 ? roots : above(graph, Math.min(MOST_ON_A_SPINE, most - 1));
    }

    /** SHARP's aggregation nodes do not count: every switch may have one. */
    static int hostPorts(SwitchGraph graph, int sw) {
        return (int) graph.adapterPorts(sw).stream()
                .filter(port -> !port.node().isAggregationNode())
                .count();
    }

    /** The roots, if leaves are the switches with more than so many hosts' ports. */
    private static int[] above(SwitchGraph graph, int mostOnASpine) {
        int[] levels = graph.distancesFrom(sw -> hostPorts(graph, sw) > mostOnASpine);
        int[] leaves = switches(graph).filter(sw -> levels[sw] == 0).toArray();

        // By switch the leaves below it, and by leaf those that it is joined to so far.
        BitSet[] below = Stream.generate(BitSet::new).limit(graph.size()).toArray(BitSet[]::new);
        BitSet[] joined = new BitSet[leaves.length];
        for (int leaf = 0; leaf < leaves.length; leaf++) {
            below[leaves[leaf]].set(leaf);
            joined[leaf] = (BitSet) below[leaves[leaf]].clone();
        }
        int[] best = {};
        long bestGain = 0;
        for (int level = 1; level <= Arrays.stream(levels).max().orElseThrow(); level++) {
            long pairsBefore = pairs(joined);
            int present = level;
            int[] here = switches(graph).filter(sw -> levels[sw] == present).toArray();
            for (int sw : here) {
                Arrays.stream(graph.neighbours(sw))
                        .filter(far -> levels[far] < present)
                        .forEach(far -> below[sw].or(below[far]));
            }
            int[] joining = Arrays.stream(here)
                    .filter(sw -> joinsMore(below[sw], joined))
                    .toArray();
            for (int sw : joining) {
                below[sw].stream().forEach(leaf -> joined[leaf].or(below[sw]));
            }
            long pairs = pairs(joined);
            if (pairs == (long) leaves.length * leaves.length) {
                return joining;
            }
            if (pairs - pairsBefore > bestGain) {
                bestGain = pairs - pairsBefore;
                best = joining;
            }
        }
        return best;
    }

    private static long pairs(BitSet[] joined) {
        return Arrays.stream(joined).mapToLong(BitSet::cardinality).sum();
    }

    private static boolean joinsMore(BitSet below, BitSet[] joined) {
        return below.stream().anyMatch(leaf -> {
            BitSet more = (BitSet) below.clone();
            more.andNot(joined[leaf]);
            return !more.isEmpty();
        });
    }

    private static IntStream switches(SwitchGraph graph) {
        return IntStream.range(0, graph.size());
    }
}
