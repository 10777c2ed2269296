package io.ibemu.harness.internal.workloads.mpi.launchers;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.command.ToolArguments;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.mpi.launchers.MpirunLine.Vendor;
import io.ibemu.harness.internal.workloads.mpi.layout.Binding;
import io.ibemu.harness.internal.workloads.mpi.layout.Dealing;
import io.ibemu.harness.internal.workloads.mpi.layout.Job;
import io.ibemu.harness.internal.workloads.mpi.layout.ListedHost;
import io.ibemu.harness.internal.workloads.mpi.layout.Rounds;
import io.ibemu.harness.internal.workloads.mpi.layout.SlotMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code mpirun} and {@code mpiexec}, of Open MPI or of Hydra. */
final class Mpirun {
    private final WorkloadTable table;
    private final MpirunLine line;
    private final Mapping mapping;
    private final SlotMapping.Policy policy;
    private Vendor vendor;
    private Binding binding;

    /** Whether some host's slots are its cores. */
    private boolean countsCores;

    private Mpirun(ToolCommand command, WorkloadTable table) {
        this.table = table;
        line = new MpirunLine(command, table.notes());
        mapping = new Mapping(line);
        policy = mapping.policy();
        vendor = line.vendor();
        binding = mapping.binding;
    }

    static Job read(ToolCommand command, WorkloadTable table) {
        return new Mpirun(command, table).job();
    }

    /** A part that names no hosts goes on where the first stopped. */
    private Job job() {
        List<ListedHost> firstHosts = hostsOf(line.parts.get(0));
        Dealing shared = mapping.rankFile.map(this::ofRankFile).orElseGet(() -> dealing(firstHosts));
        long limitS = line.find("--timeout", "MPIEXEC_TIMEOUT", "I_MPI_JOB_TIMEOUT")
                .map(seconds -> seconds.integer(0, Integer.MAX_VALUE))
                .orElse(0L);
        ToolCommand launcher = Programs.limited(line.command, limitS);
        List<ToolCommand> programs = new ArrayList<>();
        List<Job.Part> parts = new ArrayList<>();
        for (ToolArguments part : line.parts) {
            List<ListedHost> own = parts.isEmpty() || !namesHosts(part) ? List.of() : hostsOf(part);
            Dealing dealing = own.isEmpty() || mapping.rankFile.isPresent() ? shared : dealing(own);
            ToolCommand local = start(launcher, parts.size(), false);
            // With no hosts named, the job is taken to be a batch job, whose ranks all inherit the environment.
            boolean bySsh = vendor == Vendor.OPEN_MPI && !(own.isEmpty() && firstHosts.isEmpty());
            ToolCommand remote = bySsh ? start(launcher, parts.size(), true) : local;
            Exports.noteLost(
                    local,
                    remote,
                    "reaches only the ranks of mpirun's own host, taken to be the first; -x exports it",
                    table.notes());
            programs.add(remote);
            parts.add(Job.Part.of(ranksOf(part), dealing, remote, binding).withLocalEnvironment(local.environment()));
        }
        Job.Sharing unasked = countsCores ? Job.Sharing.FORBIDDEN : Job.Sharing.ALLOWED;
        return new Job(programs, parts, policy.oversubscribes() ? Job.Sharing.ASKED_FOR : unasked);
    }

    private ToolCommand start(ToolCommand launcher, int part, boolean bySsh) {
        Map<String, String> exported = Exports.of(line, line.parts.get(part), bySsh);
        return Programs.started(launcher, line.rests.get(part), exported, table.notes());
    }

    private int ranksOf(ToolArguments part) {
        if (!part.has("-n") && line.parts.size() > 1) {
            throw new InputException(line.command.origin(), "each part of a job needs its number of ranks; add -np");
        }
        return table.ranks(Job.MAX_RANKS).orElseGet(() -> (int) part.integer("-n", 0, 1, Job.MAX_RANKS));
    }

    private static boolean namesHosts(ToolArguments part) {
        return part.has("-H")
                || part.has("--hosts")
                || part.has("--hosts-group")
                || fileOf(part).isPresent();
    }

