package io.ibemu.opensm.internal.minhop;

import io.ibemu.core.subnet.Subnet;
import java.util.Arrays;

/**
 * Chooses a switch's exits for the destinations before {@link Destinations#loadingEnd}. Those that follow each other and may
 * take the same links, as most do in a tree, are dealt to the links in rounds. That gives what a search for the least load
 * would give for each.
 */
final class Dealer {
    private static final int ELSEWHERE = -1;
    private static final int NO_SWITCH_YET = -2;

    private final Destinations destinations;

    /** The part of a set of targets that those destinations are on, in words. */
    private final int words;

    private final long lastWordMask;

    /** The targets that each link may serve, but for those that only the last destinations are on. */
    private final long[][] targetsByLink;

    /** The targets that may take other links than the target before them. */
    private final long[] unlike;

    private final byte[] dealt;

    /** The links that the destinations being dealt may take. */
    private final int[] links;

    private final int[] load;
    private int[] ports = {};
    private int[] linksByLoad = {};

    /** The place of the switch among those targets, or {@link #ELSEWHERE}. */
    private int own = NO_SWITCH_YET;

    Dealer(Destinations destinations, int mostLinks) {
        this.destinations = destinations;
        words = (destinations.loadingTargets + Long.SIZE - 1) / Long.SIZE;
        lastWordMask = -1L >>> (words * Long.SIZE - destinations.loadingTargets);
        targetsByLink = new long[mostLinks][words];
        unlike = new long[words];
        dealt = new byte[destinations.loadingEnd];
        links = new int[mostLinks];
        load = new int[mostLinks];
    }

    /** Deals for a switch, or returns false if the exits are bound to be those of the switch before. */
    boolean deal(int sw, int[] linkPorts, long[][] allowed) {
        int place = destinations.placeOfTarget[sw] < destinations.loadingTargets
                ? destinations.placeOfTarget[sw]
                : ELSEWHERE;
        boolean changed = place != own || !Arrays.equals(linkPorts, ports);
        own = place;
        ports = linkPorts;
        for (int link = 0; link < ports.length; link++) {
            changed |= update(targetsByLink[link], allowed[link]);
        }
        if (changed) {
            dealAll();
        }
        return changed;
    }

    /** The port for each destination. */
    byte[] exits() {
        return dealt;
    }

    /** From the least loaded. */
    int[] linksByLoad() {
        return linksByLoad;
    }

    private boolean update(long[] targets, long[] allowed) {
        long differences = 0;
        for (int word = 0; word < words; word++) {
            long now = word < words - 1 ? allowed[word] : allowed[word] & lastWordMask;
            differences |= now ^ targets[word];
            targets[word] = now;
        }
        return differences != 0;
    }

    private void dealAll() {
        Arrays.fill(load, 0);
        Arrays.fill(unlike, 0);
        for (int link = 0; link < ports.length; link++) {
            markChanges(targetsByLink[link]);
        }
        for (int first = 0, end; first < dealt.length; first = end) {
            int target = destinations.place[first];
            if (target == own) {
                end = destinations.runEnd[first];
                System.arraycopy(destinations.lastPort, first, dealt, first, end - first);
            } else {
                end = endOfLike(first);
                dealInRounds(first, end, listLinks(target));
            }
        }
        sortLinks();
    }

    private void sortLinks() {
        linksByLoad = new int[ports.length];
        for (int link = 0; link < ports.length; link++) {
            linksByLoad[link] = load[link] << Byte.SIZE | link;
        }
        Arrays.sort(linksByLoad);
        for (int i = 0; i < ports.length; i++) {
            linksByLoad[i] &= 0xFF;
        }
    }

    private void markChanges(long[] targets) {
        long carry = 0;
        for (int word = 0; word < targets.length; word++) {
            unlike[word] |= targets[word] ^ (targets[word] << 1 | carry);
            carry = targets[word] >>> (Long.SIZE - 1);
        }
    }

    /** Where the destinations end that add load as the first does, and may take its links. */
    private int endOfLike(int first) {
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

    private void dealInRounds(int first, int end, int linkCount) {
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
            if (d < end && d - roundStart == linkCount) {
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

    private static boolean contains(long[] set, int bit) {
        return (set[bit >>> 6] & 1L << bit) != 0;
    }
}
