package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.subnet.Join;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.moderation.Moderation;
import java.util.List;

/** What an interface has on its adapter: its CQs with their pollers, and its UD QP with a ring for each direction. */
final class Queues {
    final IbPd pd;
    final IbQp qp;
    final IbCq sendCq;
    final IbCq receiveCq;
    final SendRing sends;
    final ReceiveRing receives;
    final List<Poller> pollers;

    Queues(NetDevice net) {
        int sendEntries = net.settings.sendEntries();
        int receiveEntries = net.settings.receiveEntries();
        pollers = net.settings.revision() == Revision.CURRENT ? pollerForEachDirection(net) : pollerForBoth(net);
        receiveCq = pollers.get(0).cq;
        sendCq = pollers.get(pollers.size() - 1).cq;
        pd = net.device.allocateProtectionDomain();
        qp = pd.createQueuePair(QueuePair.Type.UD, sendCq, sendEntries, receiveCq, receiveEntries);
        sends = new SendRing(qp, sendEntries, 0);
        DmaBuffers memory = DmaBuffers.forReceives(
                pd,
                net.buffers,
                receiveEntries,
                Headers.GRH_BYTES,
                net.device.port().mtuCapBytes());
        receives = new ReceiveRing(memory, receiveEntries, WorkId.RECEIVE, qp::postReceive, qp::postedReceives);
    }

    /** Takes the QP to RTS in the group's partition, with a full receive ring. */
    void start(int pkey, Join.Member group) {
        qp.toInit(pkey, group.qkey());
        receives.postAll();
        qp.toReadyToReceive();
        qp.toReadyToSend(0);
        qp.attachMulticast(group.mlid());
        pollers.forEach(Poller::enable);
    }

    /** Any other region of the domain must have been closed. */
    void close() {
        qp.close();
        pollers.forEach(poller -> poller.cq.close());
        receives.close();
        pd.close();
    }

    /** The driver of 2006 has one CQ. */
    private static List<Poller> pollerForBoth(NetDevice net) {
        int entries = net.settings.sendEntries() + net.settings.receiveEntries() + 1;
        return List.of(new Poller.InInterrupt(net, net.device.createCompletionQueue(entries)));
    }

    /** The receive CQ's comes first. */
    private static List<Poller> pollerForEachDirection(NetDevice net) {
        IbDevice device = net.device;
        int sendEntries = net.settings.sendEntries();
        int receiveEntries = net.settings.receiveEntries();
        IbCq receiveCq = device.createCompletionQueue(
                net.settings.connected() ? sendEntries + 2 * receiveEntries + 2 : receiveEntries + 1);
        Moderation moderation = net.settings.receiveModeration();
        if (moderation.periodUs() > 0 && device.moderates()) {
            receiveCq.modify(moderation.count(), moderation.periodUs());
        } else if (moderation.periodUs() > 0) {
            device.host()
                    .notes()
                    .add("ipoib rx_usecs has no effect on " + device.profile().name() + ", which has no CQ moderation");
        }
        return List.of(
                new Poller.Napi(net, receiveCq, Poller.RECEIVE_BATCH),
                new Poller.Napi(net, device.createCompletionQueue(sendEntries), Poller.SEND_BATCH));
    }
}
