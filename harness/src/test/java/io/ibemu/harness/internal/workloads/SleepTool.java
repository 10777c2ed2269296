package io.ibemu.harness.internal.workloads;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import java.util.List;

/** A whole plug-in, which only the tests' list of services names. */
public final class SleepTool implements Tool {
    private static final ToolOptions OPTIONS = ToolOptions.of("-m --micros=").ignoring("-v");

    @Override
    public List<String> commands() {
        return List.of("usleep");
    }

    @Override
    public WorkloadPlan read(ToolCommand command, WorkloadTable table) {
        long sleepPs = OPTIONS.parse(command, table.notes()).integer("-m", 1, 0, 1000) * Time.MICROSECOND;
        return context -> new Workload(context) {
            @Override
            public void start() {
                context.testbed().kernel().hostLoop().after(sleepPs, this::finish);
            }

            @Override
            public double progress() {
                return 0;
            }

            @Override
            public String waitingFor() {
                return "its timer";
            }
        };
    }
}
