package io.ibemu.harness.internal.workloads.mpi;

import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;

/** An imitated MPI program, which a launcher can start too. */
public interface MpiTool extends Tool {
    WorkloadPlan read(Job job, WorkloadTable table);

    @Override
    default WorkloadPlan read(ToolCommand command, WorkloadTable table) {
        return read(Job.of(command, table.ranks(Job.MAX_RANKS).orElse(0)), table);
    }
}
