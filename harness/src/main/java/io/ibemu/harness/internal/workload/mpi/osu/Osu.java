package io.ibemu.harness.internal.workload.mpi.osu;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.command.ToolCommand;
import io.ibemu.harness.internal.result.LatencyRecorder;
import io.ibemu.harness.internal.result.Row;
import io.ibemu.harness.internal.workload.WorkloadContext;
import io.ibemu.harness.internal.workload.mpi.rank.Launch;
import io.ibemu.harness.internal.workload.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workload.mpi.rank.Program;
import io.ibemu.harness.internal.workload.mpi.rank.Rank;
import java.util.Arrays;
import java.util.List;

/** One OSU benchmark. Each size begins with a barrier, so all ranks' timings belong to one row at a time. */
public final class Osu extends MpiJob {
    public static final List<String> PROGRAMS =
            Arrays.stream(Benchmark.values()).map(Benchmark::program).toList();

    final OsuOptions options;
    private final LatencyRecorder latency = new LatencyRecorder();
    private int sizeIndex;
    private int ranksDone;
    private long timings;
    private long longestPs;

    public Osu(WorkloadContext context, ToolCommand command, Launch launch) {
        this(context, launch, OsuOptions.parse(command, launch.devices().size(), context.notes()));
    }

    private Osu(WorkloadContext context, Launch launch, OsuOptions options) {
        super(context, launch, false);
        this.options = options;
    }

    /** The number of ranks that a program needs, or 0 if it takes any. */
    public static int fixedRanks(String program) {
        Benchmark benchmark = Benchmark.of(program);
        return benchmark.isCollective() || benchmark == Benchmark.MBW_MR ? 0 : 2;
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
        double timingsOfSize = (double) size() * options.iterationsOf(sizeBytes());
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
        if (options.benchmark().isCollective() || rank.number() < options.pairs()) {
            longestPs = Math.max(longestPs, timedPs);
        }
        if (++ranksDone < size()) {
            return;
        }
        long messages = options.iterationsOf(sizeBytes()) * options.messagesPerIteration();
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
