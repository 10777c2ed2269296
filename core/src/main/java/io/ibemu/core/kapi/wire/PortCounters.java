package io.ibemu.core.kapi.wire;

/** What {@code perfquery} shows for a port at one moment, and how busy its transmitter was. */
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

    /** The time spent sending. */
    public long busyPs;
}
