package io.ibemu.verbs.internal.memory;

import io.ibemu.core.kapi.packet.Packet;
import org.jspecify.annotations.Nullable;

/** The two local segments of a work request, seen as one message. */
public final class ScatterList {
    public long firstAddress;
    public int firstBytes;
    public int firstKey;
    public long secondAddress;
    public int secondBytes;
    public int secondKey;

    public int bytes() {
        return firstBytes + secondBytes;
    }

    /** Whether both segments may be used so. */
    public boolean isValid(RegionTable regions, int domain, int access) {
        return (firstBytes == 0 || regions.find(firstKey, domain, firstAddress, firstBytes, access) != null)
                && (secondBytes == 0 || regions.find(secondKey, domain, secondAddress, secondBytes, access) != null);
    }

    /** Fills a packet's payload from an offset in the message. Returns false if a segment may not be read. */
    public boolean gather(RegionTable regions, int domain, int offset, Packet packet) {
        return copy(regions, domain, offset, packet, Region.LOCAL_READ);
    }

    /** Stores a packet's payload at an offset in the message. Returns false if a segment may not be written. */
    public boolean scatter(RegionTable regions, int domain, int offset, Packet packet) {
        return copy(regions, domain, offset, packet, Region.LOCAL_WRITE);
    }

    private boolean copy(RegionTable regions, int domain, int offset, Packet packet, int access) {
        int inFirst = Math.max(0, Math.min(packet.payloadBytes, firstBytes - offset));
        int inSecond = packet.payloadBytes - inFirst;
        if (inFirst > 0) {
            Region region = regions.find(firstKey, domain, firstAddress, firstBytes, access);
            if (!move(region, firstAddress + offset, packet, 0, inFirst, access)) {
                return false;
            }
        }
        if (inSecond > 0) {
            Region region = regions.find(secondKey, domain, secondAddress, secondBytes, access);
            return move(region, secondAddress + offset + inFirst - firstBytes, packet, inFirst, inSecond, access);
        }
        return true;
    }

    private static boolean move(
            @Nullable Region region, long address, Packet packet, int payloadOffset, int count, int access) {
        if (region == null) {
            return false;
        }
        if (access == Region.LOCAL_READ) {
            region.copyTo(packet, payloadOffset, address, count);
        } else {
            region.copyFrom(packet, payloadOffset, address, count);
        }
        return true;
    }
}
