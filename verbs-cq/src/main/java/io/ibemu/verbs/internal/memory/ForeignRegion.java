package io.ibemu.verbs.internal.memory;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.kapi.device.ForeignMemory;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/** A region over the memory of another process. */
final class ForeignRegion extends Region {
    private final ForeignMemory memory;
    private final UnsafeBuffer word = new UnsafeBuffer(new byte[Long.BYTES]);
    private boolean lost;

    ForeignRegion(int key, long address, long length, int domain, int access, ForeignMemory memory) {
        super(key, address, length, domain, access, null, memory::writeLanded);
        this.memory = memory;
    }

    @Override
    public boolean isForeign() {
        return true;
    }

    @Override
    public boolean isLost() {
        return lost;
    }

    @Override
    public boolean isOrphaned() {
        return memory.isOrphaned();
    }

    @Override
    public void willRead(long end, boolean begins) {
        memory.willRead(end - address, begins);
    }

    @Override
    public long getLong(long at) {
        willRead(at + Long.BYTES, true);
        lost |= !memory.read(at - address, word.byteArray(), 0, Long.BYTES);
        return word.getLong(0, ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public void putLong(long at, long value) {
        word.putLong(0, value, ByteOrder.LITTLE_ENDIAN);
        memory.write(at - address, word.byteArray(), 0, Long.BYTES);
    }

    @Override
    public void copyTo(Packet packet, int payloadOffset, long from, int count) {
        lost |= !memory.read(from - address, packet.reserveData(payloadOffset + count), payloadOffset, count);
    }

    @Override
    public void copyFrom(Packet packet, int payloadOffset, long to, int count) {
        if (packet.dataBytes > payloadOffset) {
            memory.write(to - address, packet.data(), payloadOffset, Math.min(count, packet.dataBytes - payloadOffset));
        }
    }
}
