package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.Origin;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import io.ibemu.hfi1.kapi.psm.PsmEndpoint;
import io.ibemu.hfi1.kapi.psm.PsmJob;
import io.ibemu.hfi1.kapi.psm.PsmOptions;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.agrona.collections.Long2ObjectHashMap;

/** Opens the device for each rank of a job, and finds the routes between them. That takes no time. */
public final class Job implements PsmJob {
    private static final int PARTITION_MASK = 0x7fff;

    private final List<Member> members;
    private final PsmConstants[] constants;

    /** By rank and rail. */
    private List<List<IbDevice>> ports = List.of();

    private final int[][] lids;
    private final UserProcess[][] processes;

    /** By the sender's options, and then by the two LIDs. */
    private final Map<PsmOptions, Long2ObjectHashMap<Route>> routes = new HashMap<>();

    public Job(List<Member> members, Origin origin) {
        this.members = List.copyOf(members);
        constants = new PsmConstants[members.size()];
        lids = new int[members.size()][];
        processes = new UserProcess[members.size()][];
        ContextPlan plan = ContextPlan.onIdleHosts(members, origin);
        choosePorts(plan);
        for (int rank = 0; rank < members.size(); rank++) {
            constants[rank] = ports.get(rank)
                    .get(0)
                    .profile()
                    .constants(PsmConstants.class, PsmConstants::of)
                    .with(members.get(rank).options());
        }
        if (plan.contexts.stream().anyMatch(context -> context.seats().size() > 1)) {
            ports.get(0)
                    .get(0)
                    .host()
                    .notes()
                    .add(
                            origin,
                            "ranks share contexts, and so their PIO credits; raise hfi1 num_user_contexts to give each its own");
        }
    }

    @Override
    public List<IbDevice> rails(int rank) {
        return ports.get(rank);
    }

    @Override
    public void start(boolean allRails, BooleanSupplier hasEnded) {
        ContextPlan plan = ContextPlan.now(members, allRails);
        choosePorts(plan);
        Arrays.setAll(processes, rank -> new UserProcess[ports.get(rank).size()]);
        for (ContextPlan.Context context : plan.contexts) {
            List<UserProcess> opened =
                    ContextPlan.contextsOf(context.port()).open(context.seats().size(), hasEnded);
            for (int i = 0; i < opened.size(); i++) {
                ContextPlan.Seat seat = context.seats().get(i);
                processes[seat.rank()][seat.rail()] = opened.get(i);
            }
        }
    }

    @Override
    public PsmEndpoint open(PsmClient client) {
        return new Endpoint(this, client, processes[client.rank()]);
    }

    @Override
    public int eagerBytes(int rank) {
        return constants[rank].eagerBytes();
    }

    PsmConstants constantsOf(int rank) {
        return constants[rank];
    }

    /** Each rail is paired with the peer's of the same place. */
    Peer connect(int rank, Rail[] rails, int peer) {
        int count = Math.min(rails.length, lids[peer].length);
        Peer first = new Peer(rails[0], processes[peer][0], knownRoute(rank, peer, 0));
        for (int rail = count - 1; rail > 0; rail--) {
            Link link = new Link(rails[rail], processes[peer][rail], knownRoute(rank, peer, rail));
            link.next = first.next;
            first.next = link;
        }
        first.turn = first.link(rank % count);
        return first;
    }

    private Route knownRoute(int rank, int peer, int rail) {
        Long2ObjectHashMap<Route> known =
                routes.computeIfAbsent(members.get(rank).options(), key -> new Long2ObjectHashMap<>());
        long key = (long) lids[rank][rail] << Integer.SIZE | lids[peer][rail];
        Route route = known.get(key);
        if (route == null) {
            route = route(rank, peer, rail);
            known.put(key, route);
        }
        return route;
    }

    private void choosePorts(ContextPlan plan) {
        int[] counts = new int[members.size()];
        plan.contexts.forEach(context -> context.seats().forEach(seat -> counts[seat.rank()]++));
        IbDevice[][] chosen = new IbDevice[counts.length][];
        Arrays.setAll(chosen, rank -> new IbDevice[counts[rank]]);
        plan.contexts.forEach(
                context -> context.seats().forEach(seat -> chosen[seat.rank()][seat.rail()] = context.port()));
        ports = Arrays.stream(chosen).map(List::of).toList();
        Arrays.setAll(
                lids, rank -> ports.get(rank).stream().mapToInt(IbDevice::lid).toArray());
    }

    private Route route(int rank, int peer, int rail) {
        IbDevice from = ports.get(rank).get(rail);
        PsmOptions options = members.get(rank).options();
        PathRecord path = new PathChoice(
                        options.sl, options.mtuBytes, pkeyIndex(from, options.pkey), QueuePair.Retries.DEFAULT)
                .path(from, ports.get(peer).get(rail));
        Hfi near = processes[rank][rail].hfi();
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
                Math.min(path.mtuBytes(), constants[rank].fixed().mtuBytes()),
                Math.min(near.mtuBytes(), processes[peer][rail].hfi().mtuBytes()));
        return new Route(path.dlid(), (byte) path.sl(), vl, path.pkey(), mtuBytes);
    }

    private static int pkeyIndex(IbDevice port, int pkey) {
        if (pkey == PsmOptions.UNSET) {
            return 0;
        }
        List<Integer> partitions = port.host().sa().pkeys(port.port()).stream()
                .map(each -> each & PARTITION_MASK)
                .toList();
        if (!partitions.contains(pkey & PARTITION_MASK)) {
            throw new VerbsException(
                    VerbsException.Errno.EINVAL,
                    port.name() + " has no P_Key 0x" + Integer.toHexString(pkey)
                            + "; check PSM2_PKEY and partitions.conf");
        }
        return partitions.indexOf(pkey & PARTITION_MASK);
    }
}
