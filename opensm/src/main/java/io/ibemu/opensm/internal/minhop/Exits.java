package io.ibemu.opensm.internal.minhop;

import io.ibemu.opensm.routing.SwitchGraph;
import java.util.Arrays;

/** Says which of a switch's links an engine allows towards a target switch. Called from several threads. */
public interface Exits {
    /** Lists the allowed links, as ascending indices into {@link SwitchGraph#linkPorts}, and returns their count. */
    int list(int sw, int target, byte[] links);

    /**
     * The same answers for all targets at once.
     *
     * @param targets every switch; bit i of a set stands for {@code targets[i]}
     */
    default Sets asSets(int[] targets) {
        return (sw, targetsByLink) -> {
            byte[] links = new byte[targetsByLink.length];
            for (long[] set : targetsByLink) {
                Arrays.fill(set, 0);
            }
            for (int bit = 0; bit < targets.length; bit++) {
                for (int i = list(sw, targets[bit], links) - 1; i >= 0; i--) {
                    targetsByLink[links[i] & 0xFF][bit / Long.SIZE] |= 1L << bit;
                }
            }
        };
    }

    /** Exits as sets of targets, 64 to a word. */
    interface Sets {
        /** Overwrites a row for each link of a switch with the targets that it may serve. There may be rows to spare. */
        void write(int sw, long[][] targetsByLink);
    }

    /** Every link on a shortest way. */
    final class Shortest implements Exits {
        private final SwitchGraph graph;

        public Shortest(SwitchGraph graph) {
            this.graph = graph;
        }

        @Override
        public int list(int sw, int target, byte[] links) {
            byte[][] distances = graph.distances();
            byte nearer = (byte) (distances[sw][target] - 1);
            int[] neighbours = graph.neighbours(sw);
            int count = 0;
            for (int link = 0; link < neighbours.length; link++) {
                if (distances[neighbours[link]][target] == nearer) {
                    links[count++] = (byte) link;
                }
            }
            return count;
        }

        @Override
        public Sets asSets(int[] targets) {
            return new ShortestSets(graph, targets);
        }
    }
}
