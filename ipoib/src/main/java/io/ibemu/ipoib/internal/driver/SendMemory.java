package io.ibemu.ipoib.internal.driver;

import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.kapi.device.IbPd;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Registered memory for the packets that are posted, in equal slots. It grows with their number. A request has two
 * segments: the part of its packet that is stored, in its slot, and the rest in a region of real zeros, so that a capture
 * shows the bytes that the checksums cover.
 */
final class SendMemory {
    private static final int SLOTS_PER_REGION = 32;

    private final IbPd pd;
    private final int maxPacketBytes;
    private final int slotBytes;
    private final List<MemoryRegion> regions = new ArrayList<>();
    private final List<UnsafeBuffer> views = new ArrayList<>();
    private final IntArrayList freeSlots = new IntArrayList();
    private @Nullable MemoryRegion zeros;
    private int slots;

    SendMemory(IbPd pd, NetBuffers buffers, int maxPacketBytes) {
        this.pd = pd;
        this.maxPacketBytes = maxPacketBytes;
        slotBytes = buffers.storedBytes(maxPacketBytes);
    }

    boolean holds(NetBuffer packet) {
        return packet.bytes() <= maxPacketBytes;
    }

    /** Copies a packet into a free slot, and makes a request its send. */
    void map(SendRequest request, long id, NetBuffer packet) {
        packet.mapping = freeSlots.isEmpty() ? newSlot() : freeSlots.popInt();
        int region = packet.mapping / SLOTS_PER_REGION;
        int offset = packet.mapping % SLOTS_PER_REGION * slotBytes;
        int storedBytes = packet.write(views.get(region), offset);
        if (zeros == null) {
            zeros = pd.registerMemory(maxPacketBytes);
        }
        request.send(id, regions.get(region), offset, storedBytes);
        request.second.set(zeros, 0, packet.bytes() - storedBytes);
    }

    void unmap(NetBuffer packet) {
        freeSlots.pushInt(packet.mapping);
    }

    void close() {
        regions.forEach(MemoryRegion::close);
        if (zeros != null) {
            zeros.close();
        }
    }

    private int newSlot() {
        if (slots % SLOTS_PER_REGION == 0) {
            MemoryRegion region = pd.registerMemory(SLOTS_PER_REGION * slotBytes);
            regions.add(region);
            views.add(new UnsafeBuffer(region.buffer()));
        }
        return slots++;
    }
}
