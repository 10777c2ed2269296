package io.ibemu.harness.internal.workloads.mpi.psm;

import io.ibemu.core.Origin;
import io.ibemu.harness.internal.workloads.mpi.rank.Channel;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.hfi1.kapi.psm.PsmJob;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.List;

/** A job over PSM. It holds its contexts from its start to its end. */
public final class PsmTransport implements Transport {
    private final List<PsmSettings> settings;
    private final List<PsmJob.Member> members = new ArrayList<>();
    private final PsmJob psm;

    /**
     * @param devices the ports that each rank may use
     * @throws io.ibemu.core.InputException if a host could not take its ranks even with no other job on it
     */
    public PsmTransport(List<List<IbDevice>> devices, List<PsmSettings> settings, Origin origin) {
        this.settings = settings;
        for (int rank = 0; rank < devices.size(); rank++) {
            PsmSettings own = settings.get(rank);
            members.add(new PsmJob.Member(own.among(devices.get(rank)), own.options));
        }
        psm = Hfi1Module.psmJob(members, origin);
    }

    @Override
    public Home home(int rank) {
        return new Home(psm.rails(rank).get(0), settings.get(rank).sharesMemory, settings.get(rank).sharedEagerBytes);
    }

    @Override
    public int eagerBytes(int rank) {
        return psm.eagerBytes(rank);
    }

    @Override
    public int rails(int rank) {
        return members.get(rank).ports().size();
    }

    @Override
    public List<? extends Channel> open(MpiJob job) {
        psm.start(job.namesRails(), job::hasEnded);
        List<PsmChannel> channels = new ArrayList<>();
        for (int rank = 0; rank < job.size(); rank++) {
            channels.add(new PsmChannel(job.rank(rank), psm));
        }
        return channels;
    }
}
