package io.ibemu.verbs.internal.queue;

import io.ibemu.core.kapi.ring.Entry;
import io.ibemu.core.kapi.ring.Ring;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.ReceiveRequest;
import io.ibemu.verbs.Segment;
import io.ibemu.verbs.SendRequest;
import io.ibemu.verbs.WorkRequest;
import io.ibemu.verbs.internal.memory.ScatterList;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A work queue entry: eight words, each read and written whole. A longer list of segments, or inline data, lies in the
 * queue's {@link Annex}.
 *
 * <pre>
 *  0 | id:64                                                     |
 *  8 | message bytes:32 | -:8 | UD SL:8 | flags:8 | operation:8  |
 * 16 | first address:64  | bytes:32 | L_Key:32                   |
 * 32 | second address:64 | bytes:32 | L_Key:32                   |
 * 32 | compare or add:64 | swap:64                               |  atomics
 * 32 | place in the annex:64 | bytes there:64                    |  annexed
 * 48 | remote address:64 | immediate:32 | R_Key:32               |  RC and UC
 * 48 | DLID:32 | remote QP:32 | immediate:32 | Q_Key:32          |  UD
 * </pre>
 */
public final class WorkEntry extends Entry {
    static final int BYTES = 64;

    /** How many segments fit the entry itself. */
    static final int OWN_SEGMENTS = 2;

    static final int SEGMENT_BYTES = 16;

    private static final int ID = 0;
    private static final int CONTROL = 8;
    private static final int FIRST = 16;
    private static final int SECOND = 32;
    private static final int BYTES_AND_KEY = 8;
    private static final int COMPARE_OR_ADD = 32;
    private static final int SWAP = 40;
    private static final int ANNEX_POSITION = 32;
    private static final int ANNEX_BYTES = 40;
    private static final int DESTINATION = 48;
    private static final int IMMEDIATE_AND_KEY = 56;

    private static final int OPERATION_MASK = 0xff;
    private static final int SIGNALLED = 1 << 8;
    private static final int SOLICITED = 1 << 9;
    private static final int INLINE = 1 << 10;
    private static final int HAS_IMMEDIATE = 1 << 11;
    private static final int FENCE = 1 << 12;
    private static final int HAS_SECOND = 1 << 13;
    private static final int ANNEXED = 1 << 14;
    private static final int GLOBAL = 1 << 15;
    private static final int SL_SHIFT = 16;

    private static final Operation[] OPERATIONS = Operation.values();
    private static final int PLAIN_WRITE = Operation.RDMA_WRITE.ordinal();

    /** A copy of the word that most questions are about. */
    private long control;

    /** The driver and the device each move a view of their own, which must not share a cache line with the next. */
    @SuppressWarnings("unused")
    private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;

    public static boolean isAtomic(Operation operation) {
        return operation == Operation.COMPARE_AND_SWAP || operation == Operation.FETCH_AND_ADD;
    }

    /** Whether an operation brings data back, and so has a response of its own. */
    public static boolean fetches(Operation operation) {
        return operation == Operation.RDMA_READ || isAtomic(operation);
    }

    public long id() {
        return buffer.getLong(offset + ID);
    }

    public int bytes() {
        return Words.high(control);
    }

    public Operation operation() {
        return OPERATIONS[(int) control & OPERATION_MASK];
    }

    /** Whether it is an RDMA write of one segment, with no flag that its packets or its responder would heed. */
    public boolean isPlainWrite() {
        return ((int) control & ~SIGNALLED) == PLAIN_WRITE;
    }

    public boolean isSignalled() {
        return (control & SIGNALLED) != 0;
    }

    public boolean isSolicited() {
        return (control & SOLICITED) != 0;
    }

    public boolean isInline() {
        return (control & INLINE) != 0;
    }

    public boolean hasImmediate() {
        return (control & HAS_IMMEDIATE) != 0;
    }

    public boolean isFenced() {
        return (control & FENCE) != 0;
    }

    public boolean isGlobal() {
        return (control & GLOBAL) != 0;
    }

