package io.ibemu.core.internal.live;

import io.ibemu.core.kapi.ring.RingMemory;
import java.nio.ByteBuffer;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** Chunks that stay with their ring, so that threads share no free list. The collector frees them with it. */
public final class KeptChunks implements RingMemory {
    @Override
    public UnsafeBuffer take() {
        int cacheLine = BitUtil.CACHE_LINE_LENGTH;
        return new UnsafeBuffer(
                ByteBuffer.allocateDirect(CHUNK_BYTES + cacheLine).alignedSlice(cacheLine), 0, CHUNK_BYTES);
    }

    @Override
    public boolean takeBack(UnsafeBuffer chunk) {
        return false;
    }

    @Override
    public boolean isShared() {
        return true;
    }
}
