package io.ibemu.core.kapi.wire;

import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;

/**
 * Breaks and mends cables. A change reaches the wire at once, and the routes only when the subnet manager has swept.
 * A link that comes back stays in Init until then.
 * Packets that are already on a cable still arrive. Each call sets a state, and one that changes nothing does nothing.
 */
public interface LinkFaults {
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
}
