package io.ibemu.harness.internal.workloads.skipping;

import io.ibemu.harness.internal.workloads.latency.LatencyRecorder;
import io.ibemu.harness.internal.workloads.latency.LatencySample;
import org.jspecify.annotations.Nullable;

/** The latencies of one row. */
final class LatencyEvidence implements Evidence {
    private static final double MEAN_TOLERANCE = 0.04;
    private static final double P99_TOLERANCE = 0.07;

    /** A mean that keeps rising, by more than this, is a queue that fills. */
    private static final double MOST_CREEP = 0.01;

    final LatencyRecorder recorder;
    private final LatencySample sample;
    private final Scatter means = new Scatter();
    private @Nullable Creep creep;
    private long cutCount;
    private double cutSumPs;

    LatencyEvidence(LatencyRecorder recorder) {
        this.recorder = recorder;
        sample = recorder.openSample();
    }

    @Override
    public void cut() {
        if (sample.count() == cutCount) {
            return;
        }
        double meanPs = (sample.sumPs() - cutSumPs) / (double) (sample.count() - cutCount);
        means.add(meanPs);
        if (creep == null) {
            creep = new Creep(meanPs);
        } else {
            creep.add(meanPs);
        }
        cutCount = sample.count();
        cutSumPs = sample.sumPs();
    }

    /** One that has recorded nothing has nothing to settle. */
    @Override
    public boolean isSteady() {
        return creep == null
                || (means.isWithin(MEAN_TOLERANCE)
                        && !creep.exceeds(MOST_CREEP)
                        && sample.fixesP99Within(P99_TOLERANCE));
    }

    @Override
    public boolean maySettle() {
        return means.mayComeWithin(MEAN_TOLERANCE);
    }
}
