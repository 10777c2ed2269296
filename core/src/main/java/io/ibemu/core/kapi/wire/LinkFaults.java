package io.ibemu.core.kapi.wire;

import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.OptionalLong;

/**
 * Breaks and mends cables. A change reaches the wire at once, and the routes only when the subnet manager has swept.
 * A link that comes back stays in Init until then.
 * Packets that are already on a cable still arrive. Each call sets a state, and one that changes nothing does nothing.
 */
public interface LinkFaults {
    /** A port that corrupts a share of what it sends, and the packets that it will send before the next such one. */
    record Corruption(Port port, double share, long cleanPackets) {}

    /** Pulls the cable of a port, or plugs it back. */
    void setLinkDown(Port port, boolean down);

    /** Switches a node off or on. A cable that was pulled as well stays pulled. */
    void setNodeDown(Node node, boolean down);

    /** Has a link train at another rate. */
    void setRate(Port port, LinkRate rate);

    /** Has a share of a link's packets, in both directions, fail their CRC. */
    void setCorruption(Port port, double share);

    /** Has the subnet manager pass over traps, and find a change only by a timed sweep: never, if the interval is 0. */
    void sweepOnlyEvery(long intervalPs);

    /** The time until the sweep that is pending, if one is. */
    OptionalLong untilSweepPs();

    List<Corruption> corruptions();

    /** Brings sweeps nearer by a time that the loop does not play. It must end before any pending one. */
    void skipTime(long lengthPs);

    /** Brings a port's next corrupt packet nearer by some that are not played. */
    void skipCleanPackets(Port port, long packets);
}
