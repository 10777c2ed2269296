package io.ibemu.harness.internal.cluster.live.verbs;

import io.ibemu.harness.internal.cluster.live.link.SharedFile;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Operation;
import io.ibemu.verbs.Status;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** The writing side of a {@code struct completion_ring}. It keeps its own tail, and takes a head out of bounds for a full ring. */
final class SharedCq implements AutoCloseable {
    private static final int TAIL = 0;
    private static final int HEAD = SharedFile.LINE_BYTES;
    private static final int ARMED = 2 * SharedFile.LINE_BYTES;
    private static final int UNANNOUNCED = 3 * SharedFile.LINE_BYTES;
    private static final int ENTRIES = 4 * SharedFile.LINE_BYTES;
    private static final int ENTRY_BYTES = 64;

    private static final int ARMED_SOLICITED = 1;
    private static final int ARMED_NEXT = 2;

    // The fields of an entry, which starts with an ibv_wc.
    private static final int STATUS = 8;
    private static final int OPCODE = 12;
    private static final int BYTE_LEN = 20;
    private static final int IMMEDIATE = 24;
    private static final int QP_NUMBER = 28;
    private static final int SOURCE_QP = 32;
    private static final int FLAGS = 36;
    private static final int SLID = 42;
    private static final int SL = 44;
    private static final int SLOT_COUNTER = 48;
    private static final int SLOTS = 56;

    private static final int WITH_GRH = 1;
    private static final int WITH_IMMEDIATE = 2;
    private static final int RECEIVE = 1 << 7;

    /** One less than a power of two, as on hardware. */
    final int capacity;

    private final SharedFile file;
    private final UnsafeBuffer memory;
    private long tail;

    /** The positions after the latest entry that was solicited or has failed, and after the latest that needs no event. */
    private long solicitedEnd;

    private long announcedEnd;

    SharedCq(Path folder, int handle, int capacity) {
        this.capacity = capacity;
        file = new SharedFile(folder, handle, ENTRIES + (capacity + 1L) * ENTRY_BYTES);
        memory = file.memory;
    }

    static int capacityFor(int entries) {
        return BitUtil.findNextPositivePowerOfTwo(entries + 1) - 1;
    }

    int size() {
        long size = tail - memory.getLongVolatile(HEAD);
        return size < 0 || size > capacity ? capacity : (int) size;
    }

    /** Writes an entry, for which there is room. Polling it will take so many slots off a counter of the library's. */
    void add(Completion completion, long slotCounter, int slots) {
        int at = offsetOf(tail++);
        memory.putLong(at, completion.id);
        memory.putInt(at + STATUS, code(completion.status));
        memory.putInt(at + OPCODE, code(completion.operation));
        memory.putInt(at + BYTE_LEN, completion.bytes);
        memory.putInt(at + IMMEDIATE, completion.immediate, ByteOrder.BIG_ENDIAN);
        memory.putInt(at + QP_NUMBER, completion.qpNumber);
        memory.putInt(at + SOURCE_QP, completion.sourceQp);
        memory.putInt(at + FLAGS, (completion.hasGrh ? WITH_GRH : 0) | (completion.hasImmediate ? WITH_IMMEDIATE : 0));
        memory.putShort(at + SLID, (short) completion.slid);
        memory.putByte(at + SL, (byte) completion.sl);
        memory.putLong(at + SLOT_COUNTER, slotCounter);
        memory.putInt(at + SLOTS, slots);
        if (completion.solicited || completion.status != Status.SUCCESS) {
            solicitedEnd = tail;
        }
    }

    /** Follows a call or comes before new entries: those that have been polled need no event. */
    void skipPolled() {
        announcedEnd = Math.max(announcedEnd, tail - size());
    }

    /** Shows what has been added. */
    void publish() {
        memory.putLongRelease(TAIL, tail);
        memory.putLongVolatile(UNANNOUNCED, tail);
    }

    /**
     * Returns whether an event is due, and then disarms. As on Mellanox adapters, which UCX relies on, an unread entry counts
     * even if it came before the arming, unless it has had an event. The library arms and then looks for those, and this
     * side does the reverse, so one of the two sees the other.
     */
    boolean takeEvent() {
        long armed = memory.getLongVolatile(ARMED);
        long wanted = armed == ARMED_NEXT ? tail : armed == ARMED_SOLICITED ? solicitedEnd : 0;
        boolean isDue = wanted > announcedEnd;
        if (isDue) {
            announcedEnd = tail;
            memory.putLong(UNANNOUNCED, 0);
            memory.putLongVolatile(ARMED, 0);
        }
        return isDue;
    }

    /** While nobody polls: drops the entries of a QP, and returns how many were receives. The others close up towards the tail. */
    int purge(int qpNumber) {
        int receives = 0;
        long head = tail;
        for (long position = tail - 1, oldest = tail - size(); position >= oldest; position--) {
            int at = offsetOf(position);
            if (memory.getInt(at + QP_NUMBER) == qpNumber) {
                receives += (memory.getInt(at + OPCODE) & RECEIVE) != 0 ? 1 : 0;
            } else if (--head != position) {
                memory.putBytes(offsetOf(head), memory, at, ENTRY_BYTES);
            }
        }
        memory.putLongVolatile(HEAD, head);
        return receives;
    }

    /** While nobody polls: takes over the entries and the arming of another ring. */
    void takeOver(SharedCq old) {
        tail = old.tail - Math.min(old.size(), capacity);
        solicitedEnd = old.solicitedEnd;
        announcedEnd = old.announcedEnd;
        memory.putLong(HEAD, tail);
        for (long position = tail; position < old.tail; position++) {
            memory.putBytes(offsetOf(tail++), old.memory, old.offsetOf(position), ENTRY_BYTES);
        }
        memory.putLong(ARMED, old.memory.getLong(ARMED));
        publish();
    }

    @Override
    public void close() {
        file.close();
    }

    private int offsetOf(long position) {
        return ENTRIES + ((int) position & capacity) * ENTRY_BYTES;
    }

    /** Of {@code enum ibv_wc_status}. */
    private static int code(Status status) {
        return switch (status) {
            case SUCCESS -> 0;
            case LOCAL_LENGTH_ERROR -> 1;
            case LOCAL_PROTECTION_ERROR -> 4;
            case FLUSHED -> 5;
            case REMOTE_INVALID_REQUEST -> 9;
            case REMOTE_ACCESS_ERROR -> 10;
            case REMOTE_OPERATION_ERROR -> 11;
            case RETRY_EXCEEDED -> 12;
            case RNR_RETRY_EXCEEDED -> 13;
        };
    }

    /** Of {@code enum ibv_wc_opcode}. */
    private static int code(Operation operation) {
        return switch (operation) {
            case SEND -> 0;
            case RDMA_WRITE -> 1;
            case RDMA_READ -> 2;
            case COMPARE_AND_SWAP -> 3;
            case FETCH_AND_ADD -> 4;
            case RECEIVE -> RECEIVE;
            case RECEIVE_RDMA_WRITE -> RECEIVE + 1;
        };
    }
}
