package io.ibemu.harness.internal.workload.mpi;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.scenario.Section;
import io.ibemu.harness.internal.workload.WorkloadContext;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts ranks on the hosts of {@code on}, filling each in turn with {@code ranks_per_host}. */
final class Placement {
    static final int MAX_RANKS = 1 << 16;

    private Placement() {}

    /** The port of each rank. A count that is 0 follows from the others, and from the scenario. */
    static List<IbDevice> place(WorkloadContext context, int ranks, int ranksPerHost, int hosts) {
        Section section = context.section();
        List<Port> ports = context.ports("on");
        if (ports.size() < Math.max(1, hosts)) {
            throw new InputException(
                    section.origin("on"),
                    "the job needs " + Math.max(1, hosts) + " hosts and has " + ports.size() + "; name more in 'on'");
        }
        int usable = hosts > 0 ? hosts : ports.size();
        int spread = Math.max(1, (ranks + usable - 1) / usable);
        int perHost = (int) section.integer("ranks_per_host", ranksPerHost > 0 ? ranksPerHost : spread, 1, MAX_RANKS);
        if (ranksPerHost > 0 && perHost != ranksPerHost) {
            context.notes().add(section.origin("ranks_per_host"), "ranks_per_host overrides the command line's count");
        }
        long slots = (long) usable * perHost;
        long count = ranks > 0 ? ranks : slots;
        if (count > slots) {
            throw new InputException(
                    section.origin("ranks_per_host"),
                    count + " ranks do not fit on " + usable + " hosts at " + perHost
                            + " each; name more hosts in 'on', or raise ranks_per_host to " + spread);
        }
        if (count > MAX_RANKS) {
            throw new InputException(
                    section.origin("ranks_per_host"),
                    "a job has at most " + MAX_RANKS + " ranks, not " + count + "; use fewer hosts or ranks_per_host");
        }
        List<IbDevice> devices = new ArrayList<>();
        for (int rank = 0; rank < count; rank++) {
            devices.add(context.testbed().device(ports.get(rank / perHost)));
        }
        long used = (count + perHost - 1) / perHost;
        if (section.has("on") && used < ports.size()) {
            context.notes()
                    .add(section.origin("on"), count + " ranks take only the first " + used + " of the hosts in 'on'");
        }
        noteSharedCores(context, devices);
        return devices;
    }

    private static void noteSharedCores(WorkloadContext context, List<IbDevice> devices) {
        Map<Machine, Integer> load = new HashMap<>();
        for (IbDevice device : devices) {
            Machine machine = device.machine();
            if (load.merge(machine, 1, Integer::sum) > machine.cores()) {
                context.notes()
                        .add(
                                context.section().origin("ranks_per_host"),
                                machine.name() + " has more ranks than its " + machine.cores()
                                        + " cores, so they share cores; set hosts.cores if it has more");
                return;
            }
        }
    }
}
