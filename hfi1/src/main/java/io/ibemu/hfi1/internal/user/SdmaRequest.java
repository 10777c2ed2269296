package io.ibemu.hfi1.internal.user;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import org.agrona.collections.IntArrayList;

/** What a process writes to the device to have data sent. It may be reused once the call has returned. */
public final class SdmaRequest {
    /**
     * Each packet starts as a copy of this one, whose payload is the protocol's own header. The PSN counts up, and only the
     * last packet asks for an acknowledgement.
     */
    public final Packet template = new PacketPool().take();

    /** The lengths of the buffers that hold the data. */
    public final IntArrayList vectors = new IntArrayList();

    /** Where the data starts in the process's memory. */
    public long address;
    /** Where the process will look for the outcome. */
    public int slot;

    /** The VL that the process believes its SL to have. */
    public int vl;

    public int packets;

    /** How many of them the process has sent before. Only a counter needs it. */
    public int resentPackets;

    /** The most data in a packet. */
    public int fragmentBytes;

    /** Whether the data goes straight into buffers that the receiver has named, and not into its eager queue. */
    public boolean expected;

    /** The length of an expected request's list of those buffers. */
    public int tids;
}
