package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.kapi.provider.PacketSource;

/** A reliable connection: a requester and a responder that share a peer. */
public final class RcContext extends QpContext {
    private final RcRequester requester = new RcRequester(this);
    private final RcResponder responder = new RcResponder(this);
    private int dlid;
    byte sl;
    int remoteQp;
    int mtuBytes;
    QueuePair.Retries retries = QueuePair.Retries.DEFAULT;

    RcContext(PortTransport transport, int number, QpQueues queues) {
        super(transport, number, queues);
    }

    public void toReadyToReceive(PathRecord path, int peerQp, int receivePsn, QueuePair.Retries policy) {
        toReadyToReceive();
        dlid = path.dlid();
        sl = (byte) path.sl();
        mtuBytes = path.mtuBytes();
        remoteQp = peerQp;
        retries = policy;
        responder.start(receivePsn & Psn.MASK);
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
    void halt() {
        requester.halt();
        responder.halt();
    }

    @Override
    boolean accepts(Packet packet) {
        return switch (packet.opcode.kind) {
            case SEND, WRITE, READ_REQUEST -> isReceiving();
            case READ_RESPONSE, ACKNOWLEDGE -> isSending();
            case DATAGRAM, MANUFACTURER -> false;
        };
    }

    @Override
    void receive(Packet packet) {
        if (packet.opcode == Opcode.ACKNOWLEDGE || packet.opcode.kind == Opcode.Kind.READ_RESPONSE) {
            requester.receive(packet);
        } else {
            responder.receive(packet);
        }
    }

    @Override
    int readAheadReceive() {
        return readAheadAddress() + responder.readAhead();
    }

    int readAheadAddress() {
        return number + remoteQp + transport.mtuBytes;
    }

    /** An empty packet addressed to the peer. */
    Packet newPacket(Opcode opcode, long psn) {
        Packet packet = transport.packets.take();
        packet.opcode = opcode;
        packet.dlid = dlid;
        packet.sl = sl;
        packet.global = global;
        packet.pkey = pkey;
        packet.destinationQp = remoteQp;
        packet.psn = (int) psn & Psn.MASK;
        return packet;
    }
}
