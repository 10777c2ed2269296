package io.ibemu.verbs.internal.queue;

import io.ibemu.core.kapi.ring.Entry;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.Segment;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.internal.memory.ScatterList;

/**
 * A work queue entry, 64 bytes. A receive uses only the first 40.
 *
 * <pre>
 *  0 | id:64                                                  |
 *  8 | first address:64  | bytes:32 | L_Key:32                |
 * 24 | second address:64 | bytes:32 | L_Key:32                |
 * 40 | operation:8 | flags:8 | UD SL:8 | -:8 | immediate:32   |
 * 48 | remote address:64 | R_Key:32                           |  RDMA
 * 48 | DLID:32 | remote QP:32 | Q_Key:32                      |  UD
 * </pre>
 */
public final class WorkEntry extends Entry {
    public static final int BYTES = 64;

    private static final int ID = 0;
    private static final int FIRST = 8;
    private static final int SECOND = 24;
    private static final int SEGMENT_BYTES = 8;
    private static final int SEGMENT_KEY = 12;
    private static final int OPERATION = 40;
    private static final int FLAGS = 41;
    private static final int SL = 42;
    private static final int IMMEDIATE = 44;
    private static final int REMOTE_ADDRESS = 48;
    private static final int DLID = 48;
    private static final int REMOTE_QP = 52;
    private static final int REMOTE_KEY = 56;

    private static final int SIGNALLED = 1;
    private static final int SOLICITED = 2;
    private static final int INLINE = 4;
    private static final int HAS_IMMEDIATE = 8;

    private static final Operation[] OPERATIONS = Operation.values();

    public void write(ReceiveRequest request) {
        buffer.putLong(offset + ID, request.id);
        write(FIRST, request.first);
        write(SECOND, request.second);
    }

    public void write(SendRequest request, boolean datagram) {
        buffer.putLong(offset + ID, request.id);
        write(FIRST, request.first);
        write(SECOND, request.second);
        buffer.putByte(offset + OPERATION, (byte) request.operation.ordinal());
        int flags = (request.signalled ? SIGNALLED : 0)
                | (request.solicited ? SOLICITED : 0)
                | (request.inline ? INLINE : 0)
                | (request.hasImmediate ? HAS_IMMEDIATE : 0);
        buffer.putByte(offset + FLAGS, (byte) flags);
        buffer.putInt(offset + IMMEDIATE, request.immediate);
        if (datagram) {
            buffer.putByte(offset + SL, (byte) request.sl);
            buffer.putInt(offset + DLID, request.dlid);
            buffer.putInt(offset + REMOTE_QP, request.remoteQp);
            buffer.putInt(offset + REMOTE_KEY, request.qkey);
        } else {
            buffer.putLong(offset + REMOTE_ADDRESS, request.remoteAddress);
            buffer.putInt(offset + REMOTE_KEY, request.rkey);
        }
    }

    public long id() {
        return buffer.getLong(offset + ID);
    }

    public int bytes() {
        return buffer.getInt(offset + FIRST + SEGMENT_BYTES) + buffer.getInt(offset + SECOND + SEGMENT_BYTES);
    }

    public void readSegments(ScatterList into) {
        into.firstAddress = buffer.getLong(offset + FIRST);
        into.firstBytes = buffer.getInt(offset + FIRST + SEGMENT_BYTES);
        into.firstKey = buffer.getInt(offset + FIRST + SEGMENT_KEY);
        into.secondAddress = buffer.getLong(offset + SECOND);
        into.secondBytes = buffer.getInt(offset + SECOND + SEGMENT_BYTES);
        into.secondKey = buffer.getInt(offset + SECOND + SEGMENT_KEY);
    }

    public Operation operation() {
        return OPERATIONS[buffer.getByte(offset + OPERATION)];
    }

    public boolean isSignalled() {
        return hasFlag(SIGNALLED);
    }

    public boolean isSolicited() {
        return hasFlag(SOLICITED);
    }

    public boolean isInline() {
        return hasFlag(INLINE);
    }

    public boolean hasImmediate() {
        return hasFlag(HAS_IMMEDIATE);
    }

    public int immediate() {
        return buffer.getInt(offset + IMMEDIATE);
    }

    public long remoteAddress() {
        return buffer.getLong(offset + REMOTE_ADDRESS);
    }

    /** The R_Key or the Q_Key. */
    public int remoteKey() {
        return buffer.getInt(offset + REMOTE_KEY);
    }

    public byte sl() {
        return buffer.getByte(offset + SL);
    }

    public int dlid() {
        return buffer.getInt(offset + DLID);
    }

    public int remoteQp() {
        return buffer.getInt(offset + REMOTE_QP);
    }

    private boolean hasFlag(int flag) {
        return (buffer.getByte(offset + FLAGS) & flag) != 0;
    }

    private void write(int at, Segment segment) {
        buffer.putLong(offset + at, segment.address);
        buffer.putInt(offset + at + SEGMENT_BYTES, segment.bytes);
        buffer.putInt(offset + at + SEGMENT_KEY, segment.lkey);
    }
}
