package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import io.ibemu.hfi1.kapi.psm.PsmEndpoint;
import java.util.Arrays;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One rank's contexts. A small message goes by PIO and a medium one by SDMA, both eagerly, and the receiver copies them
 * out. A large one is announced; once it has matched, the receiver grants it window by window, and its chip puts each in place.
 * Messages and windows take the rails in turn.
 *
 * <p>A send only queues its message. The thread then stays in the library for as long as packets can go out.
 */
final class Endpoint implements PsmEndpoint {
    private enum Step {
        PIO,
        SDMA,
        RECEIVE,
        COMPLETE,
        GRANT
    }

    private static final Step[] STEPS = Step.values();
    private static final int NO_MESSAGE = -1;
    /** The chip keeps back the headers of expected packets, but for a window's last and one in so many. */
    private static final int HEADER_EVERY_PACKETS = 16;

    /** libfabric's inject size. An MPI library hands over so much in a blocking call, however it was asked to send. */
    private static final int INJECT_BYTES = 64;

    private final Job job;
    private final PsmClient client;
    private final PsmConstants constants;
    private final Rail[] rails;
    private final Rendezvous rendezvous;
    private final Header incoming = new Header(new PacketPool().take());
    private final Int2ObjectHashMap<Peer> peers = new Int2ObjectHashMap<>();

    /** Messages that overtook an earlier one, by source and number. */
    private final Long2LongHashMap early = new Long2LongHashMap(NO_MESSAGE);

    /** The latest step, and its rail. The search for the next starts at the rail after. */
    private Step step = Step.RECEIVE;

    private Rail rail;
    private boolean resting = true;
    /** The CPU time of freeing the entries of windows that have arrived, which the next step pays. */
    private long freeingPs;

    Endpoint(Job job, PsmClient client, UserProcess[] processes) {
        this.job = job;
        this.client = client;
        constants = job.constantsOf(client.rank());
        rails = new Rail[processes.length];
        Arrays.setAll(
                rails,
                number -> new Rail(number, client, processes[number], constants, this::sent, this::packetArrived));
        rail = rails[0];
        rendezvous = new Rendezvous(constants, this::peer);
    }

    @Override
    public long sendPs() {
        return constants.fixed().sendPs();
    }

    @Override
    public void send(int message, int destination, int bytes, int railNumber, boolean blocking) {
        Peer peer = peer(destination);
        Link link = peer.link(railNumber);
        if (isEager(client.rank(), bytes)) {
            int dataBytes = bytes > Header.TINY_BYTES ? bytes : 0;
            boolean blocks = blocking || bytes <= INJECT_BYTES;
            sendEagerly(link, Header.Kind.EAGER, message, peer.messagesSent++, dataBytes, blocks);
        } else {
            rendezvous.announced(message, bytes);
            link.send(false, Header.Kind.ANNOUNCE, message, peer.messagesSent++, 0, 0);
        }
    }

    /** An SDMA request carries a window's worth at most. A blocking send of one PIO packet leaves a copy of it behind. */
    private void sendEagerly(Link link, Header.Kind last, int message, int operand, int bytes, boolean blocking) {
        boolean bySdma = bytes > (blocking ? constants.pioBytes() : constants.nonBlockingPioBytes());
        int offset = 0;
        for (; bytes - offset > constants.windowBytes(); offset += constants.windowBytes()) {
            link.send(bySdma, Header.Kind.PART, message, operand, offset, constants.windowBytes());
        }
        Burst burst = link.send(bySdma, last, message, operand, offset, bytes - offset);
        burst.keepsCopy = blocking && bytes <= link.flow(Flow.PIO).fragmentBytes();
    }

    @Override
    public void matched(int message, int source, int bytes, int railNumber) {
        if (isEager(source, bytes)) {
            client.received(message);
        } else if (constants.usesTids() && bytes > constants.eagerBytes()) {
            rendezvous.matched(message, source, bytes, railNumber);
        } else {
            peer(source).link(railNumber).send(false, Header.Kind.CLEAR, message, bytes, 0, 0);
        }
    }

    @Override
    public boolean blocksThread() {
        return rail.outbox.sdma.holdsThread()
                || isInPass()
                || readyFor(Step.PIO) != null
                || readyFor(Step.SDMA) != null;
    }

    @Override
    public boolean hasWork() {
        resting = rail.outbox.sdma.holdsThread()
                ? !rail.outbox.sdma.isReady()
                : !blocksThread()
                        && readyFor(Step.RECEIVE) == null
                        && readyFor(Step.COMPLETE) == null
                        && !rendezvous.canGrant();
        return !resting;
    }

    @Override
    public long beginProgress() {
        if (!rail.outbox.sdma.holdsThread()) {
            step = nextStep();
        }
        long owedPs = freeingPs;
        freeingPs = 0;
        return owedPs + beginStep();
    }

