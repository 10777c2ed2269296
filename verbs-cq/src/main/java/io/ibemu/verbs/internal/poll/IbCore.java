package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.verbs.internal.driver.VerbsDevice;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.moderation.PollContext;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ib_core module of one host. All of it belongs to the host loop. */
public final class IbCore {
    private final Machine machine;
    private final PolicyChoice policy;
    private final Map<VerbsDevice, KernelDevice> devices = new HashMap<>(2);
    private final @Nullable Pollers[] pollers;

    /** The pollers of one core. */
    private record Pollers(IrqPoll softirq, Worker worker) {}

    private IbCore(IbHost host) {
        machine = host.machine();
        policy = new PolicyChoice(host.settings(), host.notes());
        pollers = new Pollers[machine.cores()];
    }

    /** A device as kernel users see it. The first call on a host refuses bad moderation settings. */
    public static KernelDevice open(IbDevice device) {
        IbCore core = device.host().module(IbCore.class, IbCore::new);
        return core.devices.computeIfAbsent((VerbsDevice) device, verbs -> new KernelDevice(core, verbs));
    }

    PolicyChoice policy() {
        return policy;
    }

    /** Who polls a CQ whose interrupt came to a core. */
    Poller poller(PollContext context, int core, PollCosts costs) {
        return switch (context) {
            case SOFTIRQ -> pollersOf(core, costs).softirq();
            case WORKQUEUE -> pollersOf(core, costs).worker();
            case UNBOUND_WORKQUEUE -> leastLoadedWorker(costs);
            case DIRECT -> throw new IllegalArgumentException("a DIRECT CQ is polled by its user");
        };
    }

    /** Stands in for the scheduler: the shortest queue, on the core that has worked least. */
    private Worker leastLoadedWorker(PollCosts costs) {
        Worker best = pollersOf(0, costs).worker();
        for (int core = 1; core < pollers.length; core++) {
            Worker worker = pollersOf(core, costs).worker();
            if (worker.load() < best.load()
                    || (worker.load() == best.load()
                            && worker.cpu().busyPs() < best.cpu().busyPs())) {
                best = worker;
            }
        }
        return best;
    }

    private Pollers pollersOf(int core, PollCosts costs) {
        Pollers found = pollers[core];
        if (found == null) {
            Cpu cpu = machine.cpu(core);
            found = new Pollers(new IrqPoll(cpu, machine.loop(), costs), new Worker(cpu, costs));
            pollers[core] = found;
        }
        return found;
    }
}
