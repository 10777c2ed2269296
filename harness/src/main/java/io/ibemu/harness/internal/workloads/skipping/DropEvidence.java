package io.ibemu.harness.internal.workloads.skipping;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;

/** The packets that are dropped for one cause. They must be none, or recur evenly and often. */
final class DropEvidence implements Evidence {
    /** With fewer, their count over the whole time would be a guess. */
    private static final int LEAST_DROPS = 100;

    private static final double TOLERANCE = 0.25;

    private final EventLoop loop;
    private final DropCause cause;
    private final long first;
    private final Scatter rates = new Scatter();
    private long cutCount;
    private long cutPs;

    DropEvidence(EventLoop loop, DropCause cause) {
        this.loop = loop;
        this.cause = cause;
        first = loop.trace().drops(cause);
        cutCount = first;
        cutPs = loop.nowPs();
    }

    long drops() {
        return cutCount - first;
    }

    @Override
    public void cut() {
        rates.add((double) (loop.trace().drops(cause) - cutCount) / (double) (loop.nowPs() - cutPs));
        cutCount = loop.trace().drops(cause);
        cutPs = loop.nowPs();
    }

    @Override
    public boolean isSteady() {
        return drops() == 0 || (drops() >= LEAST_DROPS && rates.isWithin(TOLERANCE));
    }

    @Override
    public boolean maySettle() {
        return rates.mayComeWithin(TOLERANCE);
    }
}
