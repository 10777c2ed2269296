package io.ibemu.core.internal.virtual;

import io.ibemu.core.kapi.ring.RingMemory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.agrona.concurrent.UnsafeBuffer;

/** Cuts chunks from large direct buffers, and hands out the last one returned first, while it is still in the cache. */
public final class Slabs implements RingMemory {
    private static final int SLAB_BYTES = 256 << 10;

    private final ArrayDeque<UnsafeBuffer> free = new ArrayDeque<>();
    private ByteBuffer slab = ByteBuffer.allocateDirect(0);
    private int usedBytes;

    @Override
    public UnsafeBuffer take() {
        UnsafeBuffer chunk = free.pollLast();
        return chunk != null ? chunk : cut();
    }

    @Override
    public boolean takeBack(UnsafeBuffer chunk) {
        free.addLast(chunk);
        return true;
    }

    private UnsafeBuffer cut() {
        if (usedBytes == slab.capacity()) {
            slab = ByteBuffer.allocateDirect(SLAB_BYTES);
            usedBytes = 0;
        }
        usedBytes += CHUNK_BYTES;
        return new UnsafeBuffer(slab, usedBytes - CHUNK_BYTES, CHUNK_BYTES);
    }
}
