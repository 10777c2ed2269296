package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Trace;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.packet.Train;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.internal.memory.Numbering;
import io.ibemu.verbs.internal.memory.RegionTable;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.provider.Provider;
import io.ibemu.verbs.kapi.provider.Transport;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The QPs and regions of one port. Everything here belongs to the provider's loop. */
public final class PortTransport extends Arrivals implements Transport {
    /** QPs 0 and 1 are for management. */
    private static final int FIRST_QP_NUMBER = 2;

    private static final int STARTING_QP_NUMBERS = 0xf0_0000;
    private static final int MULTICAST_QP_NUMBER = 0xff_ffff;

    /**
     * The constants of a device's RC transport.
     *
     * @param ackIntervalPackets within a message, every so many packets ask for an ACK
     * @param windowPackets the most that may be unacknowledged
     * @param reorderPackets how far ahead of a missing packet it takes others in; 0 if it takes none out of order
     */
    public record Constants(int ackIntervalPackets, int windowPackets, int reorderPackets) {
        public static Constants of(DeviceProfile profile) {
            int ackInterval = profile.count("adapter.ack_interval_packets", 1, Psn.HALF_RANGE / 2);
            return new Constants(
                    ackInterval,
                    profile.count("adapter.window_packets", ackInterval, Psn.HALF_RANGE / 2),
                    profile.count("adapter.reorder_packets", 0, Psn.HALF_RANGE / 2));
        }
    }

    /** What the subnet manager's settings mean for a port. */
    public record Surroundings(
            GrhWriter grhs, Spreading spreading, @Nullable Throttles throttles) {}

    final Provider provider;
    final PacketPool packets;
    final Constants constants;
    final int mtuBytes;

    /** All adapters of a subnet have the same LMC. */
    final int baseLidMask;

    final RegionTable regions;
    final GrhWriter grhs;
    final Spreading spreading;

    /** Null without congestion control. */
    final @Nullable Throttles throttles;

    // Scratch objects, which no caller keeps across a call into another QP.
    final WorkEntry entry = new WorkEntry();
    final ScatterList segments = new ScatterList();
    private @Nullable RunLister runs;

    final Trace trace;
    final int node;
    private final Int2ObjectHashMap<QpContext> qps = new Int2ObjectHashMap<>();
    private final List<Attachment> attachments = new ArrayList<>();
    private int nextQpNumber;
    private @Nullable QpContext recentQp;
    private @Nullable Track track;
    private boolean started;

    long outOfBuffer;
    long ackTimeouts;
    long sequenceNaks;
    long rnrNaks;
    long earlyPackets;

    private record Attachment(int mlid, QpContext qp) {}

    public PortTransport(Provider provider, Port port, int lmc, Constants constants, Surroundings around, long seed) {
        super(!around.spreading().equals(Spreading.NOWHERE));
        grhs = around.grhs();
        spreading = around.spreading();
        throttles = around.throttles();
        baseLidMask = -1 << lmc;
        this.provider = provider;
        packets = provider.packets();
        this.constants = constants;
        trace = provider.loop().trace();
        node = port.node().index();
        mtuBytes = port.mtuCapBytes();
        Numbering numbering = new Numbering(seed, port.index());
        regions = new RegionTable(numbering);
        int period = provider.qpNumberPeriod();
        nextQpNumber = FIRST_QP_NUMBER + period * (int) numbering.start("QPs", STARTING_QP_NUMBERS / period);
    }

    /** Has a trace show its drops, and what makes its QPs wait or resend. */
    public void showOn(@Nullable Track newTrack) {
        track = newTrack;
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
        QpContext qp = switch (type) {
            case RC -> new RcContext(this, number, queues);
            case UC -> new UcContext(this, number, queues);
            case UD -> new UdContext(this, number, queues);
        };
        qps.put(number, qp);
        return qp;
    }

    /** The QP must have been reset. */
    public void destroy(QpContext qp) {
        qp.dispose();
        qps.remove(qp.number);
        provider.qpDestroyed(qp.number);
        recentQp = null;
    }

