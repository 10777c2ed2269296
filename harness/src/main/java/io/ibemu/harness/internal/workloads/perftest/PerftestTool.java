package io.ibemu.harness.internal.workloads.perftest;

import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import java.util.List;

/** perftest's bandwidth and latency programs. */
public final class PerftestTool implements Tool {
    @Override
    public List<String> commands() {
        return List.of(
                "ib_write_bw",
                "ib_read_bw",
                "ib_send_bw",
                "ib_write_lat",
                "ib_read_lat",
                "ib_send_lat",
                "ib_atomic_bw",
                "ib_atomic_lat");
    }

    @Override
    public WorkloadPlan read(ToolCommand command, WorkloadTable table) {
        CommandLine line = new CommandLine(command, table.overrides(), table.notes());
        PerftestOptions options = new PerftestOptions(line);
        Placement placement = new Placement(line, table);
        return WorkloadPlan.lasting(options.longestPs(), context -> new Perftest(context, options, placement));
    }
}