    private static Optional<Setting> fileOf(ToolArguments part) {
        return part.find("--hostfile").or(() -> part.find("--machinefile")).or(() -> part.find("-f"));
    }

    /** Beside a host file, a list picks from its hosts. */
    private List<ListedHost> hostsOf(ToolArguments part) {
        List<ListedHost> listed = new ArrayList<>();
        for (String option : List.of("-H", "--hosts", "--hosts-group")) {
            part.all(option).forEach(names -> listed.addAll(HostFile.list(names)));
        }
        Optional<Setting> name = namesHosts(part)
                ? fileOf(part)
                : line.variable("I_MPI_HYDRA_HOST_FILE", "HYDRA_HOST_FILE", "OMPI_MCA_orte_default_hostfile");
        if (name.isEmpty()) {
            return vendor == Vendor.OPEN_MPI
                    ? listed.stream().map(ListedHost::counted).toList()
                    : listed;
        }
        HostFile file = HostFile.read(name.get(), table.inputs());
        if (file.isOpenMpis()) {
            vendor = Vendor.OPEN_MPI;
        }
        return listed.isEmpty() ? file.hosts() : picked(listed, file.hosts());
    }

    private static List<ListedHost> picked(List<ListedHost> listed, List<ListedHost> inFile) {
        Map<String, List<ListedHost>> byName = inFile.stream().collect(Collectors.groupingBy(ListedHost::name));
        List<ListedHost> picked = new ArrayList<>();
        for (ListedHost host : listed) {
            List<ListedHost> lines = byName.get(host.name());
            if (lines == null) {
                throw new InputException(
                        host.origin(),
                        host.name() + " is not in the host file; add it there, or use only one of the two");
            }
            picked.addAll(host.slots() > 0 ? List.of(host) : lines);
            byName.put(host.name(), List.of());
        }
        return picked;
    }

    private Dealing ofRankFile(Setting name) {
        RankFile file =
                RankFile.parse(TextFile.read(table.inputs(), name.path(), TextFile.SMALL_LIMIT_BYTES), name.origin());
        binding = file.binding();
        return oneEach(file.hosts());
    }

    private Dealing oneEach(List<ListedHost> hosts) {
        long ranks = line.parts.stream().mapToLong(this::ranksOf).sum();
        if (ranks > hosts.size()) {
            throw new InputException(
                    line.command.origin(),
                    "each of the " + ranks + " ranks needs a line of its own, and there are " + hosts.size()
                            + "; add more");
        }
        return new Rounds(
                hosts.stream()
                        .map(host -> new ListedHost(host.name(), 1, "", 0, host.origin()))
                        .toList(),
                0);
    }

    private Dealing dealing(List<ListedHost> hosts) {
        if (hosts.isEmpty()) {
            return new SlotMapping(hosts, false, policy);
        }
        if (mapping.sequential) {
            return oneEach(hosts);
        }
        boolean bare = hosts.stream().allMatch(host -> host.slots() == 0);
        if (vendor == Vendor.OPEN_MPI || policy.perSocket() > 0) {
            countsCores |= bare;
            return new SlotMapping(hosts, true, policy);
        }
        int perHost = policy.mapsByNode() ? 1 : policy.perHost();
        if (vendor == Vendor.INTEL && bare && perHost == 0 && !line.has("--machinefile")) {
            return new SlotMapping(hosts, false, policy);
        }
        Set<String> names = hosts.stream().map(ListedHost::name).collect(Collectors.toSet());
        boolean inTurn =
                bare && perHost == 0 && names.size() > 1 && !table.section().has("ranks_per_host");
        boolean mayBeOpenMpis = vendor == Vendor.UNKNOWN && !line.has("-H");
        if (inTurn
                && (mayBeOpenMpis
                        || line.parts.stream().mapToLong(this::ranksOf).sum() > hosts.size())) {
            table.notes()
                    .add(
                            line.command.origin(),
                            "the hosts take one rank each in turn, as they do with MPICH; -ppn gives them blocks of ranks");
        }
        return new Rounds(hosts, perHost);
    }
}
