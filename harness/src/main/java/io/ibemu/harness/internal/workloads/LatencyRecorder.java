package io.ibemu.harness.internal.workloads;

import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Collects latencies, with percentiles to three significant digits and an exact mean and maximum. It allocates only when
 * a value outgrows the range seen so far. Not thread-safe.
 */
public final class LatencyRecorder {
    private static final int SIGNIFICANT_DIGITS = 3;
    private static final double PS_PER_NS = 1000;

    private final Histogram histogram = new Histogram(SIGNIFICANT_DIGITS);
    private long maxPs;

    // The sum is kept in two halves, because picoseconds overflow a long in a long and congested run.
    private long sumOfHighWords;
    private long sumOfLowWords;

    public void record(long ps) {
        histogram.recordValue(ps);
        maxPs = Math.max(maxPs, ps);
        sumOfLowWords += ps & 0xffff_ffffL;
        sumOfHighWords += (ps >>> 32) + (sumOfLowWords >>> 32);
        sumOfLowWords &= 0xffff_ffffL;
    }

    public void add(LatencyRecorder other) {
        histogram.add(other.histogram);
        maxPs = Math.max(maxPs, other.maxPs);
        sumOfHighWords += other.sumOfHighWords;
        sumOfLowWords += other.sumOfLowWords;
    }

    public void reset() {
        histogram.reset();
        maxPs = 0;
        sumOfHighWords = 0;
        sumOfLowWords = 0;
    }

    public long count() {
        return histogram.getTotalCount();
    }

    /** The latency that the given percentage of values do not exceed. */
    public double percentileNs(double percent) {
        return (double) Math.min(histogram.getValueAtPercentile(percent), maxPs) / PS_PER_NS;
    }

    /** The summary, or null if nothing was recorded. */
    public @Nullable Latency summary() {
        if (count() == 0) {
            return null;
        }
        double meanPs = ((double) sumOfHighWords * 0x1p32 + (double) sumOfLowWords) / (double) count();
        return new Latency(
                meanPs / PS_PER_NS,
                percentileNs(50),
                percentileNs(99),
                percentileNs(99.9),
                percentileNs(99.99),
                (double) maxPs / PS_PER_NS);
    }
}
