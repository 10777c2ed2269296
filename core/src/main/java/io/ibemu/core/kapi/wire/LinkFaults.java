package io.ibemu.core.kapi.wire;

import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.OptionalLong;

/**
 * Breaks and mends cables. A change reaches the wire at once, and the routes only as the subnet manager sweeps.
 * A link that comes back trains, and then stays in Init until a sweep has made it active.
 * Packets that are already on a cable still arrive. Each call sets a state, and one that changes nothing does nothing.
 */
public interface LinkFaults {
    /**
     * A port that corrupts some of what it sends.
     *
     * @param share of the packets, whatever their length
     * @param cleanPackets how many it will send before that share takes the next
     * @param cleanBytes how many it will send before the next wrong bit
     */
    record Corruption(Port port, double share, double bitErrorRate, long cleanPackets, long cleanBytes) {
        /** The chance that a packet of some length is corrupted. */
        public double chance(double wireBytes) {
            double ofBits = -StrictMath.expm1(wireBytes * Byte.SIZE * StrictMath.log1p(-bitErrorRate));
            return share + (1 - share) * ofBits;
        }
    }

    /** Pulls the cable of a port, or plugs it back. */
    void setLinkDown(Port port, boolean down);

    /** Switches a node off or on. A cable that was pulled as well stays pulled. */
    void setNodeDown(Node node, boolean down);

    /** Has a link run at another rate, without a break. */
    void setRate(Port port, LinkRate rate);

    /** Has a link that is up go down, and train again at once. */
    void retrain(Port port);

    /** Has a share of a link's packets, in both directions, fail their CRC. */
    void setCorruption(Port port, double share);

    /** Has a share of a link's bits, in both directions, arrive wrong. Their packets fail their CRC. */
    void setBitErrorRate(Port port, double rate);

    /** Call it before any fault. Without it, the fabric recovers {@linkplain Recovery#AT_ONCE at once}. */
    void setRecovery(Recovery recovery);

    /** Has the subnet manager pass over traps, and find a change only by a timed sweep: never, if the interval is 0. */
    void sweepOnlyEvery(long intervalPs);

    /** The time until a link has trained, or a sweep starts or takes its next step; empty if none of that is under way. */
    OptionalLong untilStepPs();

    /** Has an action follow each such step, and each change of that time. */
    void onRecoveryStep(Runnable action);

    void watchLosses(LossWatch watch);

    List<Corruption> corruptions();

    /** Moves on by a time that the loop does not play: at most {@link #untilStepPs}. */
    void skipTime(long lengthPs);

    /** Brings a port's next corrupt packet nearer by some traffic that is not played. */
    void skipCleanTraffic(Port port, long packets, long bytes);
}