    private long beginStep() {
        return switch (step) {
            case PIO -> rail.outbox.pio.sendPs();
            case SDMA -> rail.outbox.sdma.sendPs();
            case COMPLETE -> constants.fixed().receivePs();
            case GRANT -> rendezvous.register();
            case RECEIVE -> {
                rail.inbox.take(incoming.packet);
                yield receivePs();
            }
        };
    }

    @Override
    public void finishProgress() {
        switch (step) {
            case PIO -> rail.outbox.pio.send();
            case SDMA -> rail.outbox.sdma.send();
            case RECEIVE -> {
                receive();
                rail.outbox.packetTaken(rail.inbox.isEmpty());
            }
            case COMPLETE -> rail.outbox.endFinished();
            case GRANT -> rendezvous.grant();
        }
    }

    @Override
    public long naks() {
        return Arrays.stream(rails).mapToLong(each -> each.outbox.naks).sum();
    }

    private boolean isInPass() {
        for (Rail each : rails) {
            if (each.outbox.owesAcks()) {
                return true;
            }
        }
        return false;
    }

    private long receivePs() {
        if (incoming.kind() != Header.Kind.WINDOW) {
            return constants.fixed().receivePs() + client.copyPs(incoming.dataBytes());
        }
        boolean hasHeader = incoming.endsBurst() || incoming.packet.psn % HEADER_EVERY_PACKETS == 0;
        return hasHeader ? constants.fixed().receivePs() : 0;
    }

    /** The first kind of step that a rail is ready for, which becomes the current rail. */
    private Step nextStep() {
        for (Step kind : STEPS) {
            Rail ready = readyFor(kind);
            if (ready != null) {
                rail = ready;
                return kind;
            }
        }
        return Step.GRANT;
    }

    private @Nullable Rail readyFor(Step kind) {
        int number = rail.number;
        for (int tried = 0; tried < rails.length; tried++) {
            number = number + 1 == rails.length ? 0 : number + 1;
            Rail each = rails[number];
            boolean isReady = switch (kind) {
                case PIO -> each.outbox.pio.isReady();
                case SDMA -> each.outbox.sdma.isReady();
                case RECEIVE -> !each.inbox.isEmpty();
                case COMPLETE -> each.outbox.hasFinished();
                case GRANT -> false;
            };
            if (isReady) {
                return each;
            }
        }
        return null;
    }

    private void packetArrived() {
        if (resting) {
            client.wake();
        }
    }

    private void sent(Burst burst) {
        if (burst.kind == Header.Kind.EAGER || rendezvous.countDown(burst.messageId, burst.operand)) {
            client.sent(burst.messageId);
        }
    }

    /** A packet for the job that had the context before is dropped. */
    private void receive() {
        if (incoming.jobKey() != rail.jobKey) {
            return;
        }
        Peer peer = peer(incoming.source());
        Link link = peer.link(rail.number);
        Flow flow = incomingFlow(link);
        if (flow == null || !rail.outbox.admit(incoming, flow) || !incoming.endsBurst()) {
            return;
        }
        int message = incoming.messageId();
        int operand = incoming.operand();
        switch (incoming.kind()) {
            case EAGER, ANNOUNCE -> arrive(peer, incoming.source(), message, operand);
            case GRANT -> {
                Flow window = rail.windowsOut.open(link, incoming.source(), incoming.windowFlow());
                rail.outbox.add(window, Header.Kind.WINDOW, message, operand, incoming.offset(), operand);
            }
            case COMPLETION -> rail.outbox.complete(rail.windowsOut.close(incoming.source(), incoming.windowFlow()));
            case WINDOW -> {
                rail.windowsIn.close(incoming.source(), flow.number);
                link.send(false, Header.Kind.COMPLETION, message, 0, 0, 0).windowFlow = flow.number;
                freeingPs += rail.tids.arrived(link.addressOf(incoming.offset()));
                if (rendezvous.countDown(message, operand)) {
                    client.received(message);
                }
            }
            case CLEAR -> sendEagerly(link, Header.Kind.CLEARED, message, operand, operand, false);
            case CLEARED -> client.received(message);
            case PART -> {}
            case ACK, NAK, PROBE -> throw new IllegalStateException(incoming.kind() + " is part of no flow");
        }
    }

    /** Null for a late packet about a window that is over. */
    private @Nullable Flow incomingFlow(Link link) {
        int number = incoming.flowNumber();
        if (number < Flow.FIRST_WINDOW) {
            return link.flow(number);
        }
        return (incoming.isAnswer() ? rail.windowsOut : rail.windowsIn).find(incoming.source(), number);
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

    private Peer peer(int number) {
        Peer peer = peers.get(number);
        if (peer == null) {
            peer = job.connect(client.rank(), rails, number);
            peers.put(number, peer);
        }
        return peer;
    }

    /** The sender's limit decides, and the header tells the receiver. */
    private boolean isEager(int source, int bytes) {
        return bytes <= job.constantsOf(source).eagerBytes();
    }

    private static long key(int source, int number) {
        return (long) source << Integer.SIZE | Integer.toUnsignedLong(number);
    }
}
