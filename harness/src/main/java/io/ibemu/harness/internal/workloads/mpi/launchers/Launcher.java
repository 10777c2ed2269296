package io.ibemu.harness.internal.workloads.mpi.launchers;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.Affinity;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.workloads.Tool;
import io.ibemu.harness.internal.workloads.WorkloadPlan;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import java.util.List;
import java.util.OptionalLong;

/** The programs that start MPI jobs. It has the right one's line read, and hands the job to the program that it starts. */
public final class Launcher implements Tool {
    @Override
    public List<String> commands() {
        return List.of(
                "mpirun",
                "mpiexec",
                "srun",
                "mpirun_rsh",
                "mpiexec.hydra",
                "mpirun.mpich",
                "mpiexec.mpich",
                "orterun",
                "prterun",
                "mpirun.openmpi",
                "mpiexec.openmpi");
    }

    @Override
    public String program(ToolCommand command) {
        return command.arguments().stream()
                .filter(Programs::isKnown)
                .map(Programs::nameOf)
                .findFirst()
                .orElse(command.program());
    }

    @Override
    public WorkloadPlan read(ToolCommand typed, WorkloadTable table) {
        if (!typed.affinity().isAny()) {
            table.notes().add(typed.origin(), "the cores of " + typed.program() + " itself are not those of its ranks");
        }
        ToolCommand command = typed.withAffinity(Affinity.ANY);
        Job job = switch (command.program()) {
            case "srun" -> Srun.read(command, table);
            case "mpirun_rsh" -> MpirunRsh.read(command, table);
            default -> Mpirun.read(command, table);
        };
        if (job.parts().size() > 1 && table.ranks(Job.MAX_RANKS).isPresent()) {
            throw new InputException(
                    command.origin(),
                    "option.np cannot tell this job's parts apart; write each part's ranks in the command");
        }
        for (ToolCommand part : job.programs()) {
            if (!part.program().equals(job.program().program())
                    || !part.arguments().equals(job.program().arguments())) {
                throw new InputException(
                        command.origin(),
                        "the parts of this job run different benchmarks, or give one different options, so their "
                                + "ranks would not keep in step; write the same after each launcher's options");
            }
        }
        OptionalLong limitPs = job.programs().stream()
                .flatMapToLong(program -> program.timeoutPs().stream())
                .min();
        return Programs.toolOf(job.program()).read(job, table).limitedTo(limitPs);
    }
}
