package io.ibemu.verbs.internal.memory;

import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.Access;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A registered stretch of addresses. It may have no bytes behind it, when only lengths matter. */
public sealed class Region permits ForeignRegion {
    public static final int LOCAL_READ = 0;
    public static final int LOCAL_WRITE = 1 << Access.LOCAL_WRITE.ordinal();
    public static final int REMOTE_WRITE = 1 << Access.REMOTE_WRITE.ordinal();
    public static final int REMOTE_READ = 1 << Access.REMOTE_READ.ordinal();
    public static final int REMOTE_ATOMIC = 1 << Access.REMOTE_ATOMIC.ordinal();
    public static final int ALL_ACCESS = flagsOf(Access.values());

    public final int key;
    public final long address;
    public final long length;
    private final int domain;
    private final int access;
    private @Nullable UnsafeBuffer bytes;
    private final @Nullable Signal written;
    private boolean registered = true;
    private long placedBytes;

    Region(
            int key,
            long address,
            long length,
            int domain,
            int access,
            @Nullable UnsafeBuffer bytes,
            @Nullable Signal written) {
        this.key = key;
        this.address = address;
        this.length = length;
        this.domain = domain;
        this.access = access;
        this.bytes = bytes;
        this.written = written;
    }

    public static int flagsOf(Access... access) {
        int flags = 0;
        for (Access each : access) {
            flags |= 1 << each.ordinal();
        }
        return flags;
    }

    public static Set<Access> accessOf(int flags) {
        Set<Access> access = EnumSet.allOf(Access.class);
        access.removeIf(each -> (flags & flagsOf(each)) == 0);
        return Collections.unmodifiableSet(access);
    }

    public boolean isRegistered() {
        return registered;
    }

    /** Whether its memory is another process's, which is reached only through packets. */
    public boolean isForeign() {
        return false;
    }

    /** Whether a read has found its memory gone, and so has brought nothing of use. */
    public boolean isLost() {
        return false;
    }

    /** See {@link ForeignMemory#isOrphaned}. */
    public boolean isOrphaned() {
        return false;
    }

    /** See {@link ForeignMemory#willRead}; the end is an address. */
    public void willRead(long end, boolean begins) {}

    /** The payload that packets have brought so far. Another loop than the device's may see an earlier figure. */
    public long placedBytes() {
        return placedBytes;
    }

    /** The last byte of an RDMA write is in place, for any program that spins on it. */
    public void writeLanded() {
        if (written != null) {
            written.raise();
        }
    }

    /** Lets go of the memory, which whoever still holds the region must not keep alive. */
    void release() {
        registered = false;
        bytes = null;
    }

    boolean allows(int userDomain, long from, int count, int wanted) {
        return domain == userDomain && (access & wanted) == wanted && holds(from, count);
    }

    public boolean holds(long from, int count) {
        return count >= 0 && from >= address && from - address <= length - count;
    }

    /** The 8 bytes of an atomic; 0 where there are only lengths. */
    public long getLong(long at) {
        return bytes == null ? 0 : bytes.getLong((int) (at - address), ByteOrder.LITTLE_ENDIAN);
    }

    public void putLong(long at, long value) {
        if (bytes != null) {
            bytes.putLong((int) (at - address), value, ByteOrder.LITTLE_ENDIAN);
        }
    }

    public boolean hasBytes() {
        return bytes != null;
    }

    /** Any thread: copies memory to an array. */
    public void copyTo(byte[] into, int offset, long from, int count) {
        UnsafeBuffer memory = bytes;
        if (memory != null) {
            memory.getBytes((int) (from - address), into, offset, count);
        }
    }

    /** Copies memory to an offset in a packet's payload. Any gap before that offset reads as zeros. */
    public void copyTo(Packet packet, int payloadOffset, long from, int count) {
        if (bytes != null) {
            int gapStart = Math.min(packet.dataBytes, payloadOffset);
            byte[] data = packet.reserveData(payloadOffset + count);
            Arrays.fill(data, gapStart, payloadOffset, (byte) 0);
            bytes.getBytes((int) (from - address), data, payloadOffset, count);
        }
    }

    /** Copies as much of a stretch of a packet's payload as is real. */
    public void copyFrom(Packet packet, int payloadOffset, long to, int count) {
        placedBytes += count;
        if (bytes != null && packet.dataBytes > payloadOffset) {
            bytes.putBytes(
                    (int) (to - address),
                    packet.data(),
                    payloadOffset,
                    Math.min(count, packet.dataBytes - payloadOffset));
        }
    }

    /** Copies from a region of any device on the same loop. */
    public void copyFrom(Region source, long from, long to, int count) {
        placedBytes += count;
        if (bytes != null && source.bytes != null) {
            bytes.putBytes((int) (to - address), source.bytes, (int) (from - source.address), count);
        }
    }
}
