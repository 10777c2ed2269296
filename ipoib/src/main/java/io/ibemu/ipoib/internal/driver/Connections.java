package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.subnet.ConnectionManager;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.IbSrq;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.agrona.collections.Int2ObjectHashMap;

/**
 * Connected mode: an RC connection to each neighbour that is sent to, and one from each that sends. The incoming ones
 * share one receive ring. No send is ever retried: the first NAK or time-out ends its connection.
 */
final class Connections {
    static final int MAX_PACKET_BYTES = NetInterface.CONNECTED_MTU_BYTES + NetBuffer.LINK_HEADER_BYTES;

    private static final int MAX_TIMEOUT = 31;

    /** The sending end of a connection, which names it to both sides. */
    private record Caller(int lid, int qpNumber) {}

    private static final class Outgoing {
        final Neighbour neighbour;
        final SendRing ring;
        boolean ready;
        boolean ended;

        Outgoing(Neighbour neighbour, SendRing ring) {
            this.neighbour = neighbour;
            this.ring = ring;
        }
    }

    final ReceiveRing receives;

    private final NetDevice net;
    private final IbPd pd;
    private final IbCq sendCq;
    private final IbCq receiveCq;
    private final IbSrq shared;
    private final ConnectionManager manager;
    private final Int2ObjectHashMap<Outgoing> byAddress = new Int2ObjectHashMap<>();

    /** This keeps an ended connection until its last send has completed. */
    private final Int2ObjectHashMap<Outgoing> byQpNumber = new Int2ObjectHashMap<>();

    private final Map<Caller, IbQp> incoming = new LinkedHashMap<>();

    Connections(NetDevice net, IbPd pd, IbCq sendCq, IbCq receiveCq) {
        this.net = net;
        this.pd = pd;
        this.sendCq = sendCq;
        this.receiveCq = receiveCq;
        manager = net.device.host().sa().connectionManager();
        int entries = net.settings.receiveEntries();
        shared = pd.createSharedReceiveQueue(entries);
        DmaBuffers memory = DmaBuffers.forReceives(pd, net.buffers, entries, 0, MAX_PACKET_BYTES);
        receives = new ReceiveRing(
                memory, entries, WorkId.RECEIVE | WorkId.CONNECTED, shared::postReceive, shared::posted);
        receives.postAll();
    }

    void send(Neighbour neighbour, PathRecord path, NetBuffer packet) {
        Outgoing connection = byAddress.get(neighbour.address);
        if (connection != null && connection.ready) {
            net.queue.post(connection.ring, packet, MAX_PACKET_BYTES);
            return;
        }
        net.neighbours.hold(neighbour, packet);
        if (connection == null) {
            connect(neighbour, path);
        }
    }

    void sendCompleted(Completion completion, int slot) {
        Outgoing connection =
                Objects.requireNonNull(byQpNumber.get(completion.qpNumber), "a completion of a closed QP");
        net.queue.complete(connection.ring, slot);
        if (completion.status != Status.SUCCESS && !connection.ended) {
            net.counters.connectionFailures++;
            end(connection);
        } else {
            closeIfDrained(connection);
        }
    }

    /** Ends every connection, as the interface goes down. */
    void endAll() {
        List.copyOf(byAddress.values()).forEach(this::end);
        for (Caller caller : List.copyOf(incoming.keySet())) {
            closeIncoming(caller);
            tell(caller.lid(), peer -> peer.endedByPeer(caller.qpNumber()));
        }
    }

    /** Gives up on the sends of ended connections. */
    void abandon() {
        for (Outgoing connection : List.copyOf(byQpNumber.values())) {
            net.queue.abandon(connection.ring);
            closeIfDrained(connection);
        }
    }

    int outstandingSends() {
        int count = 0;
        for (Outgoing connection : byQpNumber.values()) {
            count += connection.ring.outstanding();
        }
        return count;
    }

    private void connect(Neighbour neighbour, PathRecord path) {
        int entries = net.settings.sendEntries();
        IbQp qp = pd.createQueuePair(QueuePair.Type.RC, sendCq, entries, receiveCq, 0);
        Outgoing connection = new Outgoing(neighbour, new SendRing(qp, entries, WorkId.CONNECTED));
        byAddress.put(neighbour.address, connection);
        byQpNumber.put(qp.number(), connection);
        manager.send(neighbour.lid, NetDevice.class, listener -> {
            Optional<Integer> remoteQp = listener.filter(NetDevice::hasCarrier)
                    .map(peer -> peer.connections)
                    .map(peer -> peer.accept(path, qp.number()));
            manager.reply(() -> answered(connection, path, remoteQp));
        });
    }

    private int accept(PathRecord path, int remoteQp) {
        PathRecord back = new PathRecord(
                path.dlid(), path.slid(), path.mtuBytes(), path.rateGbps(), path.sl(), net.pkey, path.packetLife());
        IbQp qp = pd.createQueuePair(QueuePair.Type.RC, receiveCq, 1, receiveCq, shared);
        qp.connect(back, remoteQp, retries(path));
        incoming.put(new Caller(path.slid(), remoteQp), qp);
        return qp.number();
    }

    private void answered(Outgoing connection, PathRecord path, Optional<Integer> remoteQp) {
        if (connection.ended) {
            return;
        }
        if (remoteQp.isEmpty()) {
            net.counters.connectionFailures++;
            end(connection);
            return;
        }
        connection.ring.qp.connect(path, remoteQp.get(), retries(path));
        connection.ready = true;
        net.neighbours.release(connection.neighbour.held);
    }

    private void endedByPeer(int qpNumber) {
        Outgoing connection = byQpNumber.get(qpNumber);
        if (connection != null && !connection.ended) {
            end(connection);
        }
    }

    private void end(Outgoing connection) {
        connection.ended = true;
        byAddress.remove(connection.neighbour.address);
        net.neighbours.forgetPath(connection.neighbour);
        connection.ring.qp.toError();
        Caller caller = new Caller(net.device.lid(), connection.ring.qp.number());
        tell(connection.neighbour.lid, peer -> peer.closeIncoming(caller));
        closeIfDrained(connection);
    }

    private void closeIfDrained(Outgoing connection) {
        if (connection.ended && connection.ring.outstanding() == 0) {
            byQpNumber.remove(connection.ring.qp.number());
            connection.ring.qp.close();
        }
    }

    /** The flush gives back a shared receive that a packet has half filled. */
    private void closeIncoming(Caller caller) {
        IbQp qp = incoming.remove(caller);
        if (qp != null) {
            qp.toError();
            qp.close();
        }
    }

    private void tell(int lid, Consumer<Connections> message) {
        manager.send(
                lid,
                NetDevice.class,
                listener -> listener.map(peer -> peer.connections).ifPresent(message));
    }

    /** An ACK is due within twice the path's packet lifetime. */
    private static QueuePair.Retries retries(PathRecord path) {
        return new QueuePair.Retries(Math.min(MAX_TIMEOUT, path.packetLife() + 1), 0, 0, 0);
    }
}
