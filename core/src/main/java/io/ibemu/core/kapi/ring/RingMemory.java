package io.ibemu.core.kapi.ring;

import org.agrona.concurrent.UnsafeBuffer;

/** Off-heap memory for rings, in small chunks, so that a ring takes only as much as it holds. */
public interface RingMemory {
    int CHUNK_BYTES = 512;

    /** Whether the two sides of a ring may be different threads. */
    default boolean isShared() {
        return false;
    }

    UnsafeBuffer take();

    /** Offers a chunk that its ring has finished with. False means that the ring should keep it for its next lap. */
    boolean takeBack(UnsafeBuffer chunk);
}
