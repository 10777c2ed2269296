package io.ibemu.core.testing;

import io.ibemu.core.kapi.ring.RingMemory;
import org.agrona.concurrent.UnsafeBuffer;

/** Heap chunks, for stress tests that make millions of rings. */
public final class HeapMemory implements RingMemory {
    @Override
    public UnsafeBuffer take() {
        return new UnsafeBuffer(new byte[CHUNK_BYTES]);
    }

    @Override
    public boolean takeBack(UnsafeBuffer chunk) {
        return false;
    }
}
