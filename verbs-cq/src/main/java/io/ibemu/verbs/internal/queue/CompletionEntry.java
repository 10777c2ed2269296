package io.ibemu.verbs.internal.queue;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.ring.Entry;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.Status;

/**
 * A completion queue entry: four words, each read and written whole. Its slots are those that polling it frees.
 *
 * <pre>
 *  0 | id:64                                                   |
 *  8 | bytes:32 | QP number:24 | operation:4 | status:4        |
 * 16 | immediate:32 | SL:4 | -:1 | flags:3 | source QP:24      |
 * 24 | slots:32 | SLID:32                                      |
 * </pre>
 */
public final class CompletionEntry extends Entry {
    static final int BYTES = 32;

    private static final int ID = 0;
    private static final int RESULT = 8;
    private static final int SOURCE = 16;
    private static final int SLOTS_AND_SLID = 24;

    private static final int QP_MASK = 0xff_ffff;
    private static final int HAS_IMMEDIATE = 1 << 24;
    private static final int HAS_GRH = 1 << 25;
    private static final int SOLICITED = 1 << 26;
    private static final int SL_SHIFT = 28;
    private static final int NIBBLE = 0xf;

    private static final Status[] STATUSES = Status.values();
    private static final Operation[] OPERATIONS = Operation.values();

    /** The driver and the device each move a view of their own, which must not share a cache line with the next. */
    @SuppressWarnings("unused")
    private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;

    /** Writes it with no source. */
    public void write(long id, int bytes, int qpNumber, Operation operation, Status status, int slots) {
        buffer.putLong(offset + ID, id);
        buffer.putLong(offset + RESULT, Words.of(bytes, qpNumber << 8 | operation.ordinal() << 4 | status.ordinal()));
        buffer.putLong(offset + SOURCE, 0);
        buffer.putLong(offset + SLOTS_AND_SLID, Words.of(slots, 0));
    }

    /** Adds where a receive came from, and its immediate data. */
    public void writeSource(int sourceQp, Packet last) {
        boolean hasImmediate = last.opcode.hasImmediate;
        int flags =
                (hasImmediate ? HAS_IMMEDIATE : 0) | (last.hasGrh() ? HAS_GRH : 0) | (last.solicited ? SOLICITED : 0);
        buffer.putLong(
                offset + SOURCE, Words.of(hasImmediate ? last.immediate : 0, last.sl << SL_SHIFT | flags | sourceQp));
        buffer.putLong(offset + SLOTS_AND_SLID, buffer.getLong(offset + SLOTS_AND_SLID) | last.slid);
    }

    /** Returns its slots. */
    int read(Completion into) {
        long result = buffer.getLong(offset + RESULT);
        long source = buffer.getLong(offset + SOURCE);
        long slotsAndSlid = buffer.getLong(offset + SLOTS_AND_SLID);
        into.id = buffer.getLong(offset + ID);
        into.bytes = Words.high(result);
        into.qpNumber = (int) result >>> 8;
        into.operation = OPERATIONS[(int) result >> 4 & NIBBLE];
        into.status = STATUSES[(int) result & NIBBLE];
        into.immediate = Words.high(source);
        into.hasImmediate = (source & HAS_IMMEDIATE) != 0;
        into.hasGrh = (source & HAS_GRH) != 0;
        into.solicited = (source & SOLICITED) != 0;
        into.sl = (int) source >>> SL_SHIFT;
        into.sourceQp = (int) source & QP_MASK;
        into.slid = (int) slotsAndSlid;
        return Words.high(slotsAndSlid);
    }

    void copyFrom(CompletionEntry other) {
        buffer.putBytes(offset, other.buffer, other.offset, BYTES);
    }
}
