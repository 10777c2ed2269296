package io.ibemu.verbs.internal.memory;

import io.ibemu.core.kapi.packet.Packet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The local segments of a work request, seen as one message. */
public final class ScatterList {
    /** Two words for each segment: its address, and then its length above its key. */
    private long[] words = new long[2];

    private int usedWords;
    private int totalBytes;

    public void clear() {
        usedWords = 0;
        totalBytes = 0;
    }

    public void add(long address, int bytes, int key) {
        if (bytes == 0) {
            return;
        }
        if (usedWords == words.length) {
            words = Arrays.copyOf(words, 2 * usedWords);
        }
        words[usedWords++] = address;
        words[usedWords++] = (long) bytes << Integer.SIZE | Integer.toUnsignedLong(key);
        totalBytes += bytes;
    }

    public int bytes() {
        return totalBytes;
    }

    public boolean isOneSegment() {
        return usedWords <= 2;
    }

    /** Whether each segment starts and ends on a multiple of a power of two. */
    public boolean isAligned(int bytes) {
        long bits = 0;
        for (int at = 0; at < usedWords; at += 2) {
            bits |= words[at] | bytesAt(at);
        }
        return (bits & (bytes - 1)) == 0;
    }

    /** Whether all segments may be used so. */
    public boolean isValid(RegionTable regions, int domain, int access) {
        for (int at = 0; at < usedWords; at += 2) {
            if (regionAt(at, regions, domain, access) == null) {
                return false;
            }
        }
        return true;
    }

    /** Fills a packet's payload from an offset in the message. Returns false if a segment may not be read. */
    public boolean gather(RegionTable regions, int domain, int offset, Packet packet) {
        return copy(regions, domain, offset, packet, Region.LOCAL_READ);
    }

    /** Stores a packet's payload at an offset in the message. Returns false if a segment may not be written. */
    public boolean scatter(RegionTable regions, int domain, int offset, Packet packet) {
        return copy(regions, domain, offset, packet, Region.LOCAL_WRITE);
    }

    /** Stores an atomic's result in the one segment. Returns false if that may not be written. */
    public boolean scatter(RegionTable regions, int domain, long value) {
        Region region = regionAt(0, regions, domain, Region.LOCAL_WRITE);
        if (region != null) {
            region.putLong(words[0], value);
        }
        return region != null;
    }

    private boolean copy(RegionTable regions, int domain, int offset, Packet packet, int access) {
        int skippedBytes = offset;
        for (int at = 0, doneBytes = 0; doneBytes < packet.payloadBytes; at += 2) {
            int count = Math.min(bytesAt(at) - skippedBytes, packet.payloadBytes - doneBytes);
            if (count <= 0) {
                skippedBytes -= bytesAt(at);
                continue;
            }
            Region region = regionAt(at, regions, domain, access);
            if (region == null) {
                return false;
            }
            if (access == Region.LOCAL_READ) {
                region.willRead(words[at] + bytesAt(at), skippedBytes == 0);
                region.copyTo(packet, doneBytes, words[at] + skippedBytes, count);
            } else {
                region.copyFrom(packet, doneBytes, words[at] + skippedBytes, count);
            }
            if (region.isLost()) {
                return false;
            }
            doneBytes += count;
            skippedBytes = 0;
        }
        return true;
    }

    private int bytesAt(int at) {
        return (int) (words[at + 1] >>> Integer.SIZE);
    }

    private @Nullable Region regionAt(int at, RegionTable regions, int domain, int access) {
        return regions.find((int) words[at + 1], domain, words[at], bytesAt(at), access);
    }
}
