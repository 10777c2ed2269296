package io.ibemu.harness.internal.workloads.goal;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.WorkloadKind;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.mpi.MpiPlan;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;

/** Workloads that are given as the file of a GOAL schedule. */
public final class GoalSchedules implements WorkloadKind {
    private static final int MAX_DESTINATION_ROWS = 1024;

    @Override
    public String key() {
        return "goal";
    }

    @Override
    public WorkloadPlan read(WorkloadTable table) {
        Setting file = table.section().require(key());
        Schedule schedule = GoalReader.read(
                TextFile.read(table.inputs(), file.path(), TextFile.LARGE_LIMIT_BYTES), Job.MAX_RANKS, table.notes());
        MpiPlan mpi = new MpiPlan(table);
        Replay.Rows rows = table.section().choice("rows", Replay.Rows.SIZE);
        if (rows == Replay.Rows.DESTINATION && schedule.ranks() > MAX_DESTINATION_ROWS) {
            throw new InputException(
                    table.section().origin("rows"),
                    "rows by destination are for at most " + MAX_DESTINATION_ROWS + " ranks; use rows = \"size\"");
        }
        return mpi.of(
                MpiPlan.plainJob(table),
                schedule.ranks(),
                (context, launch) -> new Replay(context, schedule, rows, launch));
    }
}
