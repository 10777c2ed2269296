package io.ibemu.ipoib.internal.packet;

import io.ibemu.core.kapi.packet.Packet;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.agrona.BitUtil;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A packet from its IPoIB header on, as a host holds it. It has one owner at a time.
 *
 * <p>Only a prefix of its bytes is stored, and the rest are zeros. Where lengths are all that matter, that prefix is
 * just long enough for any headers. Zeros add nothing to a checksum, so the checksums are right either way.
 *
 * <pre>
 * 0 | EtherType:16 | reserved:16 | ARP or IPv4 ...
 * </pre>
 */
public final class NetBuffer {
    public static final int LINK_HEADER_BYTES = 4;
    public static final int TYPE_IPV4 = 0x0800;
    public static final int TYPE_ARP = 0x0806;

    /** Room for the longest headers, and the first few bytes after them. */
    public static final int HEADER_ROOM_BYTES = 88;

    private static final ByteOrder NETWORK = ByteOrder.BIG_ENDIAN;

    /** The neighbour that it goes to, or {@link Ipv4#BROADCAST}. */
    public int nextHop;

    /** The stretch of registered memory that it occupies while it is posted. */
    public int mapping;

    /** The channel that it leaves by or came by, in the order of their opening. */
    public int channel;
    /** The data in each TCP segment that it stands for, on its way to LSO or from GRO. 0 for a packet of the wire. */
    public int segmentBytes;
    /** The LID that it came from. */
    public int sourceLid;
    /** When it reached its socket. */
    public long queuedPs;

    boolean taken;

    private final UnsafeBuffer stored = new UnsafeBuffer(new byte[HEADER_ROOM_BYTES]);
    private int storedBytes;
    private int bytes;

    NetBuffer() {}

    /** The length, with the IPoIB header. */
    public int bytes() {
        return bytes;
    }

    public int etherType() {
        return getShort(0);
    }

    public void etherType(int type) {
        putShort(0, type);
    }

    /** Cuts the packet short. */
    public void trim(int newBytes) {
        bytes = newBytes;
        storedBytes = Math.min(storedBytes, newBytes);
    }

    /** Sets the stored bytes from an offset on. */
    public void fill(int from, byte value) {
        if (from < storedBytes) {
            stored.setMemory(from, storedBytes - from, value);
        }
    }

    /** Copies as much of a stretch as both packets store. */
    public void copyFrom(NetBuffer source, int from, int to, int count) {
        int common = Math.min(count, Math.min(source.storedBytes - from, storedBytes - to));
        if (common > 0) {
            stored.putBytes(to, source.stored, from, common);
        }
    }

    /** Takes the stored prefix from memory. */
    public void read(DirectBuffer memory, int offset) {
        memory.getBytes(offset, stored, 0, storedBytes);
    }

    /** Puts the stored prefix into memory, and returns its length. */
    public int write(MutableDirectBuffer memory, int offset) {
        memory.putBytes(offset, stored, 0, storedBytes);
        return storedBytes;
    }

    /** Takes the stored prefix from a datagram, which has at least as much. */
    public void read(Packet datagram) {
        stored.putBytes(0, datagram.data(), 0, storedBytes);
    }

    public void getBytes(int at, byte[] into) {
        stored.getBytes(at, into);
    }

    public void putBytes(int at, byte[] from) {
        stored.putBytes(at, from);
    }

    public void getBytes(int at, byte[] into, int offset, int count) {
        stored.getBytes(at, into, offset, count);
    }

    public void putBytes(int at, byte[] from, int offset, int count) {
        stored.putBytes(at, from, offset, count);
    }

    public long getLong(int at) {
        return stored.getLong(at, NETWORK);
    }

    public void putLong(int at, long value) {
        stored.putLong(at, value, NETWORK);
    }

    int getInt(int at) {
        return stored.getInt(at, NETWORK);
    }

    void putInt(int at, int value) {
        stored.putInt(at, value, NETWORK);
    }

    int getShort(int at) {
        return Short.toUnsignedInt(stored.getShort(at, NETWORK));
    }

    void putShort(int at, int value) {
        stored.putShort(at, (short) value, NETWORK);
    }

    int getByte(int at) {
        return Byte.toUnsignedInt(stored.getByte(at));
    }

    /** The Internet checksum (RFC 1071) of a stretch and some further words. It is 0 if they hold their own. */
    int checksum(int from, int to, long furtherWords) {
        int end = Math.min(to, storedBytes);
        long sum = furtherWords;
        int at = from;
        for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
            sum += Integer.toUnsignedLong(getInt(at));
        }
        for (int shift = 24; at < end; at++, shift -= Byte.SIZE) {
            sum += (long) getByte(at) << shift;
        }
        while (sum > 0xffff) {
            sum = (sum & 0xffff) + (sum >>> Short.SIZE);
        }
        return (int) ~sum & 0xffff;
    }

    /** Adds room for more, and keeps what is stored. */
    void extend(int newBytes, int newStoredBytes) {
        if (stored.capacity() < newStoredBytes) {
            stored.wrap(Arrays.copyOf(stored.byteArray(), BitUtil.findNextPositivePowerOfTwo(newStoredBytes)));
        }
        bytes = newBytes;
        storedBytes = newStoredBytes;
    }

    void reset(int newBytes, int newStoredBytes) {
        if (stored.capacity() < newStoredBytes) {
            stored.wrap(new byte[BitUtil.findNextPositivePowerOfTwo(newStoredBytes)]);
        }
        bytes = newBytes;
        storedBytes = newStoredBytes;
        channel = 0;
        segmentBytes = 0;
        fill(0, (byte) 0);
    }
}
