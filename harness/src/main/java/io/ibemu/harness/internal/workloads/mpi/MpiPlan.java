package io.ibemu.harness.internal.workloads.mpi;

import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import io.ibemu.harness.internal.workloads.mpi.layout.Placement;
import io.ibemu.harness.internal.workloads.mpi.rank.Launch;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;

/** The keys that every MPI job has: where its ranks run, and how their messages travel. */
public final class MpiPlan {
    private final Placement placement;
    private final TransportPlan transport;

    public MpiPlan(WorkloadTable table) {
        placement = Placement.read(table);
        transport = new TransportPlan(table);
    }

    /** A job with no command line. Its ranks get the table {@code variables} as their environment. */
    public static Job plainJob(WorkloadTable table) {
        Map<String, String> environment = new LinkedHashMap<>();
        table.section().table("variables").remaining().forEach((name, value) -> environment.put(name, value.text()));
        return Job.plain(environment);
    }

    /**
     * The plan of a program on a job's ranks.
     *
     * @param usualRanks what the program needs, for a job that does not give its size; if 0, its hosts decide
     */
    public WorkloadPlan of(Job job, int usualRanks, BiFunction<WorkloadContext, Launch, Workload> program) {
        return new WorkloadPlan() {
            @Override
            public void reserve(WorkloadContext context) {
                placement.reserve(context, job, usualRanks);
            }

            @Override
            public Workload place(WorkloadContext context) {
                return program.apply(context, launch(context, job, usualRanks));
            }
        };
    }

    public Launch launch(WorkloadContext context, Job job, int usualRanks) {
        return transport.launch(context, placement.place(context, job, usualRanks));
    }
}
