package io.ibemu.harness.internal.workloads.mpi.rc;

import io.ibemu.harness.internal.workloads.mpi.rank.Channel;
import io.ibemu.harness.internal.workloads.mpi.rank.MpiJob;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import io.ibemu.verbs.kapi.device.PathChoice;
import java.util.ArrayList;
import java.util.List;

/** Connects two ranks by a pair of RC QPs when the first message passes between them. That takes no time. */
public final class RcTransport implements Transport {
    private final MpiJob job;
    private final PathChoice path;
    private final List<RcChannel> channels = new ArrayList<>();

    public RcTransport(MpiJob job, PathChoice path) {
        this.job = job;
        this.path = path;
    }

    @Override
    public Channel open(Rank rank) {
        RcChannel channel = new RcChannel(this, rank);
        channels.add(channel);
        return channel;
    }

    /** Returns the end of the rank that asks. */
    Connection connect(int rank, int peer) {
        Connection near = channels.get(rank).newConnection(peer);
        Connection far = channels.get(peer).newConnection(rank);
        path.connect(job.rank(rank).device(), near.qp, job.rank(peer).device(), far.qp);
        return near;
    }

    RcChannel channel(int rank) {
        return channels.get(rank);
    }
}
