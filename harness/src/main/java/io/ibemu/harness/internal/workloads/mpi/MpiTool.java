package io.ibemu.harness.internal.workloads.mpi;

import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.WorkloadPlan;

/** An imitated MPI program, which a {@link Launcher} can start too. */
public interface MpiTool extends Tool {
    /** What the names of its family start with, by which a launcher tells the program from its own words. */
    String prefix();

    WorkloadPlan read(ToolCommand command, WorkloadTable table, RankCounts asked);

    @Override
    default WorkloadPlan read(ToolCommand command, WorkloadTable table) {
        return read(command, table, RankCounts.ANY);
    }
}
