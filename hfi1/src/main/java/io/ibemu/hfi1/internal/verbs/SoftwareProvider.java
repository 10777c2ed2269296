package io.ibemu.hfi1.internal.verbs;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.hfi1.internal.chip.Chip;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.SendContext;
import io.ibemu.verbs.kapi.provider.ExpectedReceives;
import io.ibemu.verbs.kapi.provider.PacketSource;
import io.ibemu.verbs.kapi.provider.Provider;
import io.ibemu.verbs.kapi.provider.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Runs a port's transport on the host loop, over its kernel contexts and engines. */
public final class SoftwareProvider implements Provider {
    private static final int MOST_SELECTORS = 64;

    final Hfi hfi;

    final boolean averagesSizes;

    private final Notes notes;
    private final Int2ObjectHashMap<QpSender> senders = new Int2ObjectHashMap<>();
    private final @Nullable SendWorker[] workers = new SendWorker[ChipSize.ENGINES];
    private final List<ReceiveHandler> handlers = new ArrayList<>(0);
    private @Nullable Transport transport;

    /** The revision is that of the PIO mechanism. */
    public SoftwareProvider(Hfi hfi, Revision revision, Notes notes) {
        this.hfi = hfi;
        this.notes = notes;
        averagesSizes = revision == Revision.CURRENT;
    }

    @Override
    public void attach(Transport above) {
        transport = above;
    }

    Transport transport() {
        return Objects.requireNonNull(transport);
    }

    @Override
    public EventLoop loop() {
        return hfi.machine().loop();
    }

    @Override
    public PacketPool packets() {
        return hfi.packets();
    }

    @Override
    public int qpNumberStep() {
        return 2;
    }

    /** Engines and send contexts go by a selector's low bits, and receive contexts by its remainder. */
    @Override
    public int qpNumberPeriod() {
        return qpNumberStep() * MOST_SELECTORS * (hfi.parameters().kernelContexts - 1);
    }

    /** The receive contexts start with the first QP. */
    @Override
    public void firstQpCreated() {
        hfi.parameters().checkVerbs();
        for (int context = 0; context < hfi.parameters().kernelContexts; context++) {
            handlers.add(new ReceiveHandler(hfi, transport(), context));
        }
    }

    @Override
    public boolean hasTidRdma() {
        return hfi.parameters().tidRdma;
    }

    @Override
    public boolean isOwnLid(int lid) {
        return lid == hfi.end().lid();
    }

    @Override
    public ExpectedReceives expectedReceives(int qpNumber, Runnable onReady) {
        return handlers.get(Chip.kernelContextOf(qpNumber, handlers.size()))
                .tids
                .open(onReady);
    }

    @Override
    public void qpDestroyed(int qpNumber) {
        senders.remove(qpNumber);
    }

    @Override
    public void schedule(PacketSource source) {
        if (!source.queued && source.hasPacket()) {
            senderOf(source.qpNumber(), source.sl()).add(source);
        }
    }

    /** Goes straight into the ACK context of the QP's receive context, or if that is full, by the QP's send path. */
    @Override
    public void acknowledge(Packet ack, int qpNumber) {
        SendContext context = hfi.ackContext(Chip.kernelContextOf(qpNumber, hfi.parameters().kernelContexts));
        QpSender sender = senders.get(qpNumber);
        if (context != null && (sender == null || !sender.hasAcks()) && context.send(ack)) {
            packets().recycle(ack);
        } else {
            senderOf(qpNumber, ack.sl).add(ack);
        }
    }

    /** Drops a packet that no send context could ever hold. */
    void refuse(Packet packet, SendContext context) {
        notes.add("with SDMA off, a kernel send context of " + context.capacity() + " credits cannot hold a packet of "
                + packet.payloadBytes + " bytes, so it is dropped; use a smaller MTU, or lower hfi1 num_user_contexts");
        loop().trace().drop(DropCause.OVER_MTU, hfi.port().node().index(), packet.destinationQp, packet.dlid);
    }

    /** A QP's send work runs on the core of its engine, or with SDMA off, on any of the cores that engines would have. */
    private QpSender senderOf(int qpNumber, int sl) {
        QpSender sender = senders.get(qpNumber);
        if (sender == null) {
            int selector = QpSender.selectorOf(qpNumber);
            int place = hfi.parameters().hasSdma()
                    ? hfi.engineMap().pick(hfi.end().vlOf(sl), selector)
                    : selector % workers.length;
            SendWorker worker = workers[place];
            if (worker == null) {
                worker = new SendWorker(hfi.engineCpu(place));
                workers[place] = worker;
            }
            sender = new QpSender(this, qpNumber, worker);
            senders.put(qpNumber, sender);
        }
        return sender;
    }
}
