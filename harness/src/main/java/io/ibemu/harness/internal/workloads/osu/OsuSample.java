package io.ibemu.harness.internal.workloads.osu;

import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.collectives.Algorithms;
import io.ibemu.harness.internal.workloads.collectives.Call;
import io.ibemu.harness.internal.workloads.collectives.Collective;
import io.ibemu.harness.internal.workloads.collectives.Communicator;
import io.ibemu.harness.internal.workloads.collectives.Exchange;
import io.ibemu.harness.internal.workloads.collectives.Groups;
import io.ibemu.harness.internal.workloads.collectives.Transfers;
import io.ibemu.harness.internal.workloads.timing.Loop;
import io.ibemu.harness.internal.workloads.timing.Sample;
import io.ibemu.harness.internal.workloads.timing.Timings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One size of an OSU benchmark. */
final class OsuSample implements Sample {
    private final OsuScale scale;
    private final Benchmark benchmark;
    private final OsuOptions.Type type;
    private final int sizeBytes;
    private final Groups groups;
    private final Loop loop;
    private final @Nullable Call call;

    /** @param algorithms those of the benchmark's collective, if it has one */
    OsuSample(OsuScale scale, OsuOptions.Type type, int sizeBytes, @Nullable Algorithms algorithms) {
        this.scale = scale;
        this.type = type;
        this.sizeBytes = sizeBytes;
        benchmark = scale.options().benchmark();
        groups = Groups.world(scale.ranks());
        loop = scale.loopOf(sizeBytes);
        call = algorithms == null
                ? null
                : algorithms.call(
                        scale.ranks(), messageBytes(), scale.options().buffers().inPlace());
    }

    @Override
    public String title() {
        return benchmark.program() + " at " + sizeBytes + " bytes";
    }

    @Override
    public Groups groups() {
        return groups;
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public long messages() {
        return scale.messagesPerIteration();
    }

    @Override
    public @Nullable Call call() {
        return call;
    }

    @Override
    public Exchange exchange(Communicator group, int bytes) {
        if (call != null) {
            return call.withBytes(bytes).on(group);
        }
        if (benchmark.isLatency()) {
            return Transfers.pingPong(group, bytes);
        }
        boolean twoWay = benchmark.kind() == Benchmark.Kind.BIBW;
        return Transfers.window(
                group,
                bytes,
                scale.pairs(),
                scale.window(),
                twoWay ? Transfers.Window.TWO_WAY : Transfers.Window.ONE_WAY);
    }

    /** Of a pair, the sender's clock counts. */
    @Override
    public int clockedRanks() {
        return call != null ? scale.ranks() : scale.pairs();
    }

    @Override
    public boolean isRoundTrip() {
        return benchmark.isLatency();
    }

    @Override
    public int streamingPairs() {
        return benchmark.isBandwidth() ? scale.pairs() : 0;
    }

    @Override
    public Row row(Timings timings, int group) {
        long messages = timings.iterations() * scale.messagesPerIteration();
        long elapsedPs = timings.longestPs();
        double gbps = Workload.gbps((double) messages * messageBytes(), elapsedPs);
        Row row = new Row(sizeBytes, messages, gbps, benchmark.isBandwidth() ? null : timings.latency());
        if (benchmark.isBandwidth()) {
            // OSU divides by the senders' mean time.
            double mpps = elapsedPs == 0 ? 0 : scale.messagesPerIteration() / timings.meanUs();
            row = row.with("mb_per_s", mpps * sizeBytes).with("mpps", mpps);
        } else if (scale.options().full()) {
            row = row.with("t_min_us", timings.minUs()).with("t_max_us", timings.maxUs());
        }
        List<String> label = new ArrayList<>();
        if (scale.options().buffers().types().size() > 1) {
            label.add(type.name());
        }
        if (scale.options().counts().windows().size() > 1) {
            label.add("window " + scale.window());
        }
        return label.isEmpty() ? row : row.labelled(String.join(", ", label));
    }

    /** Whole elements. The size of a reduce-scatter is that of the vector, of which each rank gets a block. */
    @Override
    public int messageBytes() {
        int elements = sizeBytes / type.bytes();
        if (benchmark.collective() == Collective.REDUCE_SCATTER) {
            elements = (elements + scale.ranks() - 1) / scale.ranks();
        } else if (benchmark.collective() == Collective.REDUCE_SCATTER_BLOCK) {
            elements /= scale.ranks();
        }
        return elements * type.bytes();
    }
}
