package io.ibemu.harness.internal.workload.mpi.psm;

import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.harness.internal.workload.mpi.rank.Channel;
import io.ibemu.harness.internal.workload.mpi.rank.Message;
import io.ibemu.harness.internal.workload.mpi.rank.Rank;
import io.ibemu.hfi1.internal.driver.ReceiveContext;
import io.ibemu.hfi1.internal.user.UserProcess;
import java.util.ArrayDeque;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * One rank's context. A small message goes by PIO and a medium one by SDMA, both eagerly, and the receiver copies them
 * out. A large one is announced; once it has matched, the receiver grants it window by window, and SDMA puts each in place.
 *
 * <p>A send only queues its message. The thread then stays in the channel for as long as packets can go out.
 */
final class PsmChannel implements Channel {
    private enum Step {
        PIO,
        SDMA,
        RECEIVE,
        GRANT
    }

    private final PsmTransport transport;
    private final Rank rank;
    private final PsmConstants constants;
    private final boolean hasSdma;
    private final Outbox outbox;
    private final ReceiveContext inbox;
    private final Header incoming = new Header(new PacketPool().take());
    private final Int2ObjectHashMap<Peer> peers = new Int2ObjectHashMap<>();

    /** Messages that overtook an earlier one, by source and number. */
    private final Long2ObjectHashMap<Message> early = new Long2ObjectHashMap<>();

    /** Matched messages that are not wholly granted, and how much of the first is. */
    private final ArrayDeque<Message> ungranted = new ArrayDeque<>(0);

    private int grantedBytes;
    private int openWindows;
    private Step step = Step.RECEIVE;
    private boolean resting = true;

    PsmChannel(PsmTransport transport, Rank rank, UserProcess process) {
        this.transport = transport;
        this.rank = rank;
        constants = transport.constantsOf(rank.number());
        hasSdma = process.hfi().parameters().hasSdma();
        outbox = new Outbox(rank, process);
        inbox = process.openReceiveQueue(this::packetArrived);
    }

    @Override
    public long sendPs(Message message) {
        return 0;
    }

    @Override
    public void send(Message message) {
        Peer peer = peer(message.destination());
        int bytes = isEager(message) && message.bytes() > Header.TINY_BYTES ? message.bytes() : 0;
        outbox.add(
                peer.flow(hasSdma && bytes > constants.pioBytes()),
                isEager(message) ? Header.Kind.EAGER : Header.Kind.ANNOUNCE,
                message.id(),
                peer.messagesSent++,
                bytes);
    }

    @Override
    public long matchedPs(Message message) {
        return isEager(message) ? rank.costs().copyPs(message.bytes()) : 0;
    }

    @Override
    public void matched(Message message) {
        if (isEager(message)) {
            rank.received(message);
        } else {
            ungranted.add(message);
        }
    }

    @Override
    public boolean blocksThread() {
        return outbox.sdma.isInCall() || outbox.pio.isReady() || outbox.sdma.isReady();
    }

    @Override
    public boolean hasWork() {
        resting = outbox.sdma.isInCall() ? !outbox.sdma.isReady() : !blocksThread() && inbox.isEmpty() && !canGrant();
        return !resting;
    }

    @Override
    public long beginProgress() {
        if (!outbox.sdma.isInCall() && outbox.pio.isReady()) {
            step = Step.PIO;
            return outbox.pio.sendPs();
        }
        if (outbox.sdma.isReady()) {
            step = Step.SDMA;
            return outbox.sdma.sendPs();
        }
        if (inbox.isEmpty()) {
            step = Step.GRANT;
            return constants.grantPs();
        }
        step = Step.RECEIVE;
        inbox.take(incoming.packet);
        boolean copies = !incoming.bySdma() && incoming.kind() != Header.Kind.EAGER;
        return constants.receivePs() + (copies ? rank.costs().copyPs(incoming.dataBytes()) : 0);
    }

    @Override
    public void finishProgress() {
        switch (step) {
            case PIO -> outbox.pio.send();
            case SDMA -> outbox.sdma.send();
            case RECEIVE -> receive();
            case GRANT -> grant();
        }
    }

    private void packetArrived() {
        if (resting) {
            rank.wake();
        }
    }

    private void receive() {
        Peer peer = peer(incoming.source());
        if (!outbox.admit(incoming, peer.flow(incoming.bySdma())) || !incoming.endsBurst()) {
            return;
        }
        Message message = rank.job().message(incoming.messageId());
        switch (incoming.kind()) {
            case EAGER, ANNOUNCE -> arrive(peer, message, incoming.operand());
            case GRANT -> outbox.add(peer.flow(hasSdma), Header.Kind.WINDOW, message.id(), 0, incoming.operand());
            case LAST_GRANT ->
                outbox.add(peer.flow(hasSdma), Header.Kind.LAST_WINDOW, message.id(), 0, incoming.operand());
            case WINDOW -> openWindows--;
            case LAST_WINDOW -> {
                openWindows--;
                rank.received(message);
            }
            case ACK, NAK, PROBE -> throw new IllegalStateException(incoming.kind() + " is part of no flow");
        }
    }

    private void arrive(Peer peer, Message message, int number) {
        int source = message.source();
        if (number != peer.messagesArrived) {
            early.put(key(source, number), message);
            return;
        }
        for (Message next = message; next != null; next = early.remove(key(source, ++peer.messagesArrived))) {
            rank.arrived(next);
        }
    }

    private boolean canGrant() {
        return !ungranted.isEmpty() && openWindows < constants.windows();
    }

    private void grant() {
        Message message = ungranted.element();
        int bytes = Math.min(constants.windowBytes(), message.bytes() - grantedBytes);
        grantedBytes += bytes;
        openWindows++;
        boolean last = grantedBytes == message.bytes();
        if (last) {
            ungranted.remove();
            grantedBytes = 0;
        }
        outbox.add(
                peer(message.source()).flow(false),
                last ? Header.Kind.LAST_GRANT : Header.Kind.GRANT,
                message.id(),
                bytes,
                0);
    }

    private Peer peer(int number) {
        Peer peer = peers.get(number);
        if (peer == null) {
            peer = transport.connect(rank.number(), number);
            peers.put(number, peer);
        }
        return peer;
    }

    /** The sender's limit decides, and the header tells the receiver. */
    private boolean isEager(Message message) {
        return message.bytes() <= transport.constantsOf(message.source()).eagerBytes();
    }

    private static long key(int source, int number) {
        return (long) source << Integer.SIZE | Integer.toUnsignedLong(number);
    }
}
