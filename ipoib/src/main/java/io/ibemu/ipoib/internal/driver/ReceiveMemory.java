package io.ibemu.ipoib.internal.driver;

import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.verbs.Access;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.kapi.device.IbPd;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Registered memory for a ring of receives, in equal slots. A request has two segments: the part of its packet that is
 * stored, in its slot, and the rest, which is thrown away.
 */
final class ReceiveMemory {
    private final MemoryRegion slots;
    private final MemoryRegion rest;
    private final UnsafeBuffer memory;
    private final int headroomBytes;
    private final int maxPacketBytes;
    private final int slotBytes;

    /** @param headroomBytes what the adapter leaves before each packet */
    ReceiveMemory(IbPd pd, NetBuffers buffers, int count, int headroomBytes, int maxPacketBytes) {
        this.headroomBytes = headroomBytes;
        this.maxPacketBytes = maxPacketBytes;
        rest = pd.registerLengthOnly(maxPacketBytes);
        slotBytes = headroomBytes + buffers.storedBytes(maxPacketBytes);
        slots = pd.registerMemory(count * slotBytes, Access.LOCAL_WRITE);
        memory = new UnsafeBuffer(slots.buffer());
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
