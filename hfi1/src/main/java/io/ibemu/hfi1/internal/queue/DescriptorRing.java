package io.ibemu.hfi1.internal.queue;

import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.ring.Entry;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.core.kapi.ring.RingMemory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An SDMA engine's off-heap ring, and the host memory that it points to. A packet is one descriptor for its headers and
 * one for each fragment of its payload, and enters whole or not at all.
 *
 * <pre>
 *  0         8       12              16
 *  | address | bytes | last of packet |
 * </pre>
 */
public final class DescriptorRing {
    public static final int DESCRIPTOR_BYTES = 16;

    private final Ring ring;
    private final @Nullable Packet[] memory;
    private final Descriptor driverView = new Descriptor();
    private final Descriptor chipView = new Descriptor();

    /** The slots are a power of two, and one always stays empty. */
    public DescriptorRing(RingMemory ringMemory, int slots) {
        ring = new Ring(ringMemory, slots - 1, DESCRIPTOR_BYTES);
        memory = new Packet[slots];
    }

    public int capacity() {
        return ring.capacity();
    }

    public long head() {
        return ring.head();
    }

    public long tail() {
        return ring.tail();
    }

    /** Driver: lends the chip a packet, for which there must be room, until the head has passed it. */
    public void add(Packet packet, Fragments payload) {
        if (ring.room() < payload.descriptors()) {
            throw new IllegalStateException(payload.descriptors() + " descriptors do not fit in " + ring.room());
        }
        int address = (int) ring.tail() & (memory.length - 1);
        memory[address] = packet;
        for (int i = 0; i <= payload.count(); i++) {
            ring.claim(driverView);
            driverView.write(address, i == 0 ? Headers.bytes(packet) : payload.bytes(i - 1), i == payload.count());
        }
        ring.publish();
    }

    /** Chip: the packet whose descriptors start at a position. */
    public Packet packetAt(long position) {
        ring.read(position, chipView);
        return Objects.requireNonNull(memory[chipView.address()]);
    }

    /** Chip: the length of one descriptor's data. */
    public int bytesAt(long position) {
        ring.read(position, chipView);
        return chipView.bytes();
    }

    /** Chip: whether a descriptor ends its packet. */
    public boolean isLast(long position) {
        ring.read(position, chipView);
        return chipView.isLast();
    }

    /** Chip: moves the head. */
    public void releaseTo(long position) {
        ring.releaseTo(position);
    }

    private static final class Descriptor extends Entry {
        private static final int ADDRESS = 0;
        private static final int BYTES = 8;
        private static final int LAST = 12;

        void write(int address, int bytes, boolean last) {
            buffer.putLong(offset + ADDRESS, address);
            buffer.putInt(offset + BYTES, bytes);
            buffer.putInt(offset + LAST, last ? 1 : 0);
        }

        int address() {
            return (int) buffer.getLong(offset + ADDRESS);
        }

        int bytes() {
            return buffer.getInt(offset + BYTES);
        }

        boolean isLast() {
            return buffer.getInt(offset + LAST) != 0;
        }
    }
}