    /** Returns whether the QP was attached before. */
    public boolean setAttached(QpContext qp, int mlid, boolean attached) {
        Attachment attachment = new Attachment(mlid, qp);
        boolean was = attachments.remove(attachment);
        if (attached) {
            attachments.add(attachment);
        }
        return was;
    }

    public boolean isAttached(QpContext qp) {
        return !attachments.isEmpty() && attachments.stream().anyMatch(attachment -> attachment.qp() == qp);
    }

    @Override
    public void accept(Packet packet) {
        Train train = packet.train();
        count(packet);
        if (throttles != null && packet.has(Packet.FECN)) {
            notifySender(packet, throttles);
        }
        if (packet.opcode == Opcode.CNP) {
            QpContext qp = find(packet.destinationQp);
            if (qp != null) {
                qp.slowDown(packet);
            }
        } else if (packet.isMulticast()) {
            for (int i = 0; i < attachments.size(); i++) {
                if (attachments.get(i).mlid() == packet.dlid) {
                    deliver(packet, attachments.get(i).qp());
                }
            }
        } else if (train == null) {
            deliver(packet, find(packet.destinationQp));
        } else {
            deliver(packet, train, find(packet.destinationQp));
        }
        packets.recycle(packet);
    }

    @Override
    public int readAhead() {
        return recentQp == null ? 0 : recentQp.readAheadReceive();
    }

    @Override
    public void unreliableSent(int qpNumber) {
        QpContext qp = find(qpNumber);
        if (qp != null) {
            qp.unreliableSent();
        }
    }

    /** Datagrams dropped and RC messages refused for want of a posted receive. */
    public long outOfBuffer() {
        return outOfBuffer;
    }

    public boolean takesOutOfOrder() {
        return constants.reorderPackets() > 0;
    }

    public Readings readings(String where) {
        Readings readings = new Readings(Part.TRANSPORT, where)
                .with(Metric.OUT_OF_BUFFER, outOfBuffer)
                .with(Metric.LOCAL_ACK_TIMEOUT_ERR, ackTimeouts)
                .with(Metric.PACKET_SEQ_ERR, sequenceNaks)
                .with(Metric.RNR_NAK_RECEIVED, rnrNaks)
                .with(Metric.OUT_OF_ORDER, earlyPackets);
        return throttles == null ? readings : throttles.addTo(readings);
    }

    RunLister runs() {
        if (runs == null) {
            runs = new RunLister();
        }
        return runs;
    }

    void drop(Packet packet, DropCause cause) {
        trace.drop(cause, node, packet.destinationQp, packet.dlid);
        if (track != null) {
            track.with("qp", packet.destinationQp).with("slid", packet.slid).instant("drop: " + cause.label());
        }
    }

    void show(String mishap, int qpNumber) {
        if (track != null) {
            track.with("qp", qpNumber).instant(mishap);
        }
    }

    @Nullable
    QpContext find(int number) {
        if (recentQp == null || recentQp.number != number) {
            recentQp = qps.get(number);
        }
        return recentQp;
    }

    /** As in Linux's hfi1, a mark on an ACK or a CNP is passed over: their senders have nothing to hold back. */
    private void notifySender(Packet marked, Throttles port) {
        QpContext qp = find(marked.destinationQp);
        if (qp != null && marked.opcode != Opcode.ACKNOWLEDGE && qp.accepts(marked)) {
            int senderQp = qp instanceof ConnectedContext connection ? connection.remoteQp : marked.sourceQp;
            provider.acknowledge(port.notification(marked, senderQp, qp.pkey), qp.number);
        }
    }

    private void deliver(Packet leader, Train train, @Nullable QpContext qp) {
        if (train.manifest() instanceof WriteRun run
                && qp instanceof RcContext connection
                && qp.accepts(leader)
                && leader.matchesPkey(qp.pkey)
                && connection.takes(leader, run)) {
            return;
        }
        for (int i = 0; i < train.build(); i++) {
            deliver(train.car(i), qp);
        }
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
