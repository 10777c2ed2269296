package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.harness.internal.workloads.mpi.rank.Channel;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2ObjectHashMap;

/** Connects two ranks by a pair of RC QPs when the first message takes a lane between them. That takes no time.
 * Such a pair also stands for DC, through the format of its work requests. */
public final class RcTransport implements Transport {
    private static final Lanes ONE_RAIL_EACH = Lanes.only(0, 0);

    private final List<RcRank> ranks = new ArrayList<>();
    private final List<RcChannel> channels = new ArrayList<>();
    private final Long2ObjectHashMap<Lanes> lanesByPair = new Long2ObjectHashMap<>();
    private final Int2ObjectHashMap<Lanes> namedLanes = new Int2ObjectHashMap<>();

    /** Most pairs of ranks have lanes that are alike, and share one object. */
    private final Map<Lanes, Lanes> distinctLanes = new HashMap<>();

    /**
     * Chooses the rails of each rank.
     *
     * @param devices the ports that each may use
     * @throws InputException if its settings leave one none
     */
    public RcTransport(List<List<IbDevice>> devices, List<RcSettings> settings, Origin origin) {
        List<List<IbDevice>> rails = new ArrayList<>();
        Map<List<IbDevice>, Integer> sharers = new HashMap<>();
        for (int rank = 0; rank < devices.size(); rank++) {
            rails.add(RcRank.railsOf(settings.get(rank), devices.get(rank)));
            if (rails.get(rank).isEmpty()) {
                throw new InputException(
                        origin,
                        devices.get(rank).get(0).machine().name() + " has no active port "
                                + settings.get(rank).portNumber + " for the job; correct MV2_DEFAULT_PORT");
            }
            sharers.merge(rails.get(rank), 1, Integer::sum);
        }
        Map<List<IbDevice>, Integer> placed = new HashMap<>();
        for (int rank = 0; rank < devices.size(); rank++) {
            List<IbDevice> own = rails.get(rank);
            double before = placed.merge(own, 1, Integer::sum) - 1;
            ranks.add(new RcRank(settings.get(rank), own, before / sharers.getOrDefault(own, 1)));
        }
    }

    @Override
    public Home home(int rank) {
        RcRank self = ranks.get(rank);
        return new Home(
                self.rails.get(self.preference.get(0)), self.settings.sharesMemory, self.settings.sharedEagerBytes);
    }

    @Override
    public int eagerBytes(int rank) {
        return ranks.get(rank).eagerBytes;
    }

    @Override
    public int rails(int rank) {
        return ranks.get(rank).rails.size();
    }

    @Override
    public List<? extends Channel> open(MpiJob job) {
        for (int rank = 0; rank < ranks.size(); rank++) {
            channels.add(new RcChannel(this, job.rank(rank), ranks.get(rank)));
        }
        return channels;
    }

    /** @param rail the one that the program has named, or {@link Message#ANY_RAIL} */
    Lanes lanes(int rank, int peer, int rail) {
        RcRank from = ranks.get(rank);
        RcRank to = ranks.get(peer);
        if (from.rails.size() == 1 && to.rails.size() == 1) {
            return ONE_RAIL_EACH;
        }
        if (rail != Message.ANY_RAIL) {
            return namedLanes.computeIfAbsent(
                    rail % from.rails.size() * Lanes.MAX_RAILS + rail % to.rails.size(),
                    (int both) -> Lanes.only(both / Lanes.MAX_RAILS, both % Lanes.MAX_RAILS));
        }
        long pair = (long) rank << Integer.SIZE | peer;
        Lanes lanes = lanesByPair.get(pair);
        if (lanes == null) {
            lanes = distinctLanes.computeIfAbsent(Lanes.between(from, to), found -> found);
            lanesByPair.put(pair, lanes);
        }
        return lanes;
    }

    /** Returns the end of the rank that asks. */
    Connection connect(int rank, int peer, Lanes.Lane lane) {
        Rail nearRail = channels.get(rank).rail(lane.near());
        Rail farRail = channels.get(peer).rail(lane.far());
        Connection near = channels.get(rank).newConnection(peer, nearRail, farRail);
        Connection far = channels.get(peer).newConnection(rank, farRail, nearRail);
        int mtuBytes =
                Math.min(ranks.get(rank).mtuBytes(lane.near()), ranks.get(peer).mtuBytes(lane.far()));
        PathRecord there = ranks.get(rank).pathChoice(lane.near(), mtuBytes).path(nearRail.device, farRail.device);
        PathRecord back = ranks.get(peer).pathChoice(lane.far(), mtuBytes).path(farRail.device, nearRail.device);
        if (((there.pkey() ^ back.pkey()) & RcSettings.PKEY_MASK) != 0) {
            throw new VerbsException(
                    VerbsException.Errno.EHOSTUNREACH,
                    "ranks on " + nearRail.device.name() + " and " + farRail.device.name()
                            + " have taken different partitions; name one with UCX_IB_PKEY");
        }
        near.qp.connect(there, far.qp.number(), ranks.get(rank).settings.retries);
        far.qp.connect(back, near.qp.number(), ranks.get(peer).settings.retries);
        return near;
    }

    public static boolean hasDc(IbDevice device) {
        return AdapterKind.of(device).isMlx5();
    }

    RcChannel channel(int rank) {
        return channels.get(rank);
    }
}
