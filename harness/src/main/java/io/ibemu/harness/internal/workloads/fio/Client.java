package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.verbs.kapi.nvme.NvmeController;
import java.util.ArrayList;
import java.util.List;

/** A host that runs fio, and where its jobs run. */
final class Client {
    private final NvmeController controller;
    private final Machine machine;
    private final List<Cpu> cores = new ArrayList<>();

    Client(NvmeController controller) {
        this.controller = controller;
        machine = controller.host().machine();
    }

    NvmeController controller() {
        return controller;
    }

    /** The core of a phase's nth thread. Threads are spread as a scheduler would spread them, and later phases use the same cores. */
    Cpu coreOf(FioJob job, int thread, Notes notes) {
        List<Integer> allowed = job.threads().cores();
        if (allowed.isEmpty()) {
            while (cores.size() <= thread) {
                cores.add(machine.nextCpu());
            }
            return cores.get(thread);
        }
        int core = allowed.get(thread % allowed.size());
        if (core >= machine.cores()) {
            notes.add(
                    job.origin(),
                    "job " + job.name() + " asks for cores past the host's " + machine.cores()
                            + ", which wrap round; raise hosts.cores");
        }
        return machine.cpu(core);
    }
}
