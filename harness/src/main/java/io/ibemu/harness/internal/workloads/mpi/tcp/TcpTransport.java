package io.ibemu.harness.internal.workloads.mpi.tcp;

import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.ip.Station;
import io.ibemu.harness.internal.workloads.ip.Stations;
import io.ibemu.harness.internal.workloads.mpi.rank.Channel;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import io.ibemu.ipoib.kapi.net.PolledSocket;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** A job over TCP. Each rank has one interface, and two ranks share a connection, which their first message opens.
 * Their hosts know each other's addresses and paths already. */
public final class TcpTransport implements Transport {
    private static final int MAX_CONNECTIONS = 1 << 17;

    private record Member(Station station, SocketSettings settings, Protocol protocol) {}

    private final Stations stations;
    private final List<Member> members = new ArrayList<>();
    private final List<SocketChannel> channels = new ArrayList<>();
    private int connections;
    private long reportedRetransmits;
    private long reportedTimeouts;

    /**
     * Chooses the interface of each rank.
     *
     * @param devices the ports that each may use
     * @throws io.ibemu.core.InputException if its settings leave one none, or several
     */
    public TcpTransport(WorkloadContext context, List<List<IbDevice>> devices, List<SocketSettings> settings) {
        stations = new Stations(context);
        for (int rank = 0; rank < devices.size(); rank++) {
            SocketSettings own = settings.get(rank);
            IbDevice device = own.interfaces.among(devices.get(rank));
            members.add(new Member(stations.on(device), own, Protocol.of(own, device.profile())));
        }
    }

    @Override
    public Home home(int rank) {
        Member member = members.get(rank);
        return new Home(member.station.net().device(), member.settings.sharesMemory, member.settings.sharedEagerBytes);
    }

    @Override
    public int eagerBytes(int rank) {
        return members.get(rank).protocol.eagerBytes();
    }

    @Override
    public int rails(int rank) {
        return 1;
    }

    @Override
    public List<? extends Channel> open(MpiJob job) {
        for (Member member : members) {
            channels.add(new SocketChannel(this, job.rank(channels.size()), member.station, member.protocol));
        }
        return channels;
    }

    @Override
    public void whenUp(MpiJob job, Runnable then) {
        stations.bringUp(job, then);
    }

    @Override
    public void close() {
        channels.forEach(SocketChannel::close);
    }

    /** A larger transfer opens the congestion window further, and may overflow a ring that a smaller one did not. */
    @Override
    public boolean isForeseeable() {
        return false;
    }

    @Override
    public Map<String, Double> takeCounts() {
        long retransmits = count(PolledSocket::retransmittedSegments);
        long timeouts = count(PolledSocket::timeouts);
        Map<String, Double> counts = new LinkedHashMap<>();
        counts.put("retransmits", (double) (retransmits - reportedRetransmits));
        counts.put("timeouts", (double) (timeouts - reportedTimeouts));
        reportedRetransmits = retransmits;
        reportedTimeouts = timeouts;
        return counts;
    }

    /** Returns the caller's end. */
    Link connect(SocketChannel caller, int peer) {
        if (++connections > MAX_CONNECTIONS) {
            throw new VerbsException(
                    VerbsException.Errno.EADDRNOTAVAIL,
                    "the job needs more than " + MAX_CONNECTIONS + " TCP connections; run it on fewer ranks");
        }
        SocketChannel callee = channels.get(peer);
        if (crossesFabric(caller, callee)) {
            caller.station.net().recall(callee.station.net());
            callee.station.net().recall(caller.station.net());
        }
        Link link = Link.connect(caller, callee);
        caller.add(link);
        callee.add(link.far());
        return link;
    }

    void declareFlow(SocketChannel from, SocketChannel to) {
        if (crossesFabric(from, to)) {
            from.rank.job().addFlow(from.station.port(), to.station.port());
        }
    }

    SocketChannel channel(int rank) {
        return channels.get(rank);
    }

    private static boolean crossesFabric(SocketChannel one, SocketChannel other) {
        return one.rank.device().machine() != other.rank.device().machine();
    }

    private long count(ToLongFunction<PolledSocket> counter) {
        return channels.stream().mapToLong(channel -> channel.count(counter)).sum();
    }
}
