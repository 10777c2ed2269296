package io.ibemu.opensm.internal.minhop;

import io.ibemu.core.subnet.Subnet;
import io.ibemu.opensm.routing.SwitchGraph;
import java.util.Arrays;

/**
 * Fills tables where nothing but load decides between links. Switches that are alike have tables that are alike, so it keeps
 * one draft, and rewrites only what differs from one switch to the next. One thread uses it.
 */
final class BulkFiller {
    /** Entries that are rewritten after one that differs, before the search for the next. */
    private static final int STRETCH = 64;

    private static final byte NO_ROUTE = (byte) Subnet.NO_ROUTE;

    private final SwitchGraph graph;
    private final Destinations destinations;
    private final Exits.Sets exits;
    private final Dealer dealer;

    /** Sets of targets have their bits in the order of {@link Destinations#targets}. */
    private final long[][] targetsByLink;

    private final byte[] draft;

    /** The draft's exit for each destination before {@link Destinations#loadingEnd}. */
    private final byte[] drafted;

    /** The last destinations that the draft sends by each link, and then those without a route. */
    private final long[][] served;

    /** The port of each of those sets; 0 if the set is out of date. */
    private final byte[] servedPorts;

    private final long[] unserved;
    private final long[] everyTarget;

    BulkFiller(SwitchGraph graph, Destinations destinations, Exits.Sets exits) {
        this.graph = graph;
        this.destinations = destinations;
        this.exits = exits;
        int mostLinks = 0;
        for (int sw = 0; sw < graph.size(); sw++) {
            mostLinks = Math.max(mostLinks, graph.linkPorts(sw).length);
        }
        int words = destinations.lastTargets.length;
        dealer = new Dealer(destinations, mostLinks);
        targetsByLink = new long[mostLinks][words];
        draft = new byte[graph.maxLid() + 1];
        drafted = new byte[destinations.loadingEnd];
        served = new long[mostLinks + 1][words];
        servedPorts = new byte[mostLinks + 1];
        unserved = new long[words];
        everyTarget = new long[words];
        Arrays.fill(draft, NO_ROUTE);
        Arrays.fill(drafted, NO_ROUTE);
        Arrays.fill(everyTarget, -1);
    }

    void fill(int sw, byte[] table) {
        int[] ports = graph.linkPorts(sw);
        exits.write(sw, targetsByLink);
        if (dealer.deal(sw, ports, targetsByLink)) {
            redraft(dealer.exits());
        }
        redraftLast(ports);
        System.arraycopy(draft, 0, table, 0, draft.length);
        table[graph.lid(sw)] = 0;
    }

    private void redraft(byte[] dealt) {
        int end = dealt.length;
        for (int d = 0, same; (same = Arrays.mismatch(dealt, d, end, drafted, d, end)) >= 0; ) {
            d += same;
            for (int stop = Math.min(d + STRETCH, end); d < stop; d++) {
                draft[destinations.lid[d]] = dealt[d];
            }
        }
        System.arraycopy(dealt, 0, drafted, 0, end);
    }

    /** The last destinations add no load, so each link in turn, from the least loaded, takes all that it may. */
    private void redraftLast(int[] ports) {
        System.arraycopy(destinations.lastTargets, 0, unserved, 0, unserved.length);
        for (int link : dealer.linksByLoad()) {
            serve(link, (byte) ports[link], targetsByLink[link]);
        }
        Arrays.fill(servedPorts, ports.length, targetsByLink.length, (byte) 0);
        serve(targetsByLink.length, NO_ROUTE, everyTarget);
    }

    private void serve(int link, byte port, long[] allowed) {
        long[] before = served[link];
        if (servedPorts[link] != port) {
            servedPorts[link] = port;
            Arrays.fill(before, 0);
        }
        for (int word = 0; word < allowed.length; word++) {
            long now = allowed[word] & unserved[word];
            for (long bits = now & ~before[word]; bits != 0; bits &= bits - 1) {
                draft[destinations.lidOfTarget[word * Long.SIZE + Long.numberOfTrailingZeros(bits)]] = port;
            }
            before[word] = now;
            unserved[word] &= ~now;
        }
    }
}
