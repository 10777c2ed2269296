package io.ibemu.ipoib.internal.packet;

import java.util.ArrayDeque;

/** One interface's packet buffers. It counts those in use, and refuses to free one twice. */
public final class NetBuffers {
    private final ArrayDeque<NetBuffer> spare = new ArrayDeque<>();
    private final boolean carriesPayload;
    private int inUse;

    /** @param carriesPayload whether packets store all their bytes, or only their headers */
    public NetBuffers(boolean carriesPayload) {
        this.carriesPayload = carriesPayload;
    }

    public boolean carriesPayload() {
        return carriesPayload;
    }

    /** How much is stored of a packet of some length. */
    public int storedBytes(int bytes) {
        return carriesPayload ? bytes : Math.min(bytes, NetBuffer.HEADER_ROOM_BYTES);
    }

    /** A packet of zeros. */
    public NetBuffer take(int bytes) {
        NetBuffer packet = spare.isEmpty() ? new NetBuffer() : spare.removeLast();
        packet.reset(bytes, storedBytes(bytes));
        packet.taken = true;
        inUse++;
        return packet;
    }

    /** Adds the end of one packet to another. */
    public void append(NetBuffer packet, NetBuffer source, int from) {
        int at = packet.bytes();
        int count = source.bytes() - from;
        packet.extend(at + count, storedBytes(at + count));
        packet.fill(at, (byte) 0);
        packet.copyFrom(source, from, at, count);
    }

    public void free(NetBuffer packet) {
        if (!packet.taken) {
            throw new IllegalStateException("a packet buffer was freed twice");
        }
        packet.taken = false;
        inUse--;
        spare.addLast(packet);
    }

    /** Empties a queue. */
    public void freeAll(ArrayDeque<NetBuffer> queue) {
        while (!queue.isEmpty()) {
            free(queue.removeFirst());
        }
    }

    public int inUse() {
        return inUse;
    }
}
