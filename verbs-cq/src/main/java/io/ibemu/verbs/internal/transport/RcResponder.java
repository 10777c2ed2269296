package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.Status;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.memory.ScatterList;
import io.ibemu.verbs.kapi.provider.PacketSource;
import org.jspecify.annotations.Nullable;

/** The receiving side of a connection: takes requests once and in order, and answers with ACKs, NAKs and read data. */
final class RcResponder extends PacketSource {
    private static final int NO_ANSWER = -1;

    private final RcContext qp;
    private int expectedPsn;
    private int messages;

    /** After a NAK, packets that were already on their way are dropped in silence. */
    private boolean nakSent;

    /** The message in progress, if any, and how much of it has come. */
    private Opcode.@Nullable Kind message;

    private int receivedBytes;
    private long writeAddress;
    private @Nullable Region writeTarget;
    private int writeBytes;

    /** Exists once a read has come. From then on ACKs queue behind read data, since one that overtook would mean loss. */
    private @Nullable ReadBacklog reads;

    private int queuedSyndrome = NO_ANSWER;
    private int queuedPsn;

    RcResponder(RcContext qp) {
        this.qp = qp;
    }

    void start(int psn) {
        expectedPsn = psn;
        messages = 0;
        nakSent = false;
    }

    void halt() {
        message = null;
        reads = null;
        queuedSyndrome = NO_ANSWER;
    }

    void receive(Packet packet) {
        int ahead = Psn.distance(packet.psn, expectedPsn);
        if (ahead == 0) {
            execute(packet);
        } else if (ahead > 0) {
            if (!nakSent) {
                nakSent = true;
                answer(Syndrome.SEQUENCE_NAK, expectedPsn);
            }
        } else if (packet.opcode == Opcode.READ_REQUEST) {
            queueRead(packet);
        } else if (packet.ackRequest) {
            answer(Syndrome.ACK, expectedPsn - 1);
        }
    }

    @Override
    public int readAhead() {
        return expectedPsn + (writeTarget == null ? 0 : writeTarget.key + (int) writeTarget.placedBytes());
    }

    private void execute(Packet packet) {
        Opcode opcode = packet.opcode;
        boolean wellFormed = (opcode.first ? message == null : message == opcode.kind)
                && (opcode.last ? packet.payloadBytes <= qp.mtuBytes : packet.payloadBytes == qp.mtuBytes);
        if (!wellFormed) {
            fail(Syndrome.INVALID_REQUEST_NAK, packet.psn);
        } else if (opcode == Opcode.READ_REQUEST) {
            expectedPsn = (expectedPsn + Psn.count(packet.dmaBytes, qp.mtuBytes)) & Psn.MASK;
            messages++;
            nakSent = false;
            queueRead(packet);
        } else if (needsReceive(opcode) && qp.takeReceive() == null) {
            nakSent = true;
            answer(Syndrome.RNR_NAK | qp.retries.minRnrTimer(), expectedPsn);
        } else {
            receivedBytes = opcode.first ? 0 : receivedBytes;
            if (opcode.kind == Opcode.Kind.SEND ? storeSend(packet) : storeWrite(packet)) {
                accept(packet);
            }
        }
    }

    private static boolean needsReceive(Opcode opcode) {
        return opcode.kind == Opcode.Kind.SEND ? opcode.first : opcode.hasImmediate;
    }

    private boolean storeSend(Packet packet) {
        ScatterList room = qp.currentReceive();
        boolean fits = packet.payloadBytes <= room.bytes() - receivedBytes;
        if (fits && room.scatter(qp.transport.regions, qp.domain, receivedBytes, packet)) {
            return true;
        }
        sendAtOnce(fits ? Syndrome.OPERATION_NAK : Syndrome.INVALID_REQUEST_NAK, packet.psn);
        qp.completeReceive(fits ? Status.LOCAL_PROTECTION_ERROR : Status.LOCAL_LENGTH_ERROR, packet, qp.remoteQp, 0);
        return false;
    }

