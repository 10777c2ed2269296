package io.ibemu.verbs.internal.nvme;

import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.cm.Connection;
import io.ibemu.verbs.cm.ConnectionEvent;
import io.ibemu.verbs.cm.ConnectionParameters;
import io.ibemu.verbs.internal.cm.CmAgent;
import io.ibemu.verbs.kapi.cm.CmHandler;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.agrona.collections.Int2ObjectHashMap;

/** Where a target takes the connections of its hosts' queues, with the parameters of Linux's nvme-rdma and nvmet-rdma. */
final class Portal implements CmHandler {
    /** The registered port of NVMe over Fabrics. */
    private static final int PORT = 4420;

    static final Service SERVICE = Service.ofTcp(PORT);

    /** A host and a target, with the path between them. */
    record Route(IbDevice host, IbDevice target, PathRecord path) {}

    /** Both ends of one queue's connection. */
    final class Link {
        private final int ticket = ++tickets;
        private final QueuePair targetQp;
        private final List<Connection> ends = new ArrayList<>(2);

        private Link(QueuePair targetQp) {
            this.targetQp = targetQp;
        }

        /** A target that misses the host's farewell closes its end by its own keep-alive timer, at about the same time. */
        void close() {
            expected.remove(ticket);
            ends.forEach(Connection::close);
        }
    }

    private final Set<IbDevice> listening = new HashSet<>();
    private final Int2ObjectHashMap<Link> expected = new Int2ObjectHashMap<>();
    private int tickets;

    private Portal() {}

    /** Connects a queue at once, as it was before the clock started. */
    static Link connectBeforehand(Route route, QueuePair hostQp, QueuePair targetQp) {
        Link link = expect(route.target, targetQp);
        link.ends.add(CmAgent.of(route.host)
                .connectBeforehand(route.target, route.path, PORT, hostQp, request(route, link), event -> {}));
        return link;
    }

    /** Starts to connect a queue over the fabric as it is. */
    static Link connect(Route route, QueuePair hostQp, QueuePair targetQp, Runnable established) {
        Link link = expect(route.target, targetQp);
        link.ends.add(CmAgent.of(route.host).connect(route.path, PORT, hostQp, request(route, link), event -> {
            if (event.type() == ConnectionEvent.Type.ESTABLISHED) {
                established.run();
            }
        }));
        return link;
    }

    @Override
    public void handle(ConnectionEvent event) {
        if (event.type() != ConnectionEvent.Type.CONNECT_REQUEST) {
            return;
        }
        ConnectionParameters asked = event.parameters();
        Link link = expected.remove(ByteBuffer.wrap(asked.privateData()).getInt());
        if (link == null) {
            event.connection().close();
            return;
        }
        link.ends.add(event.connection());
        event.connection().accept(link.targetQp, ConnectionParameters.DEFAULT.withReads(asked.initiatorDepth(), 0));
    }

    private static Link expect(IbDevice target, QueuePair qp) {
        Portal portal = target.host().module(Portal.class, host -> new Portal());
        if (portal.listening.add(target)) {
            CmAgent.of(target).listen(PORT, portal);
        }
        Link link = portal.new Link(qp);
        portal.expected.put(link.ticket, link);
        return link;
    }

    /** Only the target reads. The private data names the queue. */
    private static ConnectionParameters request(Route route, Link link) {
        return ConnectionParameters.DEFAULT
                .withReads(0, route.host.limits().maxReadsInFlight())
                .withPrivateData(
                        ByteBuffer.allocate(Integer.BYTES).putInt(link.ticket).array());
    }
}
