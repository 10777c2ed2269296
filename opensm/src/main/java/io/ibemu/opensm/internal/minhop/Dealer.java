package io.ibemu.opensm.internal.minhop;

import io.ibemu.core.subnet.Subnet;
import io.ibemu.opensm.routing.SwitchGraph;
import java.util.Arrays;

/**
 * Fills tables in bulk, where nothing but load decides between links. Destinations that follow each other and may take
 * the same links, as most do in a tree, are dealt to those in rounds. That gives what a search for the least load would
 * give for each. One thread uses it, for one switch after another.
 */
final class Dealer {
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final Exits.Sets exits;

    /** Sets of targets have their bits in the order of {@link Destinations#targets}. */
    private final long[][] targetsByLink;

    /** The targets that may take other links than the target before them. */
    private final long[] unlike;

    private final long[] unserved;

    /** The exit port of each destination before {@link Destinations#loadingEnd}. */
    private final byte[] dealt;

    /** The links that the destinations being dealt may take. */
    private final int[] links;

    private final int[] load;
    private int[] ports = {};

    Dealer(SwitchGraph graph, Destinations destinations, Exits.Sets exits) {
        this.graph = graph;
        this.destinations = destinations;
        this.exits = exits;
        int mostLinks = 0;
        for (int sw = 0; sw < graph.size(); sw++) {
            mostLinks = Math.max(mostLinks, graph.linkPorts(sw).length);
        }
        int words = destinations.lastTargets.length;
        targetsByLink = new long[mostLinks][words];
        unlike = new long[words];
        unserved = new long[words];
        dealt = new byte[destinations.loadingEnd];
        links = new int[mostLinks];
        load = new int[mostLinks];
    }

    void fill(int sw, byte[] table) {
        ports = graph.linkPorts(sw);
        Arrays.fill(load, 0);
        exits.write(sw, targetsByLink);
        Arrays.fill(unlike, 0);
        for (int link = 0; link < ports.length; link++) {
            markChanges(targetsByLink[link]);
        }
        int own = destinations.placeOfTarget[sw];
        for (int first = 0, end; first < dealt.length; first = end) {
            int target = destinations.place[first];
            if (target == own) {
                end = destinations.runEnd[first];
                System.arraycopy(destinations.lastPort, first, dealt, first, end - first);
            } else {
                end = endOfLike(first, own);
                deal(first, end, listLinks(target));
            }
        }
        spread(dealt, destinations.lid, table);
        fillLast(table);
        table[graph.lid(sw)] = 0;
    }

    private void markChanges(long[] targets) {
        long carry = 0;
        for (int word = 0; word < targets.length; word++) {
            unlike[word] |= targets[word] ^ (targets[word] << 1 | carry);
            carry = targets[word] >>> (Long.SIZE - 1);
        }
    }

    /** Where the destinations end that add load as the first does, and may take its links. */
    private int endOfLike(int first, int own) {
        int end = destinations.runEnd[first];
        int next = destinations.place[first] + 1;
        while (end < dealt.length
                && destinations.place[end] == next
                && next != own
                && !contains(unlike, next)
                && destinations.loads[first]
                && destinations.loads[end]) {
            end = destinations.runEnd[end];
            next++;
        }
        return end;
    }

    private int listLinks(int target) {
        int count = 0;
        for (int link = 0; link < ports.length; link++) {
            if (contains(targetsByLink[link], target)) {
                links[count++] = link;
            }
        }
        return count;
    }

    private void deal(int first, int end, int linkCount) {
        if (linkCount == 0) {
            Arrays.fill(dealt, first, end, (byte) Subnet.NO_ROUTE);
            return;
        }
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < linkCount; i++) {
            least = Math.min(least, load[links[i]]);
        }
        int weight = destinations.loads[first] ? 1 : 0;
        for (int d = first; d < end; least++) {
            int roundStart = d;
            for (int i = 0; i < linkCount && d < end; i++) {
                if (load[links[i]] == least) {
                    load[links[i]] += weight;
                    dealt[d++] = (byte) ports[links[i]];
                }
            }
            if (d - roundStart == linkCount) {
                int rounds = (end - d) / linkCount;
                repeatRound(roundStart, linkCount, rounds);
                d += rounds * linkCount;
                least += rounds;
            }
        }
    }

    /** Once every link has had a turn in one round, their loads are level, and each further round is the same. */
    private void repeatRound(int start, int linkCount, int rounds) {
        int total = (rounds + 1) * linkCount;
        for (int done = linkCount; done < total; done *= 2) {
            System.arraycopy(dealt, start, dealt, start + done, Math.min(done, total - done));
        }
        for (int i = 0; i < linkCount; i++) {
            load[links[i]] += rounds;
        }
    }

    private static void spread(byte[] exitPorts, int[] lids, byte[] table) {
        for (int d = 0; d < exitPorts.length; d++) {
            table[lids[d]] = exitPorts[d];
        }
    }

    /** The last destinations add no load, so each link in turn, from the least loaded, takes all that it may. */
    private void fillLast(byte[] table) {
        for (int link = 0; link < ports.length; link++) {
            links[link] = load[link] << Byte.SIZE | link;
        }
        Arrays.sort(links, 0, ports.length);
        System.arraycopy(destinations.lastTargets, 0, unserved, 0, unserved.length);
        for (int i = 0; i < ports.length; i++) {
            int link = links[i] & 0xFF;
            serve(targetsByLink[link], (byte) ports[link], table);
        }
    }

    private void serve(long[] targets, byte port, byte[] table) {
        int[] lids = destinations.lidOfTarget;
        for (int word = 0; word < targets.length; word++) {
            for (long bits = targets[word] & unserved[word]; bits != 0; bits &= bits - 1) {
                table[lids[word * Long.SIZE + Long.numberOfTrailingZeros(bits)]] = port;
            }
            unserved[word] &= ~targets[word];
        }
    }

    private static boolean contains(long[] set, int bit) {
        return (set[bit >>> 6] & 1L << bit) != 0;
    }
}
