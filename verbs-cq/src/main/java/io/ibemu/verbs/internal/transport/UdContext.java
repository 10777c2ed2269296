package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.provider.PacketSource;
import org.jspecify.annotations.Nullable;

/** An unreliable datagram QP: one packet per request, which completes when it has left. */
final class UdContext extends QpContext {
    private final Sender sender = new Sender();
    private long nextSend;
    private int psn;

    /** The error of the request at {@code nextSend}, which waits for those before it to complete. */
    private @Nullable Status fault;

    UdContext(PortTransport transport, int number, QpQueues queues) {
        super(transport, number, queues);
    }

    @Override
    PacketSource sender() {
        return sender;
    }

    @Override
    void resume() {
        transport.provider.schedule(sender);
    }

    @Override
    void startSending(int firstPsn) {
        psn = firstPsn;
        nextSend = oldestSend;
    }

    @Override
    void halt() {
        fault = null;
    }

    @Override
    boolean accepts(Packet packet) {
        return packet.opcode.kind == Opcode.Kind.DATAGRAM && isReceiving();
    }

    @Override
    void receive(Packet packet) {
        if (packet.qkey != qkey) {
            transport.drop(packet, DropCause.WRONG_KEY);
            return;
        }
        ScatterList room = takeReceive();
        if (room == null) {
            transport.drop(packet, DropCause.RECV_RING);
            return;
        }
        int bytes = Headers.GRH_BYTES + packet.payloadBytes;
        Status status = Status.LOCAL_LENGTH_ERROR;
        if (bytes <= room.bytes()) {
            status = room.scatter(transport.regions, domain, Headers.GRH_BYTES, packet)
                    ? Status.SUCCESS
                    : Status.LOCAL_PROTECTION_ERROR;
        }
        completeReceive(status, packet, packet.sourceQp, bytes);
    }

    void datagramSent() {
        if (isSending() && oldestSend < nextSend) {
            completeSend(Status.SUCCESS);
            reportFault();
        }
    }

    private void reportFault() {
        if (fault != null && oldestSend == nextSend) {
            completeSend(fault);
        }
    }

    private final class Sender extends PacketSource {
        @Override
        public boolean hasPacket() {
            return isSending() && fault == null && !isResting() && nextSend < sends.tail();
        }

        @Override
        public int sl() {
            return sendAt(nextSend).sl();
        }

        @Override
        public int qpNumber() {
            return number;
        }

        @Override
        public @Nullable Packet nextPacket() {
            if (!hasPacket()) {
                return null;
            }
            WorkEntry send = sendAt(nextSend);
            send.readSegments(transport.segments);
            Packet packet = transport.packets.take();
            packet.payloadBytes = send.bytes();
            boolean tooLong = packet.payloadBytes > transport.mtuBytes;
            if (tooLong || !transport.segments.gather(transport.regions, domain, 0, packet)) {
                transport.packets.recycle(packet);
                fault = tooLong ? Status.LOCAL_LENGTH_ERROR : Status.LOCAL_PROTECTION_ERROR;
                reportFault();
                return null;
            }
            packet.opcode = send.hasImmediate() ? Opcode.UD_SEND_IMMEDIATE : Opcode.UD_SEND;
            packet.dlid = send.dlid();
            packet.sl = send.sl();
            packet.global = global;
            packet.pkey = pkey;
            packet.destinationQp = send.remoteQp();
            packet.qkey = send.remoteKey();
            packet.sourceQp = number;
            packet.solicited = send.isSolicited();
            packet.immediate = send.immediate();
            packet.psn = psn++ & Psn.MASK;
            inline = send.isInline();
            nextSend++;
            launched(packet);
            return packet;
        }
    }
}
