package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.ipoib.kapi.net.TcpSettings;

/** The time-out of RFC 6298 as Linux has it: the floor applies to the variance's term, not to the sum. */
final class RetransmissionTimeout {
    private static final long INITIAL_PS = Time.SECOND;
    private static final long MAX_PS = 120 * Time.SECOND;

    private final long floorPs;
    private long smoothedPs = -1;
    private long deviationPs;
    private long timeoutPs = INITIAL_PS;

    RetransmissionTimeout(long floorPs) {
        this.floorPs = floorPs;
    }

    long picos() {
        return timeoutPs;
    }

    /** The wait before a tail-loss probe. A lone segment's ACK may be delayed, so that one waits much longer. */
    long probePicos(boolean loneSegment) {
        return Math.min(timeoutPs, 2 * Math.max(0, smoothedPs) + (loneSegment ? floorPs : TcpSettings.PROBE_MARGIN_PS));
    }

    /** Takes a round-trip time, which also ends any back-off. */
    void sample(long rttPs) {
        if (smoothedPs < 0) {
            smoothedPs = rttPs;
            deviationPs = rttPs / 2;
        } else {
            deviationPs += (Math.abs(rttPs - smoothedPs) - deviationPs) / 4;
            smoothedPs += (rttPs - smoothedPs) / 8;
        }
        timeoutPs = Math.min(MAX_PS, smoothedPs + Math.max(floorPs, 4 * deviationPs));
    }

    /** What the time-out would be after so many back-offs. */
    long picosAfter(int backOffs) {
        return (long) Math.min(MAX_PS, Math.scalb((double) timeoutPs, backOffs));
    }

    void backOff() {
        timeoutPs = Math.min(MAX_PS, 2 * timeoutPs);
    }
}
