package io.ibemu.harness.internal.workload.mpi.psm;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.harness.internal.scenario.Section;
import io.ibemu.harness.internal.workload.mpi.rank.Channel;
import io.ibemu.harness.internal.workload.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workload.mpi.rank.Rank;
import io.ibemu.harness.internal.workload.mpi.rank.Transport;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.module.Hfi1Module;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.Long2ObjectHashMap;

/** Opens the device for each rank of a job, and finds the routes between them. That takes no time. */
public final class PsmTransport implements Transport {

    private final MpiJob job;
    private final UserProcess[] processes;
    private final PsmConstants[] constants;
    private final Long2ObjectHashMap<Route> routes = new Long2ObjectHashMap<>();

    private PsmTransport(MpiJob job) {
        this.job = job;
        processes = new UserProcess[job.size()];
        constants = new PsmConstants[job.size()];
        Arrays.setAll(constants, rank -> PsmConstants.of(job.rank(rank).device()));
        Map<IbDevice, List<Integer>> ranksByPort = new LinkedHashMap<>();
        for (int rank = 0; rank < job.size(); rank++) {
            ranksByPort
                    .computeIfAbsent(job.rank(rank).device(), device -> new ArrayList<>())
                    .add(rank);
        }
        Section section = job.context().section();
        boolean mayShare = section.bool("shared_contexts", true);
        ranksByPort.forEach((device, ranks) -> {
            List<UserProcess> opened = Hfi1Module.open(job.context().testbed(), device.port())
                    .contexts()
                    .open(ranks.size(), mayShare, section.origin("ranks_per_host"));
            for (int i = 0; i < ranks.size(); i++) {
                processes[ranks.get(i)] = opened.get(i);
            }
            if (opened.stream().anyMatch(process -> process.subcontext() > 0)) {
                job.context()
                        .notes()
                        .add(
                                section.origin("ranks_per_host"),
                                "ranks share contexts, and so their PIO credits; raise hfi1 num_user_contexts to give each its own");
            }
        });
    }

    public static Transport create(MpiJob job) {
        return new PsmTransport(job);
    }

    @Override
    public Channel open(Rank rank) {
        return new PsmChannel(this, rank, processes[rank.number()]);
    }

    PsmConstants constantsOf(int rank) {
        return constants[rank];
    }

    Peer connect(int rank, int peer) {
        long key = (long) job.rank(rank).device().lid() << Integer.SIZE
                | job.rank(peer).device().lid();
        Route route = routes.get(key);
        if (route == null) {
            route = route(rank, peer);
            routes.put(key, route);
        }
        return new Peer(processes[peer].address(), route);
    }

    private Route route(int rank, int peer) {
        IbDevice from = job.rank(rank).device();
        PathRecord path = job.pathChoice().path(from, job.rank(peer).device());
        Hfi near = processes[rank].hfi();
        int vl = near.end().vlOf(path.sl());
        if (vl >= near.engineMap().mappedVls()) {
            throw new VerbsException(
                    VerbsException.Errno.EINVAL,
                    "SL " + path.sl() + " maps to VL " + vl + ", which is not in operation on " + near.name()
                            + (vl < ChipSize.DATA_VLS
                                    ? "; put 'options hfi1 num_vls=" + (vl + 1) + "' in modprobe.d, or use another sl"
                                    : "; use another sl"));
        }
        int mtuBytes = Math.min(
                Math.min(path.mtuBytes(), constants[rank].mtuBytes()),
                Math.min(near.mtuBytes(), processes[peer].hfi().mtuBytes()));
        return new Route(path.dlid(), (byte) path.sl(), vl, path.pkey(), mtuBytes);
    }
}
