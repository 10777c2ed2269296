package io.ibemu.harness.internal.workloads.timing;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.workloads.latency.Latency;
import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import io.ibemu.harness.internal.workloads.skipping.Outcome;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** What the clocks of some ranks showed for one sample. Of a round trip, the figures of an iteration are for half. */
public final class Timings {
    final LatencyRecorder latency = new LatencyRecorder();
    private final LongSummaryStatistics totalsPs = new LongSummaryStatistics();
    private final int legs;
    private int iterations;

    Timings(boolean roundTrip) {
        legs = roundTrip ? 2 : 1;
    }

    /** Those of ranks whose every iteration is as an outcome says. */
    static Timings foretold(boolean roundTrip, int iterations, Outcome outcome) {
        Timings timings = new Timings(roundTrip);
        for (long iterationPs : outcome.latenciesPs()) {
            timings.latency.recordEstimate(iterationPs / timings.legs, iterations);
        }
        for (long meanPs : outcome.meansPs()) {
            timings.addRank(iterations, meanPs * iterations);
        }
        return timings;
    }

    public int iterations() {
        return iterations;
    }

    /** Over every iteration of every rank. */
    public @Nullable Latency latency() {
        return latency.summary();
    }

    /** The time that the slowest rank spent in its timed runs. */
    public long longestPs() {
        return totalsPs.getMax();
    }

    /** The mean iteration of the quickest rank. */
    public double minUs() {
        return iterationUs((double) totalsPs.getMin());
    }

    /** That of the slowest. */
    public double maxUs() {
        return iterationUs((double) totalsPs.getMax());
    }

    public double meanUs() {
        return iterationUs(totalsPs.getAverage());
    }

    void addIteration(long elapsedPs) {
        latency.record(elapsedPs / legs);
    }

    void addWarmUp(long elapsedPs) {
        latency.watch(elapsedPs / legs);
    }

    void addRank(int itsIterations, long timedPs) {
        iterations = itsIterations;
        totalsPs.accept(timedPs);
    }

    private double iterationUs(double totalPs) {
        return totalPs / legs / iterations / Time.MICROSECOND;
    }
}
