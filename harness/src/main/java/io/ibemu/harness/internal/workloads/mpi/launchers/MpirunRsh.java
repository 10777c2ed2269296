package io.ibemu.harness.internal.workloads.mpi.launchers;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.command.ToolOptions;
import io.ibemu.harness.internal.workloads.mpi.layout.Binding;
import io.ibemu.harness.internal.workloads.mpi.layout.Dealing;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import io.ibemu.harness.internal.workloads.mpi.layout.ListedHost;
import io.ibemu.harness.internal.workloads.mpi.layout.Rounds;
import io.ibemu.harness.internal.workloads.mpi.layout.SlotMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** MVAPICH's launcher: {@code mpirun_rsh -np N (-hostfile FILE | HOST...) [NAME=VALUE...] PROGRAM}. */
final class MpirunRsh {
    private static final ToolOptions OPTIONS = ToolOptions.of(
                    "-n --np=", "--hostfile=", "--ppn=", "--export", "--export-all")
            .ignoring("--rsh", "--ssh", "--fastssh", "--legacy", "--sg=", "--launcher=")
            .refusing("is not modelled; give one program on the line itself", "--config=")
            .refusing("runs the ranks under a debugger; remove it", "--debug", "--tv", "--xterm")
            .refusing("starts no job; remove it", "--show", "-v", "--help")
            .longOnly()
            .untilOperand();

    private MpirunRsh() {}

    static Job read(ToolCommand command, WorkloadTable table) {
        ToolArguments arguments = OPTIONS.parse(command, table.notes());
        if (!arguments.has("-n")) {
            throw new InputException(command.origin(), "mpirun_rsh needs its number of ranks; add -np");
        }
        int ranks = (int) arguments.integer("-n", 0, 1, Job.MAX_RANKS);
        int perHost = (int) arguments.integer("--ppn", 0, 1, Job.MAX_RANKS);
        List<String> words = Programs.rest(arguments);
        List<ListedHost> hosts = new ArrayList<>();
        if (arguments.has("--hostfile")) {
            hosts.addAll(HostFile.read(arguments.find("--hostfile").orElseThrow(), table.inputs())
                    .hosts());
        } else if (!words.isEmpty() && isHost(words.get(0))) {
            if (words.size() <= ranks || !words.subList(0, ranks).stream().allMatch(MpirunRsh::isHost)) {
                throw new InputException(
                        command.origin(),
                        "mpirun_rsh needs a host for each of its " + ranks + " ranks; name them all, or use -hostfile");
            }
            words.subList(0, ranks).forEach(name -> hosts.addAll(HostFile.list(command.setting("host", name))));
            words = words.subList(ranks, words.size());
        }
        boolean exports = arguments.has("--export") || arguments.has("--export-all");
        ToolCommand program =
                Programs.started(command, words, exports ? command.environment() : Map.of(), table.notes());
        Exports.noteLost(command, program, "does not reach the ranks; write it just before the program", table.notes());
        Dealing dealing = hosts.isEmpty()
                ? new SlotMapping(hosts, false, new SlotMapping.Policy(perHost, 0, false, false, 1, false))
                : new Rounds(hosts, perHost);
        return new Job(
                List.of(program),
                List.of(Job.Part.of(table.ranks(Job.MAX_RANKS).orElse(ranks), dealing, program, Binding.NONE)),
                Job.Sharing.ALLOWED);
    }

    private static boolean isHost(String word) {
        return !word.contains("=") && !word.contains("/") && !Programs.isKnown(word);
    }
}
