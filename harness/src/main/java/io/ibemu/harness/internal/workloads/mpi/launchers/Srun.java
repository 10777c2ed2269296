package io.ibemu.harness.internal.workloads.mpi.launchers;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.Affinity;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.layout.Binding;
import io.ibemu.harness.internal.workloads.mpi.layout.Dealing;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import io.ibemu.harness.internal.workloads.mpi.layout.ListedHost;
import io.ibemu.harness.internal.workloads.mpi.layout.Rounds;
import io.ibemu.harness.internal.workloads.mpi.layout.SlurmStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One part of an {@code srun} line, which has more only if the job is heterogeneous. */
final class Srun {
    private final ToolCommand command;
    private final ToolArguments arguments;
    private final WorkloadTable table;
    private final boolean alone;

    private Srun(ToolCommand part, WorkloadTable table, boolean alone) {
        command = part;
        this.table = table;
        this.alone = alone;
        arguments = SrunOptions.parse(part, table.notes());
    }

    /** A part with no program runs that of the last. */
    static Job read(ToolCommand command, WorkloadTable table) {
        List<ToolCommand> lines = Programs.parts(command);
        List<Srun> steps = lines.stream()
                .map(part -> new Srun(part, table, lines.size() == 1))
                .toList();
        List<ToolCommand> programs = new ArrayList<>();
        List<Job.Part> parts = new ArrayList<>();
        for (Srun step : steps) {
            Srun source = step.arguments.operands().isEmpty() ? steps.get(steps.size() - 1) : step;
            ToolCommand program = step.start(Programs.rest(source.arguments), steps.get(0));
            programs.add(program);
            parts.add(Job.Part.of(step.tasks(), step.dealing(), program, step.binding()));
        }
        boolean overcommits = steps.stream().anyMatch(step -> step.arguments.has("-O"));
        return new Job(programs, parts, overcommits ? Job.Sharing.ASKED_FOR : Job.Sharing.FORBIDDEN);
    }

    private ToolCommand start(List<String> words, Srun first) {
        String list = find("--export", "SLURM_EXPORT_ENV")
                .or(() -> first.arguments.find("--export"))
                .map(Setting::text)
                .orElse("ALL");
        ToolCommand launcher = Programs.limited(
                command, arguments.find("-t").map(Srun::seconds).orElse(0L));
        ToolCommand program =
                Programs.started(launcher, words, Exports.ofSrun(command.environment(), list), table.notes());
        Exports.noteLost(command, program, "does not reach the tasks; add ALL to --export", table.notes());
        return program;
    }

    private int tasks() {
        return table.ranks(Job.MAX_RANKS).orElseGet(() -> count(find("-n", "SLURM_NTASKS")));
    }

    private Dealing dealing() {
        Optional<Setting> distribution = find("-m", "SLURM_DISTRIBUTION");
        String text = distribution.map(Setting::text).orElse("").toLowerCase(Locale.ROOT);
        String method = text.split("[:,]", 2)[0];
        List<ListedHost> required = arguments.find("-w").map(this::hosts).orElse(List.of());
        Optional<Setting> file = find("-F", "SLURM_HOSTFILE");
        if (required.isEmpty() && file.isPresent()) {
            required = HostFile.read(file.get(), table.inputs()).hosts();
            method = arguments.has("-F") || !method.isEmpty() ? method : "arbitrary";
        }
        if (method.equals("arbitrary")) {
            return arbitrary(required);
        }
        int plane;
        if (method.startsWith("plane=")) {
            plane = count(Optional.of(command.setting("-m plane", method.substring("plane=".length()))));
        } else if (method.matches("cyclic|block|\\*|(no)?pack|")) {
            plane = method.equals("cyclic") ? 1 : SlurmStep.BLOCK;
        } else {
            throw distribution.orElseThrow().mustBe("block, cyclic, plane=SIZE or arbitrary");
        }
        int cores = Math.max(1, count(arguments.find("-c")));
        boolean packs = plane == SlurmStep.BLOCK && text.matches("(.*,)?pack");
        return new SlurmStep(nodes(required), perHost(), plane, packs ? cores : 0);
    }

