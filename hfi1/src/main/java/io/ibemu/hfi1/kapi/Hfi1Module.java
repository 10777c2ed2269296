package io.ibemu.hfi1.kapi;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.SendContext;
import io.ibemu.hfi1.internal.management.ManagementBurst;
import io.ibemu.hfi1.internal.module.Hfi1Driver;
import io.ibemu.hfi1.internal.module.LoadedModule;
import io.ibemu.hfi1.internal.psm.Job;
import io.ibemu.hfi1.kapi.psm.PsmJob;
import io.ibemu.verbs.kapi.device.HostSettings;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.List;

/** What Omni-Path adapters offer besides verbs. It belongs to the host loop. */
public final class Hfi1Module {
    /** The most SDMA engines that a port has. */
    public static final int ENGINES = ChipSize.ENGINES;

    /** How a burst on VL15 went, in a context of so many credits. */
    public record Burst(int credits, int returnThreshold, int packets, long elapsedPs, long stalledPs) {}

    private Hfi1Module() {}

    /** Whether a port is this driver's. The other methods take only such ports. */
    public static boolean drives(IbDevice device) {
        return device.profile().text("adapter.driver").equals(Hfi1Driver.NAME);
    }

    /** The largest MTU that the driver gives the ports of a host. */
    public static int portMtuBytes(HostSettings settings) {
        return Parameters.maxMtuBytes(settings.parameters(), new Notes());
    }

    /**
     * Plans the user contexts of a job.
     *
     * @param members in order of rank
     * @param origin the setting that notes and errors point to
     * @throws InputException if a host could not take its ranks even with no other job on it
     */
    public static PsmJob psmJob(List<PsmJob.Member> members, Origin origin) {
        return new Job(members, origin);
    }

    /**
     * A fault: halts an SDMA engine, which restarts after a while. Its number wraps round.
     *
     * @return false if SDMA is off, so that there is nothing to halt
     */
    public static boolean haltEngine(IbDevice port, int engine, long durationPs) {
        Hfi hfi = LoadedModule.open(port).hfi();
        if (hfi.parameters().hasSdma()) {
            hfi.engine(engine % hfi.parameters().engines).halt(durationPs);
        }
        return hfi.parameters().hasSdma();
    }

    /** Runs an idle virtual kernel while an agent sends full-sized packets on VL15 as fast as it can. */
    public static Burst managementBurst(IbDevice port, int packets) {
        Hfi hfi = LoadedModule.open(port).hfi();
        SendContext context = hfi.managementContext();
        long elapsedPs = ManagementBurst.run(hfi, context, packets);
        return new Burst(context.capacity(), context.returnThreshold(), packets, elapsedPs, context.stalledPs());
    }
}
