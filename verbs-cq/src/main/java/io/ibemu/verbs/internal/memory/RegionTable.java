package io.ibemu.verbs.internal.memory;

import io.ibemu.core.kapi.kernel.Signal;
import io.ibemu.verbs.kapi.device.ForeignMemory;
import java.nio.ByteBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A device's regions by key. Keys and addresses are not reused, so a stale one finds nothing. */
public final class RegionTable {
    private static final int PAGE_BYTES = 4096;
    private static final long LOWEST_ADDRESS = 0x7000_0000_0000L;
    private static final long STARTING_PAGES = 1L << 31;
    private static final int LOWEST_KEY = 0x1000;
    private static final int STARTING_KEYS = 1 << 30;

    private final Int2ObjectHashMap<Region> regions = new Int2ObjectHashMap<>();
    private final Addresses addresses = new Addresses();
    private @Nullable Region recent;
    private int nextKey;
    private long nextAddress;

    public RegionTable(Numbering numbering) {
        nextKey = LOWEST_KEY + (int) numbering.start("keys", STARTING_KEYS);
        nextAddress = LOWEST_ADDRESS + numbering.start("addresses", STARTING_PAGES) * PAGE_BYTES;
    }

    /** A region's address is as far from a multiple of 8 as its memory's, since atomics care. */
    public Region register(int domain, long length, int access, @Nullable ByteBuffer memory, @Nullable Signal written) {
        long address = nextAddress + (memory == null ? 0 : memory.alignmentOffset(0, Long.BYTES));
        Region region = new Region(
                nextKey++, address, length, domain, access, memory == null ? null : new UnsafeBuffer(memory), written);
        nextAddress += (length / PAGE_BYTES + 2) * PAGE_BYTES;
        regions.put(region.key, region);
        addresses.add(region);
        return region;
    }

    /**
     * Registers another process's memory at the address that it names.
     *
     * @param former a deregistered region, whose key it takes over
     */
    public Region register(
            int domain, long address, long length, int access, ForeignMemory memory, @Nullable Region former) {
        Region region =
                new ForeignRegion(former == null ? nextKey++ : former.key, address, length, domain, access, memory);
        regions.put(region.key, region);
        return region;
    }

    public void deregister(Region region) {
        regions.remove(region.key);
        region.release();
        if (!region.isForeign()) {
            addresses.closed();
        }
        recent = null;
    }

    /** The region of a key, if it holds the whole stretch and allows the access. */
    public @Nullable Region find(int key, int domain, long address, int bytes, int access) {
        if (recent == null || recent.key != key) {
            recent = regions.get(key);
        }
        return recent != null && recent.allows(domain, address, bytes, access) ? recent : null;
    }

    /** Any thread: the region that holds a stretch, whatever its key. */
    public @Nullable Region at(long address, int bytes) {
        return addresses.find(address, bytes);
    }
}