    /** The list has the node of each task. */
    private Dealing arbitrary(List<ListedHost> hosts) {
        long listed = hosts.stream().mapToLong(host -> host.counted().slots()).sum();
        if (listed == 0 || listed < tasks()) {
            throw new InputException(
                    command.origin(),
                    "the arbitrary distribution needs a node for each task, and " + listed
                            + " are listed; add them to -w");
        }
        return new Rounds(hosts, 0);
    }

    /** A part of several takes one node, unless it asks for more. */
    private SlurmStep.Nodes nodes(List<ListedHost> required) {
        Optional<Setting> range = find("-N", "SLURM_JOB_NUM_NODES").or(() -> command.variable("SLURM_NNODES"));
        int fewest = alone || !required.isEmpty() || (tasks() > 0 && perHost() > 0) ? 0 : 1;
        int most = fewest;
        if (range.isPresent()) {
            String[] ends = range.get().text().split("-", 2);
            fewest = nodeCount(ends[0], 1);
            most = ends.length == 1 || arguments.has("--use-min-nodes") ? fewest : nodeCount(ends[1], fewest);
        }
        if (arguments.has("-r") && (arguments.has("-w") || arguments.has("-x"))) {
            throw new InputException(command.origin(), "srun does not take -r beside -w or -x; remove one");
        }
        return new SlurmStep.Nodes(
                fewest, most, required, arguments.find("-x").map(this::hosts).orElse(List.of()), (int)
                        arguments.integer("-r", 0, 0, Job.MAX_RANKS));
    }

    private int nodeCount(String text, int least) {
        boolean thousands = text.matches("\\d{1,2}[kK]");
        String digits = thousands ? Integer.toString(Integer.parseInt(text, 0, text.length() - 1, 10) << 10) : text;
        return (int) command.setting("-N", digits).integer(least, Job.MAX_RANKS);
    }

    private int perHost() {
        int perHost = count(find("--ntasks-per-node", "SLURM_NTASKS_PER_NODE"));
        boolean known = perHost > 0 || table.section().has("ranks_per_host") || (tasks() > 0 && arguments.has("-N"));
        for (String option : List.of("--ntasks-per-socket", "--ntasks-per-gpu")) {
            if (arguments.has(option) && !known) {
                throw new InputException(
                        command.origin(),
                        "srun " + option + " counts tasks by a part of a node, and a topology does not tell how many "
                                + "a node has; add --ntasks-per-node");
            }
        }
        return perHost;
    }

    /** The other kinds of binding give each task cores of its own. */
    private Binding binding() {
        String text = find("--cpu-bind", "SLURM_CPU_BIND").map(Setting::text).orElse("");
        Matcher list = Pattern.compile("(map|mask)_cpu[:=](.*?)(,(verbose|quiet|v|q))?$")
                .matcher(text);
        if (!list.find()) {
            return Binding.NONE;
        }
        Setting items = command.setting("--cpu-bind", list.group(2));
        return list.group(1).equals("mask")
                ? Binding.ofList(items, ",", Affinity::ofMask)
                : Binding.ofList(items, ",", core -> new Affinity(List.of((int) core.integer(0, Short.MAX_VALUE))));
    }

    /** A list of hosts or, if it has a slash, a file of them. */
    private List<ListedHost> hosts(Setting names) {
        if (names.text().isEmpty()) {
            return List.of();
        }
        return names.text().contains("/") ? HostFile.read(names, table.inputs()).hosts() : HostFile.list(names);
    }

    private Optional<Setting> find(String option, String variable) {
        return arguments.find(option).or(() -> command.variable(variable));
    }

    private static int count(Optional<Setting> count) {
        return count.map(given -> (int) given.integer(1, Job.MAX_RANKS)).orElse(0);
    }

    /** Slurm rounds a limit up to whole minutes. One with days is longer than any run. */
    private static long seconds(Setting limit) {
        String text = limit.text().toLowerCase(Locale.ROOT);
        if (text.matches("unlimited|infinite|-1|\\d+-\\d+(:\\d+){0,2}")) {
            return 0;
        }
        if (!text.matches("\\d{1,9}(:\\d{1,9}){0,2}")) {
            throw limit.mustBe("MINUTES, MINUTES:SECONDS, HOURS:MINUTES:SECONDS or DAYS-HOURS");
        }
        long seconds = 0;
        for (String field : (text.contains(":") ? text : text + ":0").split(":", -1)) {
            seconds = seconds * 60 + Long.parseLong(field);
        }
        return (seconds + 59) / 60 * 60;
    }
}
