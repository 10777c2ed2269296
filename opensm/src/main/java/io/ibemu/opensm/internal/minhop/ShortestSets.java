package io.ibemu.opensm.internal.minhop;

import io.ibemu.opensm.routing.SwitchGraph;

/**
 * The links on shortest ways, to 64 targets at a time. Two neighbours' distances from a target differ by at most one, so
 * their two lowest bits tell which is nearer.
 */
final class ShortestSets implements Exits.Sets {
    private final SwitchGraph graph;

    /** For each switch, the targets whose distance has bit 0 set. */
    private final long[][] low;

    /** And those whose distance has bit 1 set. */
    private final long[][] high;

    private final long[][] reached;

    /** Searches breadth first, from all targets at once. */
    ShortestSets(SwitchGraph graph, int[] targets) {
        this.graph = graph;
        int size = graph.size();
        int words = (size + Long.SIZE - 1) / Long.SIZE;
        low = new long[size][words];
        high = new long[size][words];
        long[][] within = new long[size][words];
        long[][] next = new long[size][words];
        for (int bit = 0; bit < size; bit++) {
            within[targets[bit]][bit / Long.SIZE] = 1L << bit;
        }
        boolean grew = true;
        for (int distance = 1; grew && distance <= SwitchGraph.FAR; distance++) {
            grew = false;
            for (int sw = 0; sw < size; sw++) {
                grew |= widen(sw, distance, within, next[sw]);
            }
            long[][] spare = within;
            within = next;
            next = spare;
        }
        reached = within;
    }

    @Override
    public void write(int sw, long[][] targetsByLink) {
        int[] neighbours = graph.neighbours(sw);
        for (int link = 0; link < neighbours.length; link++) {
            findNearer(sw, neighbours[link], targetsByLink[link]);
        }
    }

    /** Adding 1 to the neighbour's distance flips its low bit, and carries that bit into the high one. */
    private void findNearer(int sw, int neighbour, long[] targets) {
        long[] ownLow = low[sw];
        long[] ownHigh = high[sw];
        long[] ownReached = reached[sw];
        long[] otherLow = low[neighbour];
        long[] otherHigh = high[neighbour];
        for (int word = 0; word < targets.length; word++) {
            targets[word] = ownReached[word]
                    & (ownLow[word] ^ otherLow[word])
                    & ~(ownHigh[word] ^ otherHigh[word] ^ otherLow[word]);
        }
    }

    /** Finds the targets within a distance of a switch from those within one less, and tells whether any is new. */
    private boolean widen(int sw, int distance, long[][] within, long[] wider) {
        long[] before = within[sw];
        System.arraycopy(before, 0, wider, 0, wider.length);
        for (int neighbour : graph.neighbours(sw)) {
            addAll(wider, within[neighbour]);
        }
        long lowMask = -(distance & 1);
        long highMask = -(distance >> 1 & 1);
        long any = 0;
        for (int word = 0; word < wider.length; word++) {
            long added = wider[word] & ~before[word];
            low[sw][word] |= added & lowMask;
            high[sw][word] |= added & highMask;
            any |= added;
        }
        return any != 0;
    }

    private static void addAll(long[] set, long[] more) {
        for (int word = 0; word < set.length; word++) {
            set[word] |= more[word];
        }
    }
}
