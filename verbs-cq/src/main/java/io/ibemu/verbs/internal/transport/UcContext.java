package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.provider.PacketSource;
import org.jspecify.annotations.Nullable;

/** An unreliable connection. A message that cannot be placed whole is given up in silence, and the next one gets its receive. */
final class UcContext extends ConnectedContext {
    private final Sender sender = new Sender();
    private int expectedPsn;

    UcContext(PortTransport transport, int number, QpQueues queues) {
        super(transport, number, queues);
    }

    @Override
    PacketSource sender() {
        return sender;
    }

    @Override
    void startSending(int psn) {
        sender.start(psn);
    }

    @Override
    void startReceiving(int psn) {
        expectedPsn = psn;
        incoming.forget();
    }

    @Override
    int sendPsn() {
        return sender.psn();
    }

    @Override
    int receivePsn() {
        return expectedPsn;
    }

    @Override
    void unreliableSent() {
        sender.sent();
    }

    @Override
    boolean accepts(Packet packet) {
        return packet.opcode.isUc && isReceiving() && isFromPeer(packet);
    }

    /** The first packet of a message is welcome whatever its PSN. */
    @Override
    void receive(Packet packet) {
        notePeer();
        if (packet.opcode.first || packet.psn != expectedPsn) {
            incoming.forget();
        }
        expectedPsn = (packet.psn + 1) & Psn.MASK;
        IncomingMessage.Outcome outcome = incoming.place(packet);
        if (outcome != IncomingMessage.Outcome.PLACED) {
            incoming.forget();
        }
        switch (outcome) {
            case NO_RECEIVE -> transport.drop(packet, DropCause.RECV_RING);
            case BAD_TARGET -> transport.drop(packet, DropCause.WRONG_KEY);
            case BAD_RECEIVE -> failReceive(Status.LOCAL_PROTECTION_ERROR);
            case PLACED, INVALID, TOO_LONG_FOR_RECEIVE, ORPHANED -> {}
        }
    }

    private final class Sender extends UnreliableSender {
        Sender() {
            super(UcContext.this);
        }

        @Override
        public int sl() {
            return sl;
        }

        @Override
        int maxMessageBytes(WorkEntry send) {
            return Integer.MAX_VALUE;
        }

        @Override
        @Nullable
        Packet cut(WorkEntry send, int offset, int psn) {
            return UcContext.this.cut(send, offset, psn);
        }
    }
}
