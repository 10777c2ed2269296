package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.kapi.net.NetInterface;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.cm.Connection;
import io.ibemu.verbs.cm.ConnectionEvent;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.cm.Listener;
import io.ibemu.verbs.kapi.CmModule;
import io.ibemu.verbs.kapi.cm.IbCm;
import io.ibemu.verbs.kapi.device.IbCq;
import io.ibemu.verbs.kapi.device.IbPd;
import io.ibemu.verbs.kapi.device.IbQp;
import io.ibemu.verbs.kapi.device.IbSrq;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Connected mode: an RC connection to each neighbour that is sent to, and one from each that sends. The incoming ones
 * share one receive ring. No send is ever retried: the first NAK or time-out ends its connection.
 */
final class Connections {
    private static final int MAX_PACKET_BYTES = NetInterface.CONNECTED_MTU_BYTES + NetBuffer.LINK_HEADER_BYTES;

    private static final ConnectionParameters NO_RETRIES = ConnectionParameters.DEFAULT.withRetries(0, 0);

    private record Incoming(Connection id, IbQp qp) {}

    private static final class Outgoing {
        final Neighbour neighbour;
        final SendRing ring;

        @Nullable
        Connection id;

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
    private final TransmitQueue queue;
    private final IbSrq shared;
    private final Int2ObjectHashMap<Outgoing> byAddress = new Int2ObjectHashMap<>();

    /** This keeps an ended connection until its last send has completed. */
    private final Int2ObjectHashMap<Outgoing> byQpNumber = new Int2ObjectHashMap<>();

    /** By the LID of the sender, which has one connection at a time. */
    private final Map<Integer, Incoming> incoming = new LinkedHashMap<>();

    /** The QPs of incoming connections that have ended. Closing one drops its unread completions, and their receives with them. */
    private final List<IbQp> draining = new ArrayList<>();

    Connections(NetDevice net) {
        this.net = net;
        pd = net.channels.pd;
        sendCq = net.channels.first.sendCq;
        receiveCq = net.channels.first.receiveCq;
        queue = net.channels.first.queue;
        int entries = net.settings.rings().receiveEntries();
        shared = pd.createSharedReceiveQueue(entries);
        ReceiveMemory memory = new ReceiveMemory(pd, net.buffers, entries, 0, MAX_PACKET_BYTES);
        receives = new ReceiveRing(
                memory, entries, WorkId.RECEIVE | WorkId.CONNECTED, shared::postReceive, shared::posted);
        shared.showOn(net.device.machine().track(() -> net.name + " connected rx ring"));
        receives.postAll();
    }

    /** Every interface listens, which also keeps a second one off its port. One in datagram mode rejects all. */
    static Listener listen(NetDevice net) {
        try {
            return CmModule.of(net.device).listen(IbCm.IPOIB_SERVICE, event -> {
                if (net.connections != null && net.hasCarrier()) {
                    net.connections.called(event);
                } else {
                    event.connection().close();
                }
            });
        } catch (VerbsException taken) {
            throw new VerbsException(VerbsException.Errno.EBUSY, net.device.name() + " has an IPoIB interface already");
        }
    }

    void send(Neighbour neighbour, PathRecord path, NetBuffer packet) {
        Outgoing connection = byAddress.get(neighbour.address);
        if (connection != null && connection.ready) {
            queue.post(connection.ring, packet, MAX_PACKET_BYTES);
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
        queue.complete(connection.ring, slot);
        if (completion.status != Status.SUCCESS && !connection.ended) {
            net.counters.connectionFailures++;
            end(connection);
        } else {
            closeIfDrained(connection);
        }
    }

    /** Closes the QPs of ended incoming connections, once no completion of theirs can be unread. */
    void closeDrainedIncoming() {
        if (!draining.isEmpty() && receiveCq.size() == 0) {
            draining.forEach(IbQp::close);
            draining.clear();
        }
    }

    /** Ends every connection, as the interface goes down. */
    void endAll() {
        List.copyOf(byAddress.values()).forEach(this::end);
        List.copyOf(incoming.keySet()).forEach(this::closeIncoming);
    }

    /** Gives up on the sends of ended connections. */
    void abandon() {
        for (Outgoing connection : List.copyOf(byQpNumber.values())) {
            queue.abandon(connection.ring);
            closeIfDrained(connection);
        }
        closeDrainedIncoming();
    }

    int outstandingSends() {
        int count = 0;
        for (Outgoing connection : byQpNumber.values()) {
            count += connection.ring.outstanding();
        }
        return count;
    }

    private void connect(Neighbour neighbour, PathRecord path) {
        int entries = net.settings.rings().sendEntries();
        IbQp qp = pd.createQueuePair(QueuePair.Type.RC, sendCq, entries, receiveCq, 0);
        Outgoing connection = new Outgoing(neighbour, new SendRing(qp, entries, WorkId.CONNECTED));
        byAddress.put(neighbour.address, connection);
        byQpNumber.put(qp.number(), connection);
        connection.id = CmModule.of(net.device)
                .connect(path, IbCm.IPOIB_SERVICE, qp, NO_RETRIES, event -> answered(connection, event.type()));
    }

    /** A new request also ends its sender's last connection, whose farewell may have been lost. */
    private void called(ConnectionEvent event) {
        if (event.type() == ConnectionEvent.Type.ESTABLISHED) {
            return;
        }
        int lid = event.connection().path().orElseThrow().dlid();
        closeIncoming(lid);
        if (event.type() == ConnectionEvent.Type.CONNECT_REQUEST) {
            IbQp qp = pd.createQueuePair(QueuePair.Type.RC, receiveCq, 1, receiveCq, shared);
            incoming.put(lid, new Incoming(event.connection(), qp));
            event.connection().accept(qp, NO_RETRIES);
        }
    }

    private void answered(Outgoing connection, ConnectionEvent.Type answer) {
        if (answer == ConnectionEvent.Type.ESTABLISHED) {
            connection.ready = true;
            net.neighbours.release(connection.neighbour.held);
        } else {
            net.counters.connectionFailures += answer == ConnectionEvent.Type.DISCONNECTED ? 0 : 1;
            end(connection);
        }
    }

    private void end(Outgoing connection) {
        connection.ended = true;
        byAddress.remove(connection.neighbour.address);
        net.neighbours.forgetPath(connection.neighbour);
        connection.ring.qp.toError();
        Objects.requireNonNull(connection.id).close();
        closeIfDrained(connection);
    }

    private void closeIfDrained(Outgoing connection) {
        if (connection.ended && connection.ring.outstanding() == 0) {
            byQpNumber.remove(connection.ring.qp.number());
            connection.ring.qp.close();
        }
    }

    /** The flush gives back a shared receive that a packet has half filled. */
    private void closeIncoming(int lid) {
        Incoming connection = incoming.remove(lid);
        if (connection != null) {
            connection.id().close();
            connection.qp().toError();
            draining.add(connection.qp());
            closeDrainedIncoming();
        }
    }
}
