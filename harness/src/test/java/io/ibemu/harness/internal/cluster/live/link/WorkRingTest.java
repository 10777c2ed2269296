package io.ibemu.harness.internal.cluster.live.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

class WorkRingTest {
    private final UnsafeBuffer memory = new UnsafeBuffer(ByteBuffer.allocateDirect(WorkRing.BYTES));
    private long tail;

    @Property(tries = 10)
    void recordsComeOutAsTheyWentInAcrossTheWrap(@ForAll long seed) {
        WorkRing ring = emptyRing();
        Random random = new Random(seed);
        ArrayDeque<byte[]> posted = new ArrayDeque<>();
        while (tail < 3L * WorkRing.RING_BYTES) {
            for (int i = random.nextInt(20); i > 0; i--) {
                byte[] data = new byte[random.nextInt(Work.MAX_DATA_BYTES + 1)];
                random.nextBytes(data);
                posted.add(data);
                post(data.length, data);
            }
            ring.drain(work -> {
                ByteBuffer data = ByteBuffer.allocate(work.dataBytes());
                work.readInline(data);
                assertThat(data.array()).isEqualTo(posted.remove());
            });
            assertThat(posted).isEmpty();
            assertThat(memory.getLong(WorkRing.HEAD)).isEqualTo(tail);
        }
    }

    /** It ends, and throws nothing else, or the whole cluster would go with the process. */
    @Property(tries = 200)
    void anyLengthAndTailAreTakenOnlyIfTheyAgree(
            @ForAll int dataBytes, @ForAll @IntRange(min = -9, max = 9) int slip, @ForAll boolean far) {
        WorkRing ring = emptyRing();
        boolean fits = dataBytes >= 0 && dataBytes <= Work.MAX_DATA_BYTES;
        post(dataBytes, new byte[fits ? dataBytes : 0]);
        memory.putLong(0, tail + (far ? (long) slip << 40 : slip));
        boolean taken;
        try {
            taken = ring.drain(work -> {});
        } catch (Corruption e) {
            taken = false;
        }
        assertThat(taken).isEqualTo(fits && slip == 0);
    }

    private WorkRing emptyRing() {
        memory.setMemory(0, WorkRing.BYTES, (byte) 0);
        tail = 0;
        return new WorkRing(memory, 0);
    }

    private void post(int claimedBytes, byte[] data) {
        ByteBuffer record = ByteBuffer.allocate(Work.HEADER_BYTES + BitUtil.align(data.length, Long.BYTES))
                .order(ByteOrder.nativeOrder())
                .putInt(0, claimedBytes)
                .put(Work.HEADER_BYTES, data);
        for (byte each : record.array()) {
            memory.putByte(WorkRing.RECORDS + (int) (tail++ % WorkRing.RING_BYTES), each);
        }
        memory.putLong(0, tail);
    }
}
