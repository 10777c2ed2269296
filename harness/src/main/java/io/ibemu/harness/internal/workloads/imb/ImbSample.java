package io.ibemu.harness.internal.workloads.imb;

import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.collectives.Call;
import io.ibemu.harness.internal.workloads.collectives.Communicator;
import io.ibemu.harness.internal.workloads.collectives.Exchange;
import io.ibemu.harness.internal.workloads.collectives.Groups;
import io.ibemu.harness.internal.workloads.collectives.Transfers;
import io.ibemu.harness.internal.workloads.timing.Loop;
import io.ibemu.harness.internal.workloads.timing.Sample;
import io.ibemu.harness.internal.workloads.timing.Timings;
import org.jspecify.annotations.Nullable;

/**
 * One length of one benchmark, on groups of one size.
 *
 * @param call that of the benchmark's collective, if it has one
 */
record ImbSample(
        ImbOptions options,
        Benchmark benchmark,
        int sizeBytes,
        Groups groups,
        Loop loop,
        @Nullable Call call) implements Sample {
    @Override
    public String title() {
        return label() + " at " + sizeBytes + " bytes";
    }

    @Override
    public int messageBytes() {
        return sizeBytes;
    }

    @Override
    public long messages() {
        return benchmark.messages(groups.size(), options.window());
    }

    @Override
    public Exchange exchange(Communicator group, int bytes) {
        if (call != null) {
            return call.withBytes(bytes).on(group);
        }
        return switch (benchmark) {
            case PING_PONG -> Transfers.pingPong(group, bytes);
            case PING_PING -> Transfers.pingPing(group, bytes);
            case SENDRECV -> Transfers.shift(group, bytes);
            case EXCHANGE -> Transfers.neighbours(group, bytes);
            default ->
                Transfers.window(
                        group,
                        bytes,
                        groups.size() / 2,
                        options.window(),
                        benchmark == Benchmark.UNIBAND
                                ? Transfers.Window.ONE_WAY
                                : Transfers.Window.TWO_WAY_ACKNOWLEDGED);
        };
    }

    @Override
    public int clockedRanks() {
        return groups.size();
    }

    @Override
    public boolean isRoundTrip() {
        return benchmark == Benchmark.PING_PONG;
    }

    @Override
    public int streamingPairs() {
        return benchmark.hasWindow() ? groups.size() / 2 : 0;
    }

    @Override
    public boolean reportsEachGroup() {
        return options.grouping().multi() == ImbOptions.Multi.EACH_OF_ALL;
    }

    /** IMB works its rates out from the time of the slowest rank. */
    @Override
    public Row row(Timings timings, int group) {
        long messages = timings.iterations() * messages() * (reportsEachGroup() ? 1 : groups.count());
        Row row = new Row(
                        sizeBytes,
                        messages,
                        Workload.gbps((double) messages * sizeBytes, timings.longestPs()),
                        benchmark.hasWindow() ? null : timings.latency())
                .labelled(reportsEachGroup() ? label() + ", group " + group : label())
                .with("repetitions", timings.iterations())
                .with("t_min_us", timings.minUs())
                .with("t_max_us", timings.maxUs());
        if (call != null) {
            return row;
        }
        double mpps =
                timings.maxUs() == 0 ? 0 : benchmark.countedMessages(groups.size(), options.window()) / timings.maxUs();
        row = row.with("mb_per_s", mpps * sizeBytes);
        return benchmark.hasWindow() ? row.with("mpps", mpps) : row;
    }

    private String label() {
        if (groups.count() > 1) {
            return "Multi-" + benchmark.title + ", " + groups.count() + " x " + groups.size() + " ranks";
        }
        String ranks = groups.size() == 1 ? "1 rank" : groups.size() + " ranks";
        return benchmark.isOnePair() ? benchmark.title : benchmark.title + ", " + ranks;
    }
}
