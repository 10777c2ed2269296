package io.ibemu.verbs.internal.transport;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.verbs.internal.memory.Region;
import io.ibemu.verbs.internal.memory.ScatterList;
import org.jspecify.annotations.Nullable;

/** Places the packets of a send or an RDMA write, which come in order, and completes its receive. */
final class IncomingMessage {
    /** What became of a request's packet. RC answers each failure, and UC passes over most. */
    enum Outcome {
        PLACED,
        NO_RECEIVE,
        /** Malformed, or not allowed on this QP. */
        INVALID,
        /** The key, bounds or access of the target are wrong. */
        BAD_TARGET,
        /** The target's process has ended, and its QP is about to. */
        ORPHANED,
        TOO_LONG_FOR_RECEIVE,
        /** The receive names bad memory. */
        BAD_RECEIVE
    }

    private final ConnectedContext qp;

    /** Null between messages. */
    private Opcode.@Nullable Kind kind;

    private int receivedBytes;
    private long writeAddress;
    private @Nullable Region writeTarget;
    private int writeBytes;

    IncomingMessage(ConnectedContext qp) {
        this.qp = qp;
    }

    boolean isInProgress() {
        return kind != null;
    }

    /** Gives up the message in progress. */
    void forget() {
        kind = null;
    }

    int readAhead() {
        return writeTarget == null ? 0 : writeTarget.key + (int) writeTarget.placedBytes();
    }

    Outcome place(Packet packet) {
        Opcode opcode = packet.opcode;
        boolean isSend = opcode.kind == Opcode.Kind.SEND;
        boolean wellFormed = (opcode.first ? kind == null : kind == opcode.kind)
                && (opcode.last ? packet.payloadBytes <= qp.mtuBytes : packet.payloadBytes == qp.mtuBytes);
        if (!wellFormed || (!isSend && (qp.remoteAccess & Region.REMOTE_WRITE) == 0)) {
            return Outcome.INVALID;
        }
        if ((isSend ? opcode.first : opcode.hasImmediate) && qp.takeReceive() == null) {
            return Outcome.NO_RECEIVE;
        }
        receivedBytes = opcode.first ? 0 : receivedBytes;
        Outcome outcome = isSend ? placeSend(packet) : placeWrite(packet);
        if (outcome == Outcome.PLACED) {
            receivedBytes += packet.payloadBytes;
            kind = opcode.last ? null : opcode.kind;
            if (opcode.last && (isSend || opcode.hasImmediate)) {
                qp.completeReceive(packet, qp.remoteQp, receivedBytes);
            }
        }
        return outcome;
    }

    /** Places all of a run, or nothing if that would not succeed. */
    boolean place(Packet leader, WriteRun run) {
        boolean middle = !leader.opcode.first;
        if ((qp.remoteAccess & Region.REMOTE_WRITE) == 0
                || kind != (middle ? Opcode.Kind.WRITE : null)
                || !run.suits(qp.mtuBytes, middle)) {
            return false;
        }
        if (middle) {
            if (writeTarget == null || !takesRuns(writeTarget) || run.bytes() > writeBytes - receivedBytes) {
                return false;
            }
            run.copyTo(writeTarget, writeAddress + receivedBytes);
            receivedBytes += run.bytes();
            return true;
        }
        Region target = qp.transport.regions.find(leader.rkey, qp.domain, run.firstTarget(), 0, Region.REMOTE_WRITE);
        if (target == null || !takesRuns(target) || !run.fits(target)) {
            return false;
        }
        run.copyTo(target);
        return true;
    }

    private static boolean takesRuns(Region target) {
        return target.isRegistered() && !target.isForeign();
    }

    private Outcome placeSend(Packet packet) {
        ScatterList room = qp.currentReceive();
        if (packet.payloadBytes > room.bytes() - receivedBytes) {
            return Outcome.TOO_LONG_FOR_RECEIVE;
        }
        return room.scatter(qp.transport.regions, qp.domain, receivedBytes, packet)
                ? Outcome.PLACED
                : Outcome.BAD_RECEIVE;
    }

    /** The whole target is checked with the first packet, so that a bad write stores nothing. */
    private Outcome placeWrite(Packet packet) {
        if (packet.opcode.first) {
            writeAddress = packet.remoteAddress;
            writeBytes = packet.dmaBytes;
            writeTarget =
                    qp.transport.regions.find(packet.rkey, qp.domain, writeAddress, writeBytes, Region.REMOTE_WRITE);
        }
        int leftBytes = writeBytes - receivedBytes - packet.payloadBytes;
        if (leftBytes < 0 || (packet.opcode.last && leftBytes > 0)) {
            return Outcome.INVALID;
        }
        if (writeBytes > 0) {
            if (writeTarget == null || !writeTarget.isRegistered()) {
                return Outcome.BAD_TARGET;
            }
            writeTarget.copyFrom(packet, 0, writeAddress + receivedBytes, packet.payloadBytes);
            if (packet.opcode.last) {
                writeTarget.writeLanded();
            }
        }
        return Outcome.PLACED;
    }
}