    /** The whole target is checked with the first packet, so that a bad write stores nothing. */
    private boolean storeWrite(Packet packet) {
        if (packet.opcode.first) {
            writeAddress = packet.remoteAddress;
            writeBytes = packet.dmaBytes;
            writeTarget =
                    qp.transport.regions.find(packet.rkey, qp.domain, writeAddress, writeBytes, Region.REMOTE_WRITE);
        }
        int leftBytes = writeBytes - receivedBytes - packet.payloadBytes;
        if (leftBytes < 0 || (packet.opcode.last && leftBytes > 0)) {
            fail(Syndrome.INVALID_REQUEST_NAK, packet.psn);
            return false;
        }
        if (writeBytes > 0) {
            if (writeTarget == null || !writeTarget.isRegistered()) {
                fail(Syndrome.ACCESS_NAK, packet.psn);
                return false;
            }
            writeTarget.copyFrom(packet, 0, writeAddress + receivedBytes, packet.payloadBytes);
            if (packet.opcode.last) {
                writeTarget.writeLanded();
            }
        }
        return true;
    }

    private void accept(Packet packet) {
        Opcode opcode = packet.opcode;
        receivedBytes += packet.payloadBytes;
        expectedPsn = (expectedPsn + 1) & Psn.MASK;
        nakSent = false;
        message = opcode.last ? null : opcode.kind;
        if (opcode.last) {
            messages++;
            if (opcode.kind == Opcode.Kind.SEND || opcode.hasImmediate) {
                qp.completeReceive(Status.SUCCESS, packet, qp.remoteQp, receivedBytes);
            }
        }
        if (packet.ackRequest && qp.isReceiving()) {
            answer(Syndrome.ACK, packet.psn);
        }
    }

    private void queueRead(Packet request) {
        if (reads == null) {
            reads = new ReadBacklog();
        }
        reads.add(request, qp.mtuBytes);
        qp.transport.provider.schedule(this);
    }

    private void answer(int syndrome, int psn) {
        if (reads == null) {
            sendAtOnce(syndrome, psn);
        } else {
            queuedSyndrome = syndrome;
            queuedPsn = psn;
            qp.transport.provider.schedule(this);
        }
    }

    private void fail(int syndrome, int psn) {
        sendAtOnce(syndrome, psn);
        qp.toError();
    }

    private void sendAtOnce(int syndrome, int psn) {
        qp.transport.provider.acknowledge(response(Opcode.ACKNOWLEDGE, syndrome, psn), qp.number);
    }

    private Packet response(Opcode opcode, int syndrome, int psn) {
        Packet packet = qp.newPacket(opcode, psn);
        packet.syndrome = syndrome;
        packet.msn = messages & Psn.MASK;
        return packet;
    }

    @Override
    public boolean hasPacket() {
        return reads != null && (reads.isEmpty() ? queuedSyndrome != NO_ANSWER : !qp.isResting());
    }

    @Override
    public int sl() {
        return qp.sl;
    }

    @Override
    public int qpNumber() {
        return qp.number;
    }

    @Override
    public @Nullable Packet nextPacket() {
        if (reads != null && !reads.isEmpty()) {
            return qp.isResting() ? null : readResponse(reads);
        }
        int syndrome = queuedSyndrome;
        queuedSyndrome = NO_ANSWER;
        return syndrome == NO_ANSWER ? null : response(Opcode.ACKNOWLEDGE, syndrome, queuedPsn);
    }

    private @Nullable Packet readResponse(ReadBacklog backlog) {
        ReadBacklog.Read read = backlog.oldest();
        Region source =
                qp.transport.regions.find(read.rkey, qp.domain, read.address, read.leftBytes, Region.REMOTE_READ);
        if (source == null && read.leftBytes > 0) {
            // This NAK keeps its place behind the data of earlier reads.
            Packet nak = response(Opcode.ACKNOWLEDGE, Syndrome.ACCESS_NAK, read.psn);
            qp.toError();
            return nak;
        }
        Packet packet =
                response(Opcode.ofReadResponse(!read.started, read.leftBytes <= qp.mtuBytes), Syndrome.ACK, read.psn);
        packet.payloadBytes = Math.min(read.leftBytes, qp.mtuBytes);
        if (source != null) {
            source.copyTo(packet, 0, read.address, packet.payloadBytes);
        }
        backlog.served(packet.payloadBytes);
        qp.launched(packet);
        return packet;
    }
}
