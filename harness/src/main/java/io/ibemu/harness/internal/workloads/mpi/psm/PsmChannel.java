package io.ibemu.harness.internal.workloads.mpi.psm;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.harness.internal.workloads.mpi.rank.Channel;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import io.ibemu.harness.internal.workloads.mpi.rank.Steadiness;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import io.ibemu.hfi1.kapi.psm.PsmEndpoint;
import io.ibemu.hfi1.kapi.psm.PsmJob;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.BitSet;
import java.util.List;

/** Joins a rank to its PSM endpoint, which knows messages by their ids. */
final class PsmChannel implements Channel, PsmClient {
    private final Rank rank;
    private final PsmJob psm;
    private final PsmEndpoint endpoint;

    /** The ranks to which it has sent data. */
    private final BitSet flowsDeclared = new BitSet(0);

    PsmChannel(Rank rank, PsmJob psm) {
        this.rank = rank;
        this.psm = psm;
        endpoint = psm.open(this);
    }

    @Override
    public long sendPs(Message message) {
        return endpoint.sendPs();
    }

    @Override
    public void send(Message message) {
        if (message.isData() && !flowsDeclared.get(message.destination())) {
            flowsDeclared.set(message.destination());
            List<IbDevice> near = psm.rails(rank.number());
            List<IbDevice> far = psm.rails(message.destination());
            for (int rail = 0; rail < Math.min(near.size(), far.size()); rail++) {
                rank.job().addFlow(near.get(rail).port(), far.get(rail).port());
            }
        }
        endpoint.send(message.id(), message.destination(), message.bytes(), message.rail(), message.isBlocking());
    }

    @Override
    public long matchedPs(Message message) {
        return 0;
    }

    @Override
    public void matched(Message message) {
        endpoint.matched(message.id(), message.source(), message.bytes(), message.rail());
    }

    @Override
    public boolean hasWork() {
        return endpoint.hasWork();
    }

    @Override
    public long beginProgress() {
        return endpoint.beginProgress();
    }

    @Override
    public void finishProgress() {
        endpoint.finishProgress();
    }

    @Override
    public boolean blocksThread() {
        return endpoint.blocksThread();
    }

    /** Any loss may be a flow's last packet, and then costs as much as thousands of iterations. So a sample must have none. */
    @Override
    public Steadiness watch() {
        return new Steadiness() {
            private long markedNaks;

            @Override
            public void mark() {
                markedNaks = endpoint.naks();
            }

            @Override
            public boolean isSettled() {
                return endpoint.naks() == markedNaks;
            }
        };
    }

    @Override
    public int rank() {
        return rank.number();
    }

    @Override
    public Cpu cpu() {
        return rank.cpu();
    }

    @Override
    public long copyPs(long bytes) {
        return rank.costs().copyPs(bytes);
    }

    @Override
    public void wake() {
        rank.wake();
    }

    @Override
    public void arrived(int message) {
        rank.arrived(rank.job().message(message));
    }

    @Override
    public void received(int message) {
        rank.received(rank.job().message(message));
    }

    @Override
    public void sent(int message) {
        rank.sent(rank.job().message(message));
    }

    @Override
    public boolean hasEnded() {
        return rank.job().hasEnded();
    }

    @Override
    public void fail(String why) {
        rank.job().fail(why);
    }
}
