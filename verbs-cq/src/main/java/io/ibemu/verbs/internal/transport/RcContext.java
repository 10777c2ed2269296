package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.kapi.provider.PacketSource;

/** A reliable connection: a requester and a responder that share a peer. */
final class RcContext extends ConnectedContext {
    private final RcRequester requester;
    private final RcResponder responder;

    /** How often its work has been dropped. */
    int halts;

    RcContext(PortTransport transport, int number, QpQueues queues) {
        super(transport, number, queues);
        boolean hasTidRdma = transport.provider.hasTidRdma();
        requester = hasTidRdma ? new TidRequester(this) : new RcRequester(this);
        responder = hasTidRdma ? new TidResponder(this) : new RcResponder(this);
    }

    @Override
    PacketSource sender() {
        return requester;
    }

    @Override
    void resume() {
        transport.provider.schedule(requester);
        transport.provider.schedule(responder);
    }

    @Override
    void startSending(int psn) {
        requester.start(psn);
    }

    @Override
    void startReceiving(int psn) {
        responder.start(psn);
    }

    @Override
    int sendPsn() {
        return requester.newPsn();
    }

    @Override
    int receivePsn() {
        return responder.expectedPsn();
    }

    @Override
    void halt() {
        halts++;
        requester.halt();
        responder.halt();
        incoming.forget();
    }

    @Override
    boolean accepts(Packet packet) {
        return isFromPeer(packet)
                && switch (packet.opcode.kind) {
                    case SEND, WRITE, READ_REQUEST, ATOMIC -> !packet.opcode.isUc && isReceiving();
                    case READ_RESPONSE, ACKNOWLEDGE, ATOMIC_ACKNOWLEDGE -> isSending();
                    case DATAGRAM, NOTIFICATION, MANUFACTURER -> false;
                };
    }

    @Override
    void receive(Packet packet) {
        if (packet.opcode.isResponse) {
            requester.receive(packet);
        } else {
            notePeer();
            responder.receive(packet);
        }
    }

    /** Takes a run whole, or returns false and does nothing if any of its packets needs a closer look. */
    boolean takes(Packet leader, WriteRun run) {
        notePeer();
        return responder.takes(leader, run);
    }

    @Override
    int readAheadReceive() {
        return readAheadAddress() + responder.expectedPsn() + incoming.readAhead();
    }
}
