package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.queue.WorkEntry;
import io.ibemu.verbs.kapi.provider.PacketSource;
import org.jspecify.annotations.Nullable;

/** The sending side of UD or UC. Nothing answers, so a request completes when its last packet has left. */
abstract class UnreliableSender extends PacketSource {
    private final QpContext qp;
    private long nextSend;
    private int nextOffset;
    private int psn;
    /** The messages of the oldest request that have left. */
    private int departures;

    /** The error of the request at {@code nextSend}, which waits for those before it to complete. */
    private @Nullable Status fault;

    UnreliableSender(QpContext qp) {
        this.qp = qp;
    }

    /** The packet at an offset in a request; null if its memory may not be read. */
    abstract @Nullable Packet cut(WorkEntry send, int offset, int psn);

    abstract int maxMessageBytes(WorkEntry send);

    /** The offset of the packet after one that was just cut, or 0 if that ends its request. */
    int offsetAfter(WorkEntry send, int offset, Packet packet) {
        return packet.opcode.last ? 0 : offset + packet.payloadBytes;
    }

    /** Into how many messages on the wire a request is cut. */
    int messagesOf(WorkEntry send) {
        return 1;
    }

    final void start(int firstPsn) {
        psn = firstPsn;
        nextSend = qp.oldestSend;
        nextOffset = 0;
        departures = 0;
        fault = null;
    }

    final int psn() {
        return psn & Psn.MASK;
    }

    final WorkEntry nextRequest() {
        return qp.sendAt(nextSend);
    }

    /** The oldest message has left. */
    final void sent() {
        if (!qp.isSending() || (qp.oldestSend == nextSend && nextOffset == 0)) {
            return;
        }
        if (++departures >= messagesOf(qp.sendAt(qp.oldestSend)) && qp.oldestSend < nextSend) {
            departures = 0;
            qp.completeSend(Status.SUCCESS);
            reportFault();
        }
    }

    @Override
    public final boolean hasPacket() {
        return qp.isSending() && fault == null && !qp.isResting() && nextSend < qp.sends.tail();
    }

    @Override
    public final int qpNumber() {
        return qp.number;
    }

    @Override
    public final @Nullable Packet nextPacket() {
        if (!hasPacket()) {
            return null;
        }
        WorkEntry send = nextRequest();
        boolean tooLong = send.bytes() > maxMessageBytes(send);
        Packet packet = tooLong ? null : cut(send, nextOffset, psn());
        if (packet == null) {
            fault = tooLong ? Status.LOCAL_LENGTH_ERROR : Status.LOCAL_PROTECTION_ERROR;
            reportFault();
            return null;
        }
        psn++;
        packet.sourceQp = qp.number;
        inline = packet.opcode.first && packet.opcode.last && send.isInline();
        nextOffset = offsetAfter(send, nextOffset, packet);
        nextSend += nextOffset == 0 ? 1 : 0;
        qp.launched(packet);
        return packet;
    }

    private void reportFault() {
        if (fault != null && qp.isSending() && qp.oldestSend == nextSend) {
            qp.completeSend(fault);
        }
    }
}
