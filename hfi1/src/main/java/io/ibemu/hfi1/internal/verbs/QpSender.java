package io.ibemu.hfi1.internal.verbs;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.SdmaEngine;
import io.ibemu.hfi1.internal.driver.SendContext;
import io.ibemu.hfi1.internal.queue.Fragments;
import io.ibemu.hfi1.internal.queue.PacketRing;
import io.ibemu.verbs.kapi.provider.PacketSource;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One QP's send path. It chooses PIO or SDMA for each packet, and never lets the one overtake the other. */
final class QpSender implements SdmaEngine.Sender {
    private final SoftwareProvider provider;
    private final Hfi hfi;
    private final int qpNumber;
    private final SendWorker worker;
    private final ArrayDeque<PacketSource> sources = new ArrayDeque<>(2);
    private final ArrayDeque<Packet> acks = new ArrayDeque<>(0);
    private final Fragments fragments = new Fragments();
    private final Runnable resume = this::resume;

    /** Whether it is with its worker, or on a wait list. */
    private boolean active;

    /** The packet that has been built, until a context or an engine takes it. */
    private @Nullable Packet next;

    private boolean nextByPio;
    private int runningSizeBytes;
    private int sdmaInFlight;

    /** The context of the latest PIO packet, and the count of returned credits that will show it gone. */
    private @Nullable SendContext pioContext;

    private long pioEnd;

    QpSender(SoftwareProvider provider, int qpNumber, SendWorker worker) {
        this.provider = provider;
        this.qpNumber = qpNumber;
        this.worker = worker;
        hfi = provider.hfi;
        runningSizeBytes = hfi.parameters().pioThresholdBytes / 2;
    }

    /** QP numbers go up in twos. */
    static int selectorOf(int qpNumber) {
        return qpNumber >> 1;
    }

    boolean hasAcks() {
        return !acks.isEmpty() || (next != null && next.opcode == Opcode.ACKNOWLEDGE);
    }

    void add(PacketSource source) {
        source.queued = true;
        sources.add(source);
        activate();
    }

    void add(Packet ack) {
        acks.add(ack);
        activate();
    }

    /** Builds the next packet, unless one is left from a wait, and returns the CPU time of sending it. */
    long prepare() {
        if (next != null) {
            return hfi.costs().pioPacketPs;
        }
        Packet packet = acks.isEmpty() ? cutPacket() : acks.remove();
        next = packet;
        if (packet == null) {
            return 0;
        }
        nextByPio = choosesPio(packet);
        Costs costs = hfi.costs();
        if (nextByPio) {
            return costs.verbsSendPs + costs.pioPs(PacketRing.creditsOf(packet));
        }
        fragments.clear().add(0, packet.payloadBytes);
        return costs.verbsSendPs + costs.sdmaPacketPs + hfi.iommu().map(fragments.descriptors());
    }

    void send() {
        Packet packet = next;
        if (packet != null && !(nextByPio ? sendByPio(packet) : sendBySdma(packet))) {
            return;
        }
        next = null;
        active = false;
        if (!sources.isEmpty() || !acks.isEmpty()) {
            activate();
        }
    }

    /** An unreliable message that a halted engine lost completes all the same. RC finds its losses by itself. */
    @Override
    public void finished(Packet packet, int cookie, boolean sent) {
        sdmaInFlight--;
        completeIfUnreliable(packet);
    }

    @Override
    public int descriptorsWanted() {
        return fragments.descriptors();
    }

    @Override
    public void resume() {
        worker.add(this);
    }

    private void activate() {
        if (!active) {
            active = true;
            worker.add(this);
        }
    }

    private @Nullable Packet cutPacket() {
        PacketSource source = sources.remove();
        source.queued = false;
        Packet packet = source.nextPacket();
        provider.schedule(source);
        return packet;
    }

    private boolean choosesPio(Packet packet) {
        if (!hfi.parameters().hasSdma()) {
            return true;
        }
        Opcode opcode = packet.opcode;
        int thresholdBytes = hfi.parameters().pioThresholdBytes;
        runningSizeBytes = provider.averagesSizes ? (runningSizeBytes + packet.payloadBytes) / 2 : packet.payloadBytes;
        return thresholdBytes > 0
                && runningSizeBytes <= thresholdBytes
                && opcode.first
                && opcode.last
                && !opcode.isTid
                && opcode.kind != Opcode.Kind.DATAGRAM
                && opcode.kind != Opcode.Kind.READ_RESPONSE
                && sdmaInFlight == 0
                && PacketRing.creditsOf(packet) <= contextOf(packet).capacity();
    }

    private boolean sendByPio(Packet packet) {
        SendContext context = contextOf(packet);
        int blocks = PacketRing.creditsOf(packet);
        if (blocks > context.capacity()) {
            provider.refuse(packet, context);
        } else if (context.send(packet)) {
            pioContext = context;
            pioEnd = context.spent();
        } else {
            context.awaitCredits(blocks, resume);
            return false;
        }
        completeIfUnreliable(packet);
        hfi.packets().recycle(packet);
        return true;
    }

    private boolean sendBySdma(Packet packet) {
        if (pioContext != null && pioContext.returned() < pioEnd) {
            pioContext.awaitCredits(0, resume);
            return false;
        }
        SdmaEngine engine = hfi.engine(hfi.engineMap().pick(hfi.end().vlOf(packet.sl), selectorOf(qpNumber)));
        if (!engine.offer(packet, fragments, this, 0)) {
            engine.awaitRoom(this);
            return false;
        }
        sdmaInFlight++;
        return true;
    }

    private SendContext contextOf(Packet packet) {
        return hfi.kernelContext(hfi.end().vlOf(packet.sl), selectorOf(qpNumber));
    }

    private void completeIfUnreliable(Packet packet) {
        if (packet.opcode.completesOnLeaving) {
            provider.transport().unreliableSent(qpNumber);
        }
    }
}
