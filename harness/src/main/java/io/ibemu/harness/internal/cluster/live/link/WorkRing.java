package io.ibemu.harness.internal.cluster.live.link;

import java.util.function.Consumer;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** The reading side of a {@code struct work_ring}. It keeps its own head, and believes the tail only within bounds. */
public final class WorkRing {
    static final int RING_BYTES = 256 << 10;
    static final int HEAD = SharedFile.LINE_BYTES;
    static final int RECORDS = 2 * SharedFile.LINE_BYTES;
    static final int BYTES = RECORDS + RING_BYTES;

    private final UnsafeBuffer memory;
    private final int start;
    private final Work work = new Work();
    private long head;

    WorkRing(UnsafeBuffer memory, int start) {
        this.memory = memory;
        this.start = start;
    }

    boolean isEmpty() {
        return memory.getLongVolatile(start) == head;
    }

    /** Takes all that has been posted so far, and returns whether there was any. */
    public boolean drain(Consumer<Work> post) {
        long tail = memory.getLongVolatile(start);
        if (tail == head) {
            return false;
        }
        Corruption.unless(Long.compareUnsigned(tail - head, RING_BYTES) <= 0, "a work ring");
        while (head != tail) {
            copy(head, 0, Work.HEADER_BYTES);
            int dataBytes = work.dataBytes();
            Corruption.unless(dataBytes >= 0 && dataBytes <= Work.MAX_DATA_BYTES, "a work ring");
            int recordBytes = Work.HEADER_BYTES + BitUtil.align(dataBytes, Long.BYTES);
            Corruption.unless(recordBytes <= tail - head, "a work ring");
            copy(head + Work.HEADER_BYTES, Work.HEADER_BYTES, dataBytes);
            head += recordBytes;
            post.accept(work);
        }
        memory.putLongRelease(start + HEAD, head);
        return true;
    }

    private void copy(long position, int offset, int bytes) {
        int at = (int) position & (RING_BYTES - 1);
        int beforeEnd = Math.min(bytes, RING_BYTES - at);
        work.bytes.putBytes(offset, memory, start + RECORDS + at, beforeEnd);
        if (beforeEnd < bytes) {
            work.bytes.putBytes(offset + beforeEnd, memory, start + RECORDS, bytes - beforeEnd);
        }
    }
}
