package io.ibemu.harness.internal.workloads;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Setting;

/** Workloads that are given as a command line: finds the {@link Tool} of its program. */
public final class Commands implements WorkloadKind {

    /** The name of the program that a command runs, be it by itself or through a launcher. */
    public static String programOf(ToolCommand command) {
        return Tools.named(command.program()).map(tool -> tool.program(command)).orElse(command.program());
    }

    @Override
    public String key() {
        return "command";
    }

    @Override
    public WorkloadPlan read(WorkloadTable table) {
        Setting line = table.section().require(key());
        ToolCommand command = ToolCommand.parse(line, table.notes());
        return Tools.named(command.program())
                .orElseThrow(() -> unknown(command))
                .read(command, table)
                .limitedTo(command.timeoutPs());
    }

    private static InputException unknown(ToolCommand command) {
        return new InputException(
                command.origin(),
                "ibemu does not imitate '" + command.program() + "'; "
                        + Spelling.advice(command.program(), Tools.commands()));
    }
}
