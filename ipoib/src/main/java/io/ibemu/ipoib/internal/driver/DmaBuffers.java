package io.ibemu.ipoib.internal.driver;

import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.kapi.device.IbPd;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Registered memory for packets, in equal slots. A request has two segments: the part of its packet that is stored, in
 * its slot, and the rest in a region that all slots share. Sends take real zeros from there, so that a capture shows
 * the bytes that the checksums cover. Receives throw the rest away.
 */
final class DmaBuffers {
    private final MemoryRegion slots;
    private final MemoryRegion rest;
    private final UnsafeBuffer memory;
    private final int headroomBytes;
    private final int maxPacketBytes;
    private final int slotBytes;

    private DmaBuffers(IbPd pd, NetBuffers buffers, int count, int headroomBytes, MemoryRegion rest) {
        this.headroomBytes = headroomBytes;
        this.rest = rest;
        maxPacketBytes = (int) rest.length();
        slotBytes = headroomBytes + buffers.storedBytes(maxPacketBytes);
        slots = pd.registerMemory(count * slotBytes, Access.LOCAL_WRITE);
        memory = new UnsafeBuffer(slots.buffer());
    }

    static DmaBuffers forSends(IbPd pd, NetBuffers buffers, int count, int maxPacketBytes) {
        return new DmaBuffers(pd, buffers, count, 0, pd.registerMemory(maxPacketBytes));
    }

    /** The headroom is what the adapter leaves before each packet. */
    static DmaBuffers forReceives(IbPd pd, NetBuffers buffers, int count, int headroomBytes, int maxPacketBytes) {
        return new DmaBuffers(pd, buffers, count, headroomBytes, pd.registerLengthOnly(maxPacketBytes));
    }

    /** Makes a request the send of a packet from the slot that it is mapped to. */
    void gather(SendRequest request, long id, NetBuffer packet) {
        int storedBytes = packet.write(memory, packet.mapping * slotBytes);
        request.send(id, slots, (long) packet.mapping * slotBytes, storedBytes);
        request.second.set(rest, 0, packet.bytes() - storedBytes);
    }

    /** Makes a request a receive into a slot. */
    void scatter(ReceiveRequest request, long id, int slot) {
        request.into(id, slots, (long) slot * slotBytes, slotBytes);
        request.second.set(rest, 0, headroomBytes + maxPacketBytes - slotBytes);
    }

    /** Copies out what a receive of some length has left in a slot. */
    NetBuffer take(NetBuffers buffers, int slot, int receivedBytes) {
        NetBuffer packet = buffers.take(receivedBytes - headroomBytes);
        packet.read(memory, slot * slotBytes + headroomBytes);
        return packet;
    }

    void close() {
        slots.close();
        rest.close();
    }
}
