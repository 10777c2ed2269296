package io.ibemu.harness.internal.cluster.live;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;

/**
 * Moves a cluster's loop with the real clock. A loop that cannot keep up falls behind and never makes up the time, so a slow
 * machine delays packets and their time-outs alike. Faults have a loop of their own, which never falls behind.
 */
final class RealTime {
    /** What is due this soon need not be waited for, since no time here is a prediction. */
    private static final long LEAD_PS = 20 * Time.MICROSECOND;

    private static final long MAX_LAG_PS = 100 * Time.MICROSECOND;

    /** After so many events, processes get their completions. */
    private static final int EVENT_BUDGET = 256;

    final EventLoop faults = new EventLoop();

    private final EventLoop loop;
    private final long startNs = System.nanoTime();

    /** How far the loop's time is behind the real one. */
    private long lostPs;

    RealTime(EventLoop loop) {
        this.loop = loop;
        lostPs = -loop.nowPs();
    }

    /** Since it was made. */
    long nowPs() {
        return (System.nanoTime() - startNs) * Time.NANOSECOND;
    }

    /** Fires some of the events that are due, and returns whether there were any. */
    boolean advance() {
        long realPs = nowPs();
        int fired = faults.run(realPs, Integer.MAX_VALUE);
        long targetPs = realPs - lostPs;
        int own = loop.run(targetPs + LEAD_PS, EVENT_BUDGET);
        if (own < EVENT_BUDGET) {
            loop.skipTo(targetPs);
        } else {
            lostPs += Math.max(0, targetPs - loop.nowPs() - MAX_LAG_PS);
        }
        return fired + own > 0;
    }

    /** How long nothing is due. */
    long quietPs() {
        long realPs = nowPs();
        return Math.min(faults.quietUntilPs() - realPs, loop.quietUntilPs() - Math.max(0, realPs - lostPs));
    }
}
