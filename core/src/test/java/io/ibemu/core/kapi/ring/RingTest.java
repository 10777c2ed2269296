package io.ibemu.core.kapi.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.internal.live.KeptChunks;
import io.ibemu.core.internal.virtual.Slabs;
import io.ibemu.core.kapi.kernel.RandomStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RingTest {
    private static final class LongEntry extends Entry {
        void set(long value) {
            buffer.putLong(offset, value);
        }

        long get() {
            return buffer.getLong(offset);
        }
    }

    @Property(tries = 200)
    void ringsThatShareMemoryEachKeepTheirEntriesInOrder(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 70) int capacity,
            @ForAll @IntRange(min = 3, max = 9) int entryShift,
            @ForAll boolean slabs) {
        RingMemory memory = slabs ? new Slabs() : new KeptChunks();
        Ring[] rings = {new Ring(memory, capacity, 1 << entryShift), new Ring(memory, capacity, 1 << entryShift)};
        RandomStream random = new RandomStream(seed, "test");
        LongEntry entry = new LongEntry();
        for (int step = 0; step < 200; step++) {
            int which = random.nextInt(2);
            Ring ring = rings[which];
            for (int i = random.nextInt(capacity + 2); i > 0; i--) {
                boolean hadRoom = ring.size() < capacity;
                assertThat(ring.claim(entry)).isEqualTo(hadRoom);
                if (hadRoom) {
                    entry.set(2 * ring.tail() + which);
                    ring.publish();
                }
            }
            for (long position = ring.head(); position < ring.tail(); position += 3) {
                ring.read(position, entry);
                assertThat(entry.get()).isEqualTo(2 * position + which);
            }
            ring.releaseTo(ring.head() + random.nextInt(ring.size() + 1));
        }
    }

    @Test
    void aClaimedEntryStaysHiddenUntilPublished() {
        Ring ring = new Ring(new Slabs(), 4, 64);
        ring.claim(new LongEntry());
        assertThat(ring.isEmpty()).isTrue();
        assertThatThrownBy(() -> ring.releaseTo(1)).isInstanceOf(IllegalArgumentException.class);
        ring.publish();
        assertThat(ring.size()).isOne();
    }
}
