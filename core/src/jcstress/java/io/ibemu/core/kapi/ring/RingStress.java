package io.ibemu.core.kapi.ring;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.ibemu.core.testing.HeapMemory;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/** A ring of one slot, whose producer and consumer race at both ends of the hand-over. */
public final class RingStress {
    private RingStress() {}

    private static final class Slot extends Entry {
        boolean offer(Ring ring, int value) {
            if (!ring.claim(this)) {
                return false;
            }
            buffer.putInt(offset, value);
            ring.publish();
            return true;
        }

        int poll(Ring ring) {
            if (ring.isEmpty()) {
                return -1;
            }
            ring.read(ring.head(), this);
            int value = buffer.getInt(offset);
            ring.releaseTo(ring.head() + 1);
            return value;
        }
    }

    @JCStressTest
    @Outcome(
            id = {"-1", "7"},
            expect = ACCEPTABLE,
            desc = "Nothing yet, or the whole entry.")
    @Outcome(expect = FORBIDDEN, desc = "An entry before its content.")
    @State
    public static class Publication {
        private final Ring ring = new Ring(new HeapMemory(), 1, RingMemory.CHUNK_BYTES);

        @Actor
        public void producer() {
            new Slot().offer(ring, 7);
        }

        @Actor
        public void consumer(I_Result result) {
            result.r1 = new Slot().poll(ring);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"2, -1", "2, 3"},
            expect = ACCEPTABLE,
            desc = "The producer found it full, or reused a slot once it was free.")
    @Outcome(expect = FORBIDDEN, desc = "A slot was overwritten while it was read.")
    @State
    public static class Reuse {
        private final Ring ring = new Ring(new HeapMemory(), 1, RingMemory.CHUNK_BYTES);

        public Reuse() {
            Slot slot = new Slot();
            slot.offer(ring, 1);
            slot.poll(ring);
            slot.offer(ring, 2);
        }

        @Actor
        public void producer() {
            new Slot().offer(ring, 3);
        }

        @Actor
        public void consumer(II_Result result) {
            result.r1 = new Slot().poll(ring);
        }

        @Arbiter
        public void rest(II_Result result) {
            result.r2 = new Slot().poll(ring);
        }
    }
}
