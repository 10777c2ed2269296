package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.ipoib.kapi.net.TcpSettings;

/**
 * How many segments may be in the network: Reno (RFC 5681) or CUBIC (RFC 9438). CUBIC also leaves slow start when the
 * round-trip time rises, as HyStart does.
 */
final class CongestionWindow {
    private static final double MIN_THRESHOLD = 2;
    private static final double CUBIC_DECREASE = 0.7;

    /** In segments per second cubed. */
    private static final double CUBIC_SCALE = 0.4;

    /** The gain per round trip that matches Reno's average, given the smaller decrease. */
    private static final double RENO_FRIENDLY_GAIN = 3 * (1 - CUBIC_DECREASE) / (1 + CUBIC_DECREASE);

    private static final int HYSTART_MIN_SEGMENTS = 16;
    private static final int HYSTART_SAMPLES = 8;
    private static final long HYSTART_MIN_RISE_PS = 4 * Time.MILLISECOND;
    private static final long HYSTART_MAX_RISE_PS = 16 * Time.MILLISECOND;
    private static final long NO_EPOCH = -1;

    long gains;
    long cuts;

    private final boolean cubic;
    private final int initialSegments;
    private double segments;
    private double threshold = Double.POSITIVE_INFINITY;

    private double plateau;
    private long epochPs = NO_EPOCH;
    private double secondsToPlateau;
    private double renoEstimate;

    private long minRttPs = Long.MAX_VALUE;
    private long roundMinRttPs = Long.MAX_VALUE;
    private int roundSamples;

    CongestionWindow(TcpSettings settings) {
        cubic = settings.algorithm() == TcpSettings.Algorithm.CUBIC;
        initialSegments = settings.initialSegments();
        segments = initialSegments;
    }

    int segments() {
        return (int) segments;
    }

    boolean inSlowStart() {
        return segments < threshold;
    }

    /** All that was in flight at the start of the last round has been acknowledged. */
    void newRound() {
        roundMinRttPs = Long.MAX_VALUE;
        roundSamples = 0;
    }

    void sample(long rttPs) {
        minRttPs = Math.min(minRttPs, rttPs);
        roundMinRttPs = Math.min(roundMinRttPs, rttPs);
        if (cubic && inSlowStart() && segments >= HYSTART_MIN_SEGMENTS && ++roundSamples >= HYSTART_SAMPLES) {
            long risePs = Math.max(HYSTART_MIN_RISE_PS, Math.min(HYSTART_MAX_RISE_PS, minRttPs / 8));
            if (roundMinRttPs > minRttPs + risePs) {
                threshold = segments;
            }
        }
    }

    void grow(double acknowledged, long nowPs) {
        gains++;
        if (inSlowStart()) {
            segments = Math.min(threshold, segments + acknowledged);
        } else if (cubic) {
            growCubic(acknowledged, nowPs);
        } else {
            segments += acknowledged / segments;
        }
    }

    /** Duplicate ACKs have shown a loss. */
    void reduce() {
        cuts++;
        // A flow that loses below its last plateau is making way for others, and aims lower still.
        plateau = segments < plateau ? segments * (1 + CUBIC_DECREASE) / 2 : segments;
        threshold = Math.max(MIN_THRESHOLD, Math.floor(segments * (cubic ? CUBIC_DECREASE : 0.5)));
        segments = threshold;
        epochPs = NO_EPOCH;
    }

    /** The timer has run out. */
    void collapse() {
        cuts++;
        segments = 1;
        plateau = 0;
        epochPs = NO_EPOCH;
    }

    /** Nothing was sent for some time-outs. The window halves for each, as with {@code tcp_slow_start_after_idle}. */
    void idled(long timeouts) {
        cuts++;
        threshold = Math.max(threshold, segments * 3 / 4);
        segments = Math.max(Math.min(segments, initialSegments), Math.scalb(segments, (int) -Math.min(timeouts, 32)));
        epochPs = NO_EPOCH;
    }

    private void growCubic(double acknowledged, long nowPs) {
        if (epochPs == NO_EPOCH) {
            epochPs = nowPs;
            plateau = Math.max(plateau, segments);
            secondsToPlateau = StrictMath.cbrt((plateau - segments) / CUBIC_SCALE);
            renoEstimate = segments;
        }
        double past = (double) (nowPs - epochPs + minRttPs) / Time.SECOND - secondsToPlateau;
        double target = Math.min(1.5 * segments, plateau + CUBIC_SCALE * past * past * past);
        renoEstimate += RENO_FRIENDLY_GAIN * acknowledged / segments;
        segments = Math.max(renoEstimate, segments + acknowledged * Math.max(0, target - segments) / segments);
    }
}
