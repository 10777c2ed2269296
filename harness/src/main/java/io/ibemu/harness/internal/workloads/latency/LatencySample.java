package io.ibemu.harness.internal.workloads.latency;

import org.HdrHistogram.Histogram;

/** The latencies of a stretch that may come to stand for a longer one. */
public final class LatencySample {
    /** Operations that share a queue are slow together, so only one in so many counts as independent. */
    private static final int ALIKE = 16;

    private static final double TAIL = 0.01;
    private static final double STANDARD_ERRORS = 2;

    final Histogram histogram = new Histogram(LatencyRecorder.SIGNIFICANT_DIGITS);
    private double sumPs;

    LatencySample() {}

    void add(long ps) {
        histogram.recordValue(ps);
        sumPs += (double) ps;
    }

    public long count() {
        return histogram.getTotalCount();
    }

    public double sumPs() {
        return sumPs;
    }

    /** Whether the p99 of a longer stretch would lie within a share of this one's. */
    public boolean fixesP99Within(double share) {
        double doubt = STANDARD_ERRORS * Math.sqrt(TAIL * ALIKE / (double) Math.max(1, count()));
        double p99Ps = above(TAIL);
        return above(Math.max(0, TAIL - doubt)) <= (1 + share) * p99Ps
                && above(Math.min(10 * TAIL, TAIL + doubt)) >= (1 - share) * p99Ps;
    }

    /** The latency that a share of the values exceed. */
    private double above(double share) {
        return (double) histogram.getValueAtPercentile(100 * (1 - share));
    }
}
