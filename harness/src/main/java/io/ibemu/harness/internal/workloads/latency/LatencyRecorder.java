package io.ibemu.harness.internal.workloads.latency;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/**
 * Collects latencies, with percentiles to three significant digits and an exact mean and maximum. It allocates only when
 * a value outgrows the range seen so far. Not thread-safe.
 */
public final class LatencyRecorder {
    static final int SIGNIFICANT_DIGITS = 3;
    private static final double PS_PER_NS = 1000;

    private final Histogram histogram = new Histogram(SIGNIFICANT_DIGITS);
    private long maxPs;

    // The sum is kept in two halves, because picoseconds overflow a long in a long and congested run.
    private long sumOfHighWords;
    private long sumOfLowWords;

    private @Nullable LatencySample sample;
    private long owed;
    private boolean sampled;

    public void record(long ps) {
        histogram.recordValue(ps);
        maxPs = Math.max(maxPs, ps);
        sumOfLowWords += ps & 0xffff_ffffL;
        sumOfHighWords += (ps >>> 32) + (sumOfLowWords >>> 32);
        sumOfLowWords &= 0xffff_ffffL;
        watch(ps);
    }

    /** Takes a latency that does not count, such as one of a warm-up, but that is like those which do. */
    public void watch(long ps) {
        if (sample != null) {
            sample.add(ps);
        }
    }

    /** Takes a latency that was worked out from a sample, so many times. */
    public void recordEstimate(long ps, long times) {
        histogram.recordValueWithCount(ps, times);
        maxPs = Math.max(maxPs, ps);
        addToSum((double) ps * (double) times);
        sampled = true;
    }

    /** Keeps what comes from now on as a sample too. */
    public LatencySample openSample() {
        LatencySample opened = new LatencySample();
        sample = opened;
        return opened;
    }

    /** Counts so many more values that are spread as the sample's are. They show once it is closed. */
    public void credit(long values) {
        owed += values;
    }

    public void closeSample() {
        if (sample != null && sample.count() > 0 && owed > 0) {
            repeat(sample, owed);
        }
        sample = null;
        owed = 0;
    }

    private void repeat(LatencySample like, long values) {
        long given = 0;
        for (HistogramIterationValue step : like.histogram.recordedValues()) {
            long due = Math.round((double) values * (double) step.getTotalCountToThisValue() / (double) like.count());
            histogram.recordValueWithCount(step.getValueIteratedTo(), due - given);
            given = due;
        }
        maxPs = Math.max(maxPs, histogram.lowestEquivalentValue(like.histogram.getMaxValue()));
        addToSum(like.sumPs() / (double) like.count() * (double) values);
        sampled = true;
    }

    private void addToSum(double ps) {
        sumOfHighWords += (long) (ps / 0x1p32);
        sumOfLowWords += (long) (ps % 0x1p32);
    }

    public void add(LatencyRecorder other) {
        histogram.add(other.histogram);
        maxPs = Math.max(maxPs, other.maxPs);
        sumOfHighWords += other.sumOfHighWords;
        sumOfLowWords += other.sumOfLowWords;
        sampled |= other.sampled;
    }

    public void reset() {
        histogram.reset();
        maxPs = 0;
        sumOfHighWords = 0;
        sumOfLowWords = 0;
        sampled = false;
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
                (double) maxPs / PS_PER_NS,
                sampled);
    }
}
