package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.packet.Headers;

/** What {@code perfquery} shows for a port at one moment, and some things that no real port counts. */
public final class PortCounters {
    public long xmitPackets;
    public long rcvPackets;

    /** Data is counted in 4-byte words. */
    public long xmitWords;

    public long rcvWords;
    public long xmitDiscards;
    public long rcvErrors;
    public long linkDowned;

    /** The time for which it had a packet to send and no credits: PortXmitWait. */
    public long xmitWaitPs;

    /** The packets that met congestion at it, and those of them that it has marked with a FECN. */
    public long congestedPackets;

    public long markedPackets;

    /** The time spent sending. */
    public long busyPs;

    /** The time spent turning round packets for itself. */
    public long loopbackPs;

    /** Whether its link is down or not yet active again, and for how long it has been in all. */
    public boolean down;

    public long downPs;

    /** The part of that time for which the link was back, and waited in Init for a sweep. */
    public long initPs;

    /** Packets for an adapter's port that were dropped, anywhere, for want of a route. */
    public long unroutedPackets;

    /** The bytes that it has put on its link. PortXmitData leaves out each packet's VCRC. */
    public long xmitWireBytes() {
        return xmitWords * Integer.BYTES + xmitPackets * Headers.VCRC_BYTES;
    }
}
