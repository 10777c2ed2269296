package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.verbs.AsyncEvent;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.QueuePair;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.queue.WorkEntry;
import org.jspecify.annotations.Nullable;

/** A QP with one peer, to which it sends messages of any length. */
public abstract sealed class ConnectedContext extends QpContext permits RcContext, UcContext {
    final IncomingMessage incoming = new IncomingMessage(this);
    private int dlid;
    byte sl;
    int remoteQp;
    int mtuBytes;
    QueuePair.Retries retries = QueuePair.Retries.DEFAULT;
    private boolean established;

    /** Whether switches may reorder the data that it sends by RDMA. */
    boolean spreads;

    ConnectedContext(PortTransport transport, int number, QpQueues queues) {
        super(transport, number, queues);
    }

    public final void toReadyToReceive(PathRecord path, int peerQp, int receivePsn, QueuePair.Retries policy) {
        toReadyToReceive();
        dlid = path.dlid();
        sl = (byte) path.sl();
        mtuBytes = path.mtuBytes();
        remoteQp = peerQp;
        retries = policy;
        established = false;
        spreads = transport.spreading.isAllowed(dlid, sl);
        startReceiving(receivePsn & Psn.MASK);
    }

    public final void set(QueuePair.Retries policy) {
        retries = policy;
    }

    abstract void startReceiving(int psn);

    abstract int receivePsn();

    final QueuePair.@Nullable Peer peer() {
        boolean known = dlid != 0 && state() != QueuePair.State.RESET && state() != QueuePair.State.INIT;
        return known ? new QueuePair.Peer(dlid, sl, mtuBytes, remoteQp) : null;
    }

    /** A port sends from the first of its LIDs, whichever it is addressed by. */
    final boolean isFromPeer(Packet packet) {
        return packet.slid == (dlid & transport.baseLidMask);
    }

    final boolean isLoopback() {
        return transport.provider.isOwnLid(dlid & transport.baseLidMask);
    }

    /** A request of the peer's has come. */
    final void notePeer() {
        if (!established) {
            established = true;
            if (!isSending()) {
                raise(AsyncEvent.Type.COMMUNICATION_ESTABLISHED);
            }
        }
    }

    final int readAheadAddress() {
        return number + remoteQp + transport.mtuBytes;
    }

    /** An empty packet addressed to the peer. */
    final Packet newPacket(Opcode opcode, long psn) {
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

    /** The packet at an offset in a send or a write; null if its memory may not be read. */
    final @Nullable Packet cut(WorkEntry send, int offset, long psn) {
        int leftBytes = send.bytes() - offset;
        boolean write = send.operation() == Operation.RDMA_WRITE;
        boolean last = leftBytes <= mtuBytes;
        Packet packet = newPacket(
                Opcode.ofRequest(this instanceof UcContext, write, offset == 0, last, send.hasImmediate()), psn);
        packet.payloadBytes = Math.min(leftBytes, mtuBytes);
        if (!load(send, offset, packet)) {
            transport.packets.recycle(packet);
            return null;
        }
        if (offset == 0) {
            aim(packet, send, 0);
        }
        if (last) {
            packet.solicited = send.isSolicited();
            packet.immediate = send.immediate();
        }
        return packet;
    }

    /** The request of an atomic, or of a read from an offset on; null if its memory may not be written. */
    final @Nullable Packet fetch(WorkEntry send, int offset, long psn) {
        if (!segmentsOf(send).isValid(transport.regions, domain, Region.LOCAL_WRITE)) {
            return null;
        }
        Packet packet = newPacket(Opcode.READ_REQUEST, psn);
        aim(packet, send, offset);
        if (send.operation() == Operation.COMPARE_AND_SWAP) {
            packet.opcode = Opcode.COMPARE_SWAP;
            packet.atomicValue = send.swap();
            packet.atomicCompare = send.compareOrAdd();
        } else if (send.operation() == Operation.FETCH_AND_ADD) {
            packet.opcode = Opcode.FETCH_ADD;
            packet.atomicValue = send.compareOrAdd();
            packet.atomicCompare = 0;
        }
        return packet;
    }

    /** Names the peer's memory, from an offset in a request to its end. */
    static void aim(Packet packet, WorkEntry send, int offset) {
        packet.remoteAddress = send.remoteAddress() + offset;
        packet.rkey = send.remoteKey();
        packet.dmaBytes = send.bytes() - offset;
    }
}
