package io.ibemu.verbs.internal.transport;

import io.ibemu.core.subnet.CongestionControl;

/** One index into the congestion control table, the CCTI: that of a QP, or of an SL. Its timer needs no event. */
final class Throttle {

    final int sl;

    /** When its next packet may leave. QPs that share it take their times in turn. */
    long freeAtPs;

    private final CongestionControl.Level level;
    private final int least;
    private final int most;
    private int index;

    /** When the timer next expires, or would have if the index had been above its least. */
    private long expiryPs;

    /** @param phasePs a time at which its timer expired */
    Throttle(int sl, CongestionControl.Throttling settings, long phasePs) {
        this.sl = sl;
        level = settings.levels().get(sl);
        most = settings.table().size() - 1;
        least = Math.min(level.least(), most);
        index = least;
        expiryPs = level.timerPs() == 0 ? Long.MAX_VALUE : phasePs % level.timerPs();
    }

    int indexAt(long nowPs) {
        if (nowPs >= expiryPs) {
            long expiries = (nowPs - expiryPs) / level.timerPs() + 1;
            expiryPs += expiries * level.timerPs();
            index = (int) Math.max(least, index - expiries);
        }
        return index;
    }

    void raise(long nowPs) {
        index = Math.min(most, indexAt(nowPs) + level.increase());
    }
}
