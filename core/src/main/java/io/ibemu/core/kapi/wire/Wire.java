package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;

/** The links and switches of a subnet. */
public interface Wire {
    EventLoop loop();

    /** The tables that it forwards by. */
    Subnet subnet();

    /** The fabric as it was built, whatever has failed since. */
    Topology topology();

    /** A cabled port of an adapter, for its device. */
    EndPort endPort(Port port);

    LinkFaults faults();

    /** Shows a tap each packet that leaves a cabled port. */
    void tap(Port port, Tap tap);

    /** What a cabled port has counted so far. */
    PortCounters counters(Port port);

    /** Packets other than acknowledgements that reached an adapter. */
    long dataPacketsDelivered();

    long acksDelivered();

    long linkTraversals();

    /** Packets that the wire or a device holds: 0 once the fabric has drained. */
    int packetsInUse();

    /** Credits spent and not yet returned, in blocks: 0 once the fabric has drained. */
    long creditsOutstanding();
}
