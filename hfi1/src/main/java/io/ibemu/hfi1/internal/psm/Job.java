package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.Origin;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.module.LoadedModule;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import io.ibemu.hfi1.kapi.psm.PsmEndpoint;
import io.ibemu.hfi1.kapi.psm.PsmJob;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.Long2ObjectHashMap;

/** Opens the device for each rank of a job, and finds the routes between them. That takes no time. */
public final class Job implements PsmJob {
    private final List<IbDevice> ports;
    private final PathChoice pathChoice;
    private final UserProcess[] processes;
    private final PsmConstants[] constants;
    private final Long2ObjectHashMap<Route> routes = new Long2ObjectHashMap<>();

    public Job(List<IbDevice> ports, PathChoice pathChoice, boolean mayShare, Origin origin) {
        this.ports = List.copyOf(ports);
        this.pathChoice = pathChoice;
        processes = new UserProcess[ports.size()];
        constants = new PsmConstants[ports.size()];
        Map<IbDevice, List<Integer>> ranksByPort = new LinkedHashMap<>();
        for (int rank = 0; rank < ports.size(); rank++) {
            constants[rank] = ports.get(rank).profile().constants(PsmConstants.class, PsmConstants::new);
            ranksByPort
                    .computeIfAbsent(ports.get(rank), port -> new ArrayList<>())
                    .add(rank);
        }
        ranksByPort.forEach((port, ranks) -> {
            List<UserProcess> opened = LoadedModule.open(port).contexts().open(ranks.size(), mayShare, origin);
            for (int i = 0; i < ranks.size(); i++) {
                processes[ranks.get(i)] = opened.get(i);
            }
            if (opened.stream().anyMatch(process -> process.subcontext() > 0)) {
                port.host()
                        .notes()
                        .add(
                                origin,
                                "ranks share contexts, and so their PIO credits; raise hfi1 num_user_contexts to give each its own");
            }
        });
    }

    @Override
    public PsmEndpoint open(PsmClient client) {
        return new Endpoint(this, client, processes[client.rank()]);
    }

    PsmConstants constantsOf(int rank) {
        return constants[rank];
    }

    Peer connect(int rank, int peer) {
        long key =
                (long) ports.get(rank).lid() << Integer.SIZE | ports.get(peer).lid();
        Route route = routes.get(key);
        if (route == null) {
            route = route(rank, peer);
            routes.put(key, route);
        }
        return new Peer(processes[peer].address(), route);
    }

    private Route route(int rank, int peer) {
        IbDevice from = ports.get(rank);
        PathRecord path = pathChoice.path(from, ports.get(peer));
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
                Math.min(path.mtuBytes(), constants[rank].mtuBytes),
                Math.min(near.mtuBytes(), processes[peer].hfi().mtuBytes()));
        return new Route(path.dlid(), (byte) path.sl(), vl, path.pkey(), mtuBytes);
    }
}
