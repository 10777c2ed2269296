package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.memory.RegionTable;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.internal.queue.CompletionRing;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.provider.Provider;
import io.ibemu.verbs.kapi.provider.Transport;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The QPs and regions of one port. Everything here belongs to the provider's loop. */
public final class PortTransport implements Transport {
    /** QPs 0 and 1 are for management. */
    private static final int FIRST_QP_NUMBER = 2;

    private static final int MULTICAST_QP_NUMBER = 0xff_ffff;

    /**
     * The constants of a device's RC transport.
     *
     * @param ackIntervalPackets within a message, every so many packets ask for an ACK
     * @param windowPackets the most that may be unacknowledged
     */
    public record Constants(int ackIntervalPackets, int windowPackets) {
        public static Constants of(DeviceProfile profile) {
            int ackInterval = profile.count("adapter.ack_interval_packets", 1, Psn.HALF_RANGE / 2);
            return new Constants(ackInterval, profile.count("adapter.window_packets", ackInterval, Psn.HALF_RANGE / 2));
        }
    }

    final Provider provider;
    final PacketPool packets;
    final Constants constants;
    final int mtuBytes;
    final RegionTable regions = new RegionTable();

    // Scratch objects, which no caller keeps across a call into another QP.
    final WorkEntry entry = new WorkEntry();
    final ScatterList segments = new ScatterList();
    final Completion completion = new Completion();

    private final int node;
    private final Int2ObjectHashMap<QpContext> qps = new Int2ObjectHashMap<>();
    private final List<Attachment> attachments = new ArrayList<>();
    private int nextQpNumber = FIRST_QP_NUMBER;
    private @Nullable QpContext recentQp;
    private boolean started;

    long outOfBuffer;
    long ackTimeouts;
    long sequenceNaks;
    long rnrNaks;

    private record Attachment(int mlid, QpContext qp) {}

    public PortTransport(Provider provider, Port port, Constants constants) {
        this.provider = provider;
        packets = provider.packets();
        this.constants = constants;
        node = port.node().index();
        mtuBytes = port.mtuCapBytes();
    }

    public EventLoop loop() {
        return provider.loop();
    }

    public RegionTable regions() {
        return regions;
    }

    public QpContext create(QueuePair.Type type, QpQueues queues) {
        if (!started) {
            started = true;
            provider.firstQpCreated();
        }
        int number;
        do {
            number = nextQpNumber;
            nextQpNumber += provider.qpNumberStep();
            nextQpNumber = nextQpNumber >= MULTICAST_QP_NUMBER ? FIRST_QP_NUMBER : nextQpNumber;
        } while (qps.containsKey(number));
        QpContext qp =
                type == QueuePair.Type.RC ? new RcContext(this, number, queues) : new UdContext(this, number, queues);
        qps.put(number, qp);
        return qp;
    }

    public void destroy(QpContext qp) {
        qp.dispose();
        qps.remove(qp.number);
        provider.qpDestroyed(qp.number);
        recentQp = null;
        attachments.removeIf(attachment -> attachment.qp() == qp);
    }

    public void setAttached(QpContext qp, int mlid, boolean attached) {
        Attachment attachment = new Attachment(mlid, qp);
        attachments.remove(attachment);
        if (attached) {
            attachments.add(attachment);
        }
    }

    @Override
    public void accept(Packet packet) {
        if (packet.isMulticast()) {
            for (int i = 0; i < attachments.size(); i++) {
                if (attachments.get(i).mlid() == packet.dlid) {
                    deliver(packet, attachments.get(i).qp());
                }
            }
        } else {
            deliver(packet, find(packet.destinationQp));
        }
        packets.recycle(packet);
    }

    @Override
    public int readAhead() {
        return recentQp == null ? 0 : recentQp.readAheadReceive();
    }

    @Override
    public void datagramSent(int qpNumber) {
        if (find(qpNumber) instanceof UdContext qp) {
            qp.datagramSent();
        }
    }

    /** Datagrams dropped and RC messages refused for want of a posted receive. */
    public long outOfBuffer() {
        return outOfBuffer;
    }

    public Readings readings(String where) {
        return new Readings(Part.TRANSPORT, where)
                .with(Metric.OUT_OF_BUFFER, outOfBuffer)
                .with(Metric.LOCAL_ACK_TIMEOUT_ERR, ackTimeouts)
                .with(Metric.PACKET_SEQ_ERR, sequenceNaks)
                .with(Metric.RNR_NAK_RECEIVED, rnrNaks);
    }

    void drop(Packet packet, DropCause cause) {
        loop().trace().drop(cause, node, packet.destinationQp, packet.dlid);
    }

    /** Adds the scratch completion and announces it. Returns false if the CQ has overrun. */
    boolean push(CompletionRing cq, boolean solicited) {
        boolean added = add(cq);
        cq.announce(solicited || completion.status != Status.SUCCESS);
        return added;
    }

    /** The same, but leaves the announcement to the caller. */
    boolean add(CompletionRing cq) {
        loop().trace()
                .record(
                        Trace.Kind.COMPLETION,
                        node,
                        completion.qpNumber,
                        completion.operation.ordinal() << Byte.SIZE | completion.status.ordinal(),
                        completion.id);
        return cq.add(completion);
    }

    private @Nullable QpContext find(int number) {
        if (recentQp == null || recentQp.number != number) {
            recentQp = qps.get(number);
        }
        return recentQp;
    }

    private void deliver(Packet packet, @Nullable QpContext qp) {
        if (qp == null || !qp.accepts(packet)) {
            if (qp == null || !qp.abandoned) {
                drop(packet, DropCause.NO_QP);
            }
        } else if (!packet.matchesPkey(qp.pkey)) {
            drop(packet, DropCause.WRONG_KEY);
        } else {
            qp.receive(packet);
        }
    }
}
