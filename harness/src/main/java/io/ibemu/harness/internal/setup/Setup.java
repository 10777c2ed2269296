package io.ibemu.harness.internal.setup;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.core.kapi.names.HostSelector;
import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.harness.internal.scenario.Scenario;
import io.ibemu.harness.internal.scenario.Section;
import io.ibemu.harness.internal.scenario.Setting;
import io.ibemu.harness.internal.workload.Workload;
import io.ibemu.harness.internal.workload.WorkloadContext;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.Testbed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that a scenario describes, checked and ready to start on either kernel. Make and start it on the host loop. */
public final class Setup {
    private static final long DEFAULT_TIME_LIMIT_PS = 3600 * Time.SECOND;

    /** Findings look at each workload beside all others, which takes time by the square of their number. */
    private static final int MAX_WORKLOADS = 1024;

    /** A workload, and when it starts. */
    public record Job(Workload workload, long startPs) {}

    private final Notes notes = new Notes();
    private final long timeLimitPs;
    private final HostPlan hosts;
    private final SubnetManager subnet;
    private final Testbed testbed;
    private final List<ScheduledFault> faults = new ArrayList<>();
    private final List<Job> jobs = new ArrayList<>();

    public Setup(Scenario scenario, Kernel kernel) {
        this(scenario, kernel, false);
    }

    /** @param express whether the wire is {@linkplain WireSettings#express that of a live cluster} */
    public Setup(Scenario scenario, Kernel kernel, boolean express) {
        Section root = scenario.open();
        long seed = root.integer("seed", 1, 0, Long.MAX_VALUE);
        timeLimitPs = root.picos("time_limit", DEFAULT_TIME_LIMIT_PS);
        Revisions revisions = revisions(root.table("revisions"));
        Options options = options(root.table("opensm"));
        hosts = new HostPlan(root, revisions, notes);
        Section fabricTable = root.table("fabric");
        List<Section> faultTables = root.tables("fault");
        List<Section> workloadTables = root.tables("workload");
        root.rejectUnknown();
        if (workloadTables.size() > MAX_WORKLOADS) {
            throw new InputException(
                    workloadTables.get(MAX_WORKLOADS).origin(),
                    "more than the limit of " + MAX_WORKLOADS
                            + " workloads; join those that are alike, with hostlists in 'from' and 'to'");
        }

        FabricPlan fabric = FabricPlan.read(fabricTable, hosts, notes);
        if (!faultTables.isEmpty()) {
            NodeNames names = new NodeNames(fabric.topology());
            faultTables.forEach(table -> faults.add(ScheduledFault.read(table, names)));
        }
        subnet = SubnetManager.start(fabric.topology(), options, revisions.of(Mechanism.TAVOR_MTU), notes);
        WireSettings wire = express ? fabric.wire().asExpress() : fabric.wire();
        testbed = new Testbed(kernel, CoreModule.wire(kernel, subnet, wire, seed), hosts::of, seed, notes);
        HostSelector selector = new HostSelector(fabric.topology());
        for (Section table : workloadTables) {
            addJob(table, selector);
        }
    }

    public Testbed testbed() {
        return testbed;
    }

    public SubnetManager subnet() {
        return subnet;
    }

    public List<Job> jobs() {
        return List.copyOf(jobs);
    }

    public long timeLimitPs() {
        return timeLimitPs;
    }

    /** Schedules the faults and the workloads, counting from now. */
    public void start() {
        Kernel kernel = testbed.kernel();
        for (ScheduledFault fault : faults) {
            kernel.command(kernel.deviceLoop(), () -> fault.schedule(testbed));
        }
        for (Job job : jobs) {
            kernel.hostLoop().after(job.startPs(), () -> launch(job.workload()));
        }
    }

    /** What was ignored, clamped or assumed. Some of that is known only after the run. */
    public List<String> finalNotes() {
        hosts.noteUnreadParameters();
        return notes.list();
    }

    private static void launch(Workload workload) {
        try {
            workload.start();
        } catch (VerbsException e) {
            workload.fail(String.valueOf(e.getMessage()));
        }
    }

    private void addJob(Section table, HostSelector selector) {
        String name = table.string("name", String.valueOf(jobs.size() + 1));
        if (jobs.stream().anyMatch(job -> job.workload().name().equals(name))) {
            throw new InputException(table.origin("name"), "two workloads are named '" + name + "'; rename one");
        }
        long startPs = table.picos("start", 0);
        jobs.add(new Job(Workloads.create(new WorkloadContext(name, table, testbed, selector)), startPs));
        table.rejectUnknown();
    }

    private static Revisions revisions(Section section) {
        Map<Mechanism, Revision> chosen = new HashMap<>();
        for (Mechanism mechanism : Mechanism.values()) {
            chosen.put(mechanism, section.choice(mechanism.label(), Revision.CURRENT));
        }
        section.rejectUnknown();
        return new Revisions(chosen);
    }

    private Options options(Section section) {
        Optional<Path> file = section.path("config");
        Options options = file.isPresent() ? Options.read(file.get(), notes) : Options.defaults();
        for (Map.Entry<String, Setting> entry : section.remaining().entrySet()) {
            Setting value = entry.getValue();
            options = options.with(entry.getKey(), value.text(), value.origin(), value.folder());
        }
        return options;
    }
}
