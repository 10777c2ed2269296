package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.device.DatagramOffloads;
import io.ibemu.verbs.kapi.provider.PacketSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An unreliable datagram QP: one packet per request, or several for a large send, to any peer. */
public final class UdContext extends QpContext {
    private final Sender sender = new Sender();
    private @Nullable DatagramOffloads offloads;

    UdContext(PortTransport transport, int number, QpQueues queues) {
        super(transport, number, queues);
    }

    public void offload(DatagramOffloads chosen) {
        offloads = chosen;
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
    int sendPsn() {
        return sender.psn();
    }

    @Override
    void unreliableSent() {
        sender.sent();
    }

    @Override
    boolean accepts(Packet packet) {
        return packet.opcode.kind == Opcode.Kind.DATAGRAM && isReceiving();
    }

    @Override
    void receive(Packet packet) {
        if (packet.qkey != qkey) {
            transport.drop(packet, DropCause.WRONG_KEY);
        } else if (offloads != null
                && transport.find(offloads.steer(packet, number)) instanceof UdContext other
                && other.isReceiving()) {
            other.place(packet);
        } else {
            place(packet);
        }
    }

    private void place(Packet packet) {
        ScatterList room = takeReceive();
        int bytes = Headers.GRH_BYTES + packet.payloadBytes;
        if (room == null) {
            transport.drop(packet, DropCause.RECV_RING);
        } else if (bytes > room.bytes()) {
            failReceive(Status.LOCAL_LENGTH_ERROR);
        } else if ((packet.hasGrh() && !transport.grhs.store(packet, this, room))
                || !room.scatter(transport.regions, domain, Headers.GRH_BYTES, packet)) {
            failReceive(Status.LOCAL_PROTECTION_ERROR);
        } else {
            completeReceive(packet, packet.sourceQp, bytes);
        }
    }

    private final class Sender extends UnreliableSender {
        Sender() {
            super(UdContext.this);
        }

        @Override
        public int sl() {
            return nextRequest().sl();
        }

        @Override
        int maxMessageBytes(WorkEntry send) {
            int segmentBytes = segmentBytes(send);
            return segmentBytes > 0 && headerBytes() + segmentBytes <= transport.mtuBytes
                    ? Integer.MAX_VALUE
                    : transport.mtuBytes;
        }

        /** An offset in a large send counts only what follows its headers. */
        @Override
        int offsetAfter(WorkEntry send, int offset, Packet packet) {
            return offset + packet.payloadBytes == send.bytes() ? 0 : offset + segmentBytes(send);
        }

        @Override
        int messagesOf(WorkEntry send) {
            int segmentBytes = segmentBytes(send);
            return segmentBytes == 0 ? 1 : (send.bytes() - headerBytes() - 1) / segmentBytes + 1;
        }

        @Override
        @Nullable
        Packet cut(WorkEntry send, int offset, int psn) {
            Packet packet = transport.packets.take();
            packet.payloadBytes = send.bytes();
            if (!(segmentBytes(send) == 0 ? load(send, 0, packet) : loadSegment(send, offset, packet))) {
                transport.packets.recycle(packet);
                return null;
            }
            packet.opcode = send.hasImmediate() ? Opcode.UD_SEND_IMMEDIATE : Opcode.UD_SEND;
            packet.dlid = send.dlid();
            packet.sl = send.sl();
            packet.global = global || send.isGlobal();
            packet.pkey = pkey;
            packet.destinationQp = send.remoteQp();
            packet.qkey = send.remoteKey() < 0 ? qkey : send.remoteKey();
            packet.solicited = send.isSolicited();
            packet.immediate = send.immediate();
            packet.psn = psn;
            return packet;
        }

        /** Loads a segment with what comes before it, and then the headers over that. */
        private boolean loadSegment(WorkEntry send, int offset, Packet packet) {
            int segmentBytes = segmentBytes(send);
            int bytes = Math.min(headerBytes() + segmentBytes, send.bytes() - offset);
            packet.payloadBytes = bytes;
            if (!load(send, offset, packet)) {
                return false;
            }
            int dataBytes = packet.dataBytes;
            packet.payloadBytes = headerBytes();
            if (!load(send, 0, packet)) {
                return false;
            }
            packet.payloadBytes = bytes;
            packet.reserveData(dataBytes);
            Objects.requireNonNull(offloads)
                    .finishSegment(packet, offset / segmentBytes, segmentBytes, offset + bytes == send.bytes());
            return true;
        }

        /** 0 unless it is a large send. */
        private int segmentBytes(WorkEntry send) {
            return offloads == null || send.hasImmediate() ? 0 : send.immediate();
        }

        private int headerBytes() {
            return Objects.requireNonNull(offloads).headerBytes();
        }
    }
}
