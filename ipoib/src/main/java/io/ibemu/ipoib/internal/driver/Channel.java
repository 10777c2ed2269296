package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.subnet.Join;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbQp;
import java.util.List;

/**
 * A UD QP with a ring for each direction, its CQs, and the core that polls them. The legacy driver has one, which also
 * serves its connections.
 */
final class Channel {
    /** Completions per poll, which are also NAPI's weights. */
    private static final int LEGACY_RECEIVE_BATCH = 4;

    private static final int LEGACY_SEND_BATCH = 64;
    private static final int ENHANCED_RECEIVE_BATCH = 64;
    private static final int ENHANCED_SEND_BATCH = 128;

    final NetDevice net;
    /** Its place in the order of opening. */
    final int index;

    final Cpu cpu;
    final IbQp qp;
    final IbCq sendCq;
    final IbCq receiveCq;
    final SendRing sends;
    final ReceiveRing receives;
    final TransmitQueue queue;
    final Completions completions;
    final List<Poller> pollers;

    Channel(NetDevice net, IbPd pd, int index, Cpu cpu) {
        this.net = net;
        this.index = index;
        this.cpu = cpu;
        Rings rings = net.settings.rings();
        completions = new Completions(this);
        pollers = net.settings.revision() == Revision.CURRENT ? pollerForEachDirection() : pollerForBoth();
        receiveCq = pollers.get(0).cq;
        sendCq = pollers.get(pollers.size() - 1).cq;
        qp = pd.createQueuePair(QueuePair.Type.UD, sendCq, rings.sendEntries(), receiveCq, rings.receiveEntries());
        sends = new SendRing(qp, rings.sendEntries(), 0);
        ReceiveMemory memory = new ReceiveMemory(
                pd,
                net.buffers,
                rings.receiveEntries(),
                Headers.GRH_BYTES,
                net.device.port().mtuCapBytes());
        receives = new ReceiveRing(memory, rings.receiveEntries(), WorkId.RECEIVE, qp::postReceive, qp::postedReceives);
        qp.showReceivesOn(net.device.machine().track(() -> name("rx") + " ring"));
        queue = new TransmitQueue(this);
    }

    /** Takes the QP to RTS in the group's partition, with a full receive ring. */
    void start(Join.Member group) {
        qp.toInit(net.pkey, group.qkey());
        receives.postAll();
        qp.toReadyToReceive();
        qp.toReadyToSend(0);
        pollers.forEach(Poller::enable);
    }

    /** What a trace calls one of its directions, such as {@code ib0 rx3}. */
    String name(String direction) {
        return net.name + " " + direction + index;
    }

    /** The packet buffers that it holds, but for those posted on connections. */
    int heldPackets() {
        return queue.waiting() + sends.outstanding() + completions.held();
    }

    void close() {
        queue.close();
        qp.close();
        pollers.forEach(Poller::close);
        receives.close();
    }

    /** The driver of 2006 has one CQ. */
    private List<Poller> pollerForBoth() {
        Rings rings = net.settings.rings();
        IbCq cq = net.device.createCompletionQueue(rings.sendEntries() + rings.receiveEntries() + 1);
        return List.of(new Poller.InInterrupt(this, cq, LEGACY_RECEIVE_BATCH));
    }

    /** The receive CQ's comes first. */
    private List<Poller> pollerForEachDirection() {
        int sendEntries = net.settings.rings().sendEntries();
        int receiveEntries = net.settings.rings().receiveEntries();
        boolean enhanced = net.settings.isEnhanced();
        Poller.Napi receiving = new Poller.Napi(
                this,
                net.device.createCompletionQueue(
                        net.settings.connected() ? sendEntries + 2 * receiveEntries + 2 : receiveEntries + 1),
                enhanced ? ENHANCED_RECEIVE_BATCH : LEGACY_RECEIVE_BATCH,
                true);
        Poller.Napi sending = new Poller.Napi(
                this,
                net.device.createCompletionQueue(sendEntries),
                enhanced ? ENHANCED_SEND_BATCH : LEGACY_SEND_BATCH,
                false);
        return List.of(receiving, sending);
    }
}
