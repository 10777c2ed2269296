package io.ibemu.core.internal.live;

import io.ibemu.core.kapi.event.Time;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * The real clock, which waits for a loop that has fallen behind and never makes up the time. So a thread that loses its
 * core causes no time-out: neither on the other loop meanwhile, nor on its own by rushing afterwards.
 */
final class LiveClock {
    /** How far the clock may be ahead of the slowest loop. */
    static final long MAX_LEAD_PS = 2 * Time.MILLISECOND;

    private final LongSupplier realPs;
    private final LongSupplier slowestLoopPs;
    private final AtomicLong waitedPs = new AtomicLong();
    private final AtomicLong latestPs = new AtomicLong();

    LiveClock(LongSupplier realPs, LongSupplier slowestLoopPs) {
        this.realPs = realPs;
        this.slowestLoopPs = slowestLoopPs;
    }

    /** The time that a loop may run to. It writes nothing while both keep up, and a race may set it back a little. */
    long targetPs() {
        long nowPs = realPs.getAsLong();
        long slowestPs = slowestLoopPs.getAsLong();
        long neededWaitPs = nowPs - slowestPs - MAX_LEAD_PS;
        long waitPs = waitedPs.get();
        if (neededWaitPs > waitPs) {
            waitPs = waitedPs.accumulateAndGet(neededWaitPs, Math::max);
        }
        return Math.max(slowestPs, nowPs - waitPs);
    }

    /** The same time, but never set back. */
    long nowPs() {
        return latestPs.accumulateAndGet(targetPs(), Math::max);
    }
}
