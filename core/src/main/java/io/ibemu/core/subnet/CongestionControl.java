package io.ibemu.core.subnet;

import java.util.List;
import java.util.Set;

/** InfiniBand's congestion control: switches mark packets with a FECN, and adapters slow down at each BECN. */
public record CongestionControl(Marking marking, Throttling throttling) {

    /**
     * When a switch marks a packet.
     *
     * @param threshold 0 never, 1 at a nearly full buffer, and up to 15 ever earlier
     * @param leastBlocks a packet of fewer credits is not marked
     * @param packetsBetween the mean number of packets that pass between two marks
     * @param victimPorts the numbers of the ports that mark even while they wait for credits
     */
    public record Marking(int threshold, int leastBlocks, int packetsBetween, Set<Integer> victimPorts) {

        public static final int HIGHEST_THRESHOLD = 15;

        public Marking {
            victimPorts = Set.copyOf(victimPorts);
        }
    }

    /**
     * How an adapter's port answers BECNs.
     *
     * @param bySl whether all QPs of an SL slow down together, and not each by itself
     * @param levels one for each SL
     * @param table the CCT: for each value of the index, the gap after a packet
     */
    public record Throttling(boolean bySl, List<Level> levels, List<Gap> table) {

        public Throttling {
            levels = List.copyOf(levels);
            table = List.copyOf(table);
        }
    }

    /**
     * How the index into the table, the CCTI, moves on one SL.
     *
     * @param timerPs it falls by one so often; never, if this is 0
     * @param increase what a BECN adds
     * @param least it never falls below this
     */
    public record Level(long timerPs, int increase, int least) {

        /** That of an SL which is not controlled. */
        public static final Level OFF = new Level(0, 0, 0);
    }

    /** An entry of the CCT. */
    public record Gap(int shift, int multiplier) {

        /** How long a sender rests after a packet that takes so long on its link. */
        public long afterPs(long packetPs) {
            return (packetPs >> shift) * multiplier;
        }
    }
}
