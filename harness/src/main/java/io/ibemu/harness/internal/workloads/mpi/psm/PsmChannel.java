package io.ibemu.harness.internal.workloads.mpi.psm;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.harness.internal.workloads.mpi.rank.Channel;
import io.ibemu.harness.internal.workloads.mpi.rank.Message;
import io.ibemu.harness.internal.workloads.mpi.rank.Rank;
import io.ibemu.harness.internal.workloads.mpi.rank.Transport;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import io.ibemu.hfi1.kapi.psm.PsmEndpoint;
import io.ibemu.hfi1.kapi.psm.PsmJob;

/** Joins a rank to its PSM endpoint, which knows messages by their ids. */
public final class PsmChannel implements Channel, PsmClient {
    private final Rank rank;
    private final PsmEndpoint endpoint;

    private PsmChannel(Rank rank, PsmJob psm) {
        this.rank = rank;
        endpoint = psm.open(this);
    }

    public static Transport transport(PsmJob psm) {
        return rank -> new PsmChannel(rank, psm);
    }

    @Override
    public long sendPs(Message message) {
        return 0;
    }

    @Override
    public void send(Message message) {
        endpoint.send(message.id(), message.destination(), message.bytes());
    }

    @Override
    public long matchedPs(Message message) {
        return endpoint.matchedPs(message.source(), message.bytes());
    }

    @Override
    public void matched(Message message) {
        endpoint.matched(message.id(), message.source(), message.bytes());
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
