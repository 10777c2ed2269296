package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.workloads.LatencyRecorder;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.mpi.rank.Launch;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workloads.mpi.rank.Program;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;

/** One OSU benchmark. Each size begins with a barrier, so all ranks' timings belong to one row at a time. */
final class Osu extends MpiJob {

    final OsuScale scale;
    private final OsuOptions options;
    private final LatencyRecorder latency = new LatencyRecorder();
    private int sizeIndex;
    private int ranksDone;
    private long timings;
    private long longestPs;

    Osu(WorkloadContext context, Launch launch, OsuScale scale) {
        super(context, launch, false);
        this.scale = scale;
        options = scale.options();
    }

    @Override
    protected Program program(Rank rank) {
        return new TimingLoop(this, rank);
    }

    @Override
    public double progress() {
        if (sizeIndex == options.sizes().size()) {
            return 1;
        }
        double timingsOfSize = (double) size() * scale.iterationsOf(sizeBytes());
        return (sizeIndex + timings / timingsOfSize) / options.sizes().size();
    }

    @Override
    public boolean measuresLatency() {
        return options.benchmark() == Benchmark.LATENCY;
    }

    /** A rank has run an iteration, past the warm-up. */
    void timed(Rank rank, long elapsedPs) {
        timings++;
        if (options.benchmark().isCollective()) {
            latency.record(elapsedPs);
        } else if (measuresLatency() && rank.number() == 0) {
            latency.record(elapsedPs / 2);
        }
    }

    /** A rank has finished a size, with so much time in its timed iterations. Of a pair, the sender's clock counts. */
    void sizeDone(Rank rank, long timedPs) {
        if (options.benchmark().isCollective() || rank.number() < scale.pairs()) {
            longestPs = Math.max(longestPs, timedPs);
        }
        if (++ranksDone < size()) {
            return;
        }
        long messages = scale.iterationsOf(sizeBytes()) * scale.messagesPerIteration();
        Row row = new Row(sizeBytes(), messages, gbps((double) messages * sizeBytes(), longestPs), latency.summary());
        if (options.benchmark().isBandwidth()) {
            double mpps = longestPs == 0 ? 0 : (double) messages * Time.MICROSECOND / longestPs;
            row = row.with("mb_per_s", mpps * sizeBytes()).with("mpps", mpps);
        }
        addRow(row);
        sizeIndex++;
        ranksDone = 0;
        timings = 0;
        longestPs = 0;
        latency.reset();
    }

    private int sizeBytes() {
        return options.sizes().get(sizeIndex);
    }
}
