package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.harness.internal.workloads.collectives.Communicator;
import io.ibemu.harness.internal.workloads.collectives.Exchange;
import java.util.function.Function;

/**
 * What all ranks do between two of their barriers: a sample, or a trial of it.
 *
 * @param isLast whether the ranks exit after it
 */
record Step(Sample sample, Loop loop, Function<Communicator, Exchange> exchange, boolean isLast) {
    static Step whole(Sample sample, boolean isLast) {
        return new Step(sample, sample.loop(), group -> sample.exchange(group, sample.messageBytes()), isLast);
    }

    boolean isTrial() {
        return !loop.equals(sample.loop());
    }

    /** One run of something in the sample's stead. */
    static Step trial(Sample sample, Function<Communicator, Exchange> exchange) {
        Loop once = new Loop(0, 1, 0, sample.loop().barriers(), sample.loop().firstRoot(), 0, 0);
        return new Step(sample, once, exchange, false);
    }
}
