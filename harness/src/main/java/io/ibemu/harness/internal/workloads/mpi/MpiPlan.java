package io.ibemu.harness.internal.workloads.mpi;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.mpi.psm.PsmChannel;
import io.ibemu.harness.internal.workloads.mpi.rank.Launch;
import io.ibemu.harness.internal.workloads.mpi.rc.RcTransport;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.List;
import java.util.Optional;

/** The keys that every MPI job has. It places the ranks, and picks the transport that their adapters call for. */
public final class MpiPlan {
    private final Placement placement;
    private final PathChoice path;
    private final Optional<Origin> sharingAskedAt;
    private final boolean mayShareContexts;

    public MpiPlan(WorkloadTable table) {
        placement = Placement.read(table);
        path = table.path();
        Optional<Setting> sharing = table.section().find("shared_contexts");
        sharingAskedAt = sharing.map(Setting::origin);
        mayShareContexts = sharing.map(Setting::bool).orElse(true);
    }

    public Launch launch(WorkloadContext context, RankCounts asked) {
        List<IbDevice> devices = placement.place(context, asked);
        IbDevice first = devices.get(0);
        for (IbDevice device : devices) {
            if (Hfi1Module.drives(device) != Hfi1Module.drives(first)) {
                throw new InputException(
                        placement.on().origin(),
                        "only one of " + first.name() + " and " + device.name()
                                + " has an Omni-Path adapter; run the job on hosts of one kind");
            }
        }
        if (Hfi1Module.drives(first)) {
            return new Launch(
                    devices,
                    job -> PsmChannel.transport(
                            Hfi1Module.startPsm(devices, path, mayShareContexts, placement.origin())));
        }
        if (sharingAskedAt.isPresent()) {
            throw new InputException(
                    sharingAskedAt.get(),
                    "shared_contexts is for Omni-Path adapters, and " + first.name() + " has none; remove it");
        }
        return new Launch(devices, job -> new RcTransport(job, path));
    }
}
