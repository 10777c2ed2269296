package io.ibemu.verbs.internal.driver;

import io.ibemu.verbs.MemoryRegion;
import io.ibemu.verbs.internal.memory.Region;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A memory region. One key serves as both the L_Key and the R_Key. */
public final class VerbsMr implements MemoryRegion {
    private final VerbsPd pd;
    final Region region;
    private final @Nullable ByteBuffer memory;

    // Copies, so that building a request reads no cache line that the device writes.
    private final long address;
    private final int key;

    VerbsMr(VerbsPd pd, Region region, @Nullable ByteBuffer memory) {
        this.pd = pd;
        this.region = region;
        this.memory = memory;
        address = region.address;
        key = region.key;
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public long length() {
        return region.length;
    }

    @Override
    public int lkey() {
        return key;
    }

    @Override
    public int rkey() {
        return key;
    }

    /** See {@link Region#placedBytes}. */
    public long placedBytes() {
        return region.placedBytes();
    }

    @Override
    public ByteBuffer buffer() {
        return Objects.requireNonNull(memory, "this region has only a length").duplicate();
    }

    @Override
    public void close() {
        pd.device.free(() -> {
            if (region.isRegistered()) {
                pd.device.regions.deregister(region);
                pd.users().remove();
            }
        });
    }
}
