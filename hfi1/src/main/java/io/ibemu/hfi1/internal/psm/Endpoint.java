package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.hfi1.internal.driver.ReceiveContext;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import io.ibemu.hfi1.kapi.psm.PsmEndpoint;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.IntArrayQueue;
import org.agrona.collections.Long2LongHashMap;

/**
 * One rank's context. A small message goes by PIO and a medium one by SDMA, both eagerly, and the receiver copies them
 * out. A large one is announced; once it has matched, the receiver grants it window by window, and SDMA puts each in place.
 *
 * <p>A send only queues its message. The thread then stays in the library for as long as packets can go out.
 */
final class Endpoint implements PsmEndpoint {
    private enum Step {
        PIO,
        SDMA,
        RECEIVE,
        GRANT
    }

    private static final int NO_MESSAGE = -1;

    private final Job job;
    private final PsmClient client;
    private final PsmConstants constants;
    private final boolean hasSdma;
    private final Outbox outbox;
    private final ReceiveContext inbox;
    private final Header incoming = new Header(new PacketPool().take());
    private final Int2ObjectHashMap<Peer> peers = new Int2ObjectHashMap<>();

    /** Messages that overtook an earlier one, by source and number. */
    private final Long2LongHashMap early = new Long2LongHashMap(NO_MESSAGE);

    /** Matched messages that wait for their first grant, each as its number, its source and its bytes. */
    private final IntArrayQueue ungranted = new IntArrayQueue(NO_MESSAGE);

    // The message that is being granted, while any of it is left.
    private int grantedMessage;
    private int grantedSource;
    private int bytesToGrant;

    private int openWindows;
    private Step step = Step.RECEIVE;
    private boolean resting = true;

    Endpoint(Job job, PsmClient client, UserProcess process) {
        this.job = job;
        this.client = client;
        constants = job.constantsOf(client.rank());
        hasSdma = process.hfi().parameters().hasSdma();
        outbox = new Outbox(client, process);
        inbox = process.openReceiveQueue(this::packetArrived);
    }

    @Override
    public void send(int message, int destination, int bytes) {
        Peer peer = peer(destination);
        boolean eager = isEager(client.rank(), bytes);
        int dataBytes = eager && bytes > Header.TINY_BYTES ? bytes : 0;
        outbox.add(
                peer.flow(hasSdma && dataBytes > constants.pioBytes),
                eager ? Header.Kind.EAGER : Header.Kind.ANNOUNCE,
                message,
                peer.messagesSent++,
                dataBytes);
    }

    @Override
    public long matchedPs(int source, int bytes) {
        return isEager(source, bytes) ? client.copyPs(bytes) : 0;
    }

    @Override
    public void matched(int message, int source, int bytes) {
        if (isEager(source, bytes)) {
            client.received(message);
        } else {
            ungranted.addInt(message);
            ungranted.addInt(source);
            ungranted.addInt(bytes);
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
            return constants.grantPs;
        }
        step = Step.RECEIVE;
        inbox.take(incoming.packet);
        boolean copies = !incoming.bySdma() && incoming.kind() != Header.Kind.EAGER;
        return constants.receivePs + (copies ? client.copyPs(incoming.dataBytes()) : 0);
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
            client.wake();
        }
    }

    private void receive() {
        Peer peer = peer(incoming.source());
        if (!outbox.admit(incoming, peer.flow(incoming.bySdma())) || !incoming.endsBurst()) {
            return;
        }
        int message = incoming.messageId();
        switch (incoming.kind()) {
            case EAGER, ANNOUNCE -> arrive(peer, incoming.source(), message, incoming.operand());
            case GRANT -> outbox.add(peer.flow(hasSdma), Header.Kind.WINDOW, message, 0, incoming.operand());
            case LAST_GRANT -> outbox.add(peer.flow(hasSdma), Header.Kind.LAST_WINDOW, message, 0, incoming.operand());
            case WINDOW -> openWindows--;
            case LAST_WINDOW -> {
                openWindows--;
                client.received(message);
            }
            case ACK, NAK, PROBE -> throw new IllegalStateException(incoming.kind() + " is part of no flow");
        }
    }

    private void arrive(Peer peer, int source, int message, int number) {
        if (number != peer.messagesArrived) {
            early.put(key(source, number), message);
            return;
        }
        for (long next = message; next != NO_MESSAGE; next = early.remove(key(source, ++peer.messagesArrived))) {
            client.arrived((int) next);
        }
    }

    private boolean canGrant() {
        return (bytesToGrant > 0 || !ungranted.isEmpty()) && openWindows < constants.windows;
    }

    private void grant() {
        if (bytesToGrant == 0) {
            grantedMessage = ungranted.pollInt();
            grantedSource = ungranted.pollInt();
            bytesToGrant = ungranted.pollInt();
        }
        int bytes = Math.min(constants.windowBytes, bytesToGrant);
        bytesToGrant -= bytes;
        openWindows++;
        outbox.add(
                peer(grantedSource).flow(false),
                bytesToGrant == 0 ? Header.Kind.LAST_GRANT : Header.Kind.GRANT,
                grantedMessage,
                bytes,
                0);
    }

    private Peer peer(int number) {
        Peer peer = peers.get(number);
        if (peer == null) {
            peer = job.connect(client.rank(), number);
            peers.put(number, peer);
        }
        return peer;
    }

    /** The sender's limit decides, and the header tells the receiver. */
    private boolean isEager(int source, int bytes) {
        return bytes <= job.constantsOf(source).eagerBytes;
    }

    private static long key(int source, int number) {
        return (long) source << Integer.SIZE | Integer.toUnsignedLong(number);
    }
}
