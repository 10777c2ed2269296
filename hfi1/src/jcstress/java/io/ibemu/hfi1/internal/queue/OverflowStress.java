package io.ibemu.hfi1.internal.queue;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.ibemu.core.kapi.ring.Entry;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.core.testing.HeapMemory;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The host frees the one slot of a receive queue just as the chip finds it full. */
@JCStressTest
@Outcome(
        id = {"true, false", "false, true", "true, true"},
        expect = ACCEPTABLE,
        desc = "The packet is in the queue, or the host asks for a refill.")
@Outcome(id = "false, false", expect = FORBIDDEN, desc = "The packet waits behind an empty queue for good.")
@State
public class OverflowStress {
    private final Ring ring = new Ring(new HeapMemory(), 1, Long.BYTES);
    private final Overflow<Slot> overflow = new Overflow<>(ring::claim);

    private static final class Slot extends Entry {}

    public OverflowStress() {
        overflow.offer(new Slot());
        ring.publish();
    }

    @Actor
    public void host(ZZ_Result result) {
        ring.releaseTo(1);
        result.r1 = overflow.needsRefill();
    }

    @Actor
    public void chip(ZZ_Result result) {
        overflow.offer(new Slot());
        result.r2 = !overflow.isFull();
    }
}