    public byte sl() {
        return (byte) (control >> SL_SHIFT);
    }

    public long firstAddress() {
        return buffer.getLong(offset + FIRST);
    }

    public int firstKey() {
        return (int) buffer.getLong(offset + FIRST + BYTES_AND_KEY);
    }

    public long compareOrAdd() {
        return buffer.getLong(offset + COMPARE_OR_ADD);
    }

    public long swap() {
        return buffer.getLong(offset + SWAP);
    }

    public long remoteAddress() {
        return buffer.getLong(offset + DESTINATION);
    }

    public int dlid() {
        return Words.high(remoteAddress());
    }

    public int remoteQp() {
        return (int) remoteAddress();
    }

    public int immediate() {
        return Words.high(buffer.getLong(offset + IMMEDIATE_AND_KEY));
    }

    /** The R_Key or the Q_Key. */
    public int remoteKey() {
        return (int) buffer.getLong(offset + IMMEDIATE_AND_KEY);
    }

    /** Points it at a published entry. */
    WorkEntry read(Ring ring, long position) {
        ring.read(position, this);
        control = buffer.getLong(offset + CONTROL);
        return this;
    }

    void write(ReceiveRequest request, int bytes) {
        write(request, bytes, 0);
    }

    void write(SendRequest request, int bytes, boolean datagram) {
        write(
                request,
                bytes,
                request.operation.ordinal()
                        | (request.signalled ? SIGNALLED : 0)
                        | (request.solicited ? SOLICITED : 0)
                        | (request.inline ? INLINE : 0)
                        | (request.hasImmediate ? HAS_IMMEDIATE : 0)
                        | (request.fence ? FENCE : 0)
                        | (datagram ? request.sl << SL_SHIFT | (request.global ? GLOBAL : 0) : 0));
        if (isAtomic(request.operation)) {
            buffer.putLong(offset + COMPARE_OR_ADD, request.compareOrAdd);
            buffer.putLong(offset + SWAP, request.swap);
        }
        buffer.putLong(
                offset + DESTINATION, datagram ? Words.of(request.dlid, request.remoteQp) : request.remoteAddress);
        buffer.putLong(offset + IMMEDIATE_AND_KEY, Words.of(request.immediate, datagram ? request.qkey : request.rkey));
    }

    void setAnnex(long position, int bytes) {
        buffer.putLong(offset + CONTROL, buffer.getLong(offset + CONTROL) | ANNEXED);
        buffer.putLong(offset + ANNEX_POSITION, position);
        buffer.putLong(offset + ANNEX_BYTES, bytes);
    }

    boolean isAnnexed() {
        return (control & ANNEXED) != 0;
    }

    long annexPosition() {
        return buffer.getLong(offset + ANNEX_POSITION);
    }

    int annexBytes() {
        return (int) buffer.getLong(offset + ANNEX_BYTES);
    }

    void readOwnSegments(ScatterList into) {
        readSegment(buffer, offset + FIRST, into);
        if ((control & HAS_SECOND) != 0) {
            readSegment(buffer, offset + SECOND, into);
        }
    }

    static void readSegment(UnsafeBuffer from, int at, ScatterList into) {
        long bytesAndKey = from.getLong(at + BYTES_AND_KEY);
        into.add(from.getLong(at), Words.high(bytesAndKey), (int) bytesAndKey);
    }

    static void writeSegment(UnsafeBuffer to, int at, Segment segment) {
        to.putLong(at, segment.address);
        to.putLong(at + BYTES_AND_KEY, Words.of(segment.bytes, segment.lkey));
    }

    private void write(WorkRequest request, int bytes, int flags) {
        boolean hasSecond = request.second.bytes != 0;
        buffer.putLong(offset + ID, request.id);
        buffer.putLong(offset + CONTROL, Words.of(bytes, flags | (hasSecond ? HAS_SECOND : 0)));
        writeSegment(buffer, offset + FIRST, request.first);
        if (hasSecond) {
            writeSegment(buffer, offset + SECOND, request.second);
        }
    }
}
