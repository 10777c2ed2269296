package io.ibemu.harness.internal.workloads.streams;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.workloads.WorkloadKind;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.mpi.MpiPlan;
import java.util.ArrayList;
import java.util.List;

/** Workloads that are given as {@code [[workload.stream]]} tables. */
public final class Streams implements WorkloadKind {
    private static final long DEFAULT_DURATION_PS = 20 * Time.MILLISECOND;
    private static final int WARMUPS_PER_DURATION = 4;
    private static final int MAX_ROWS = 1024;
    private static final int MAX_IN_FLIGHT = 1 << 20;

    @Override
    public String key() {
        return "stream";
    }

    @Override
    public WorkloadPlan read(WorkloadTable table) {
        Section section = table.section();
        List<StreamPlan> streams = new ArrayList<>();
        long rows = 0;
        long inFlight = 0;
        for (Section each : section.tables(key())) {
            StreamPlan stream = StreamPlan.read(each, streams.size() + 1);
            streams.add(stream);
            rows += stream.receivers().size();
            inFlight += (long) stream.senders().size() * stream.receivers().size() * stream.window();
            if (rows > MAX_ROWS || inFlight > MAX_IN_FLIGHT) {
                throw new InputException(
                        each.origin(),
                        "a workload's streams have at most " + MAX_ROWS + " receivers and " + MAX_IN_FLIGHT
                                + " messages in flight; name fewer ranks, or lower window");
            }
        }
        int ranks = streams.stream()
                .mapToInt(StreamPlan::ranks)
                .max()
                .orElseThrow(() ->
                        new InputException(section.origin(key()), "the list is empty; add a [[workload.stream]]"));
        long durationPs = section.picos("duration", DEFAULT_DURATION_PS);
        if (durationPs == 0) {
            throw section.require("duration").mustBe("longer than 0s");
        }
        long warmupPs = section.picos("warmup", durationPs / WARMUPS_PER_DURATION);
        return new MpiPlan(table).of(MpiPlan.plainJob(table), ranks, (context, launch) -> {
            if (launch.slots().size() < ranks) {
                throw new InputException(
                        section.origin("on"),
                        "the streams name rank " + (ranks - 1) + ", and the job has "
                                + launch.slots().size() + " ranks; name more hosts in 'on', or raise ranks_per_host");
            }
            return new Streaming(context, launch, streams, warmupPs, durationPs);
        });
    }
}
