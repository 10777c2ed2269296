package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A view of the library's header, which opens a packet's payload. Only the fields in use are real bytes.
 *
 * <pre>
 *  0      1            2         4             8      12        16        20        24       28            32  36
 *  | kind | generation | job key | source rank | flow | message | operand | end PSN | offset | window flow | - |
 * </pre>
 */
final class Header {
    /** With the LRH and the BTH, and the control word of a send buffer, it fills one block. */
    static final int BYTES = 36;

    /** So much data fits in the header itself. */
    static final int TINY_BYTES = 8;

    static final int PSN_BITS = 24;

    /** What a packet is for. */
    enum Kind {
        /** A window's worth of a message that has more to come. Like the next, the receiver copies it. */
        PART,
        /** A whole message, or the end of one. The operand is its number among those to that peer. */
        EAGER,
        /** A message that waits for its receive, numbered likewise. */
        ANNOUNCE,
        /** The receiver has pointed its chip at so many bytes from an offset. */
        GRANT,
        /** Granted data, which the chip puts in place. */
        WINDOW,
        /** All of a window has arrived. Unlike an ACK, this is sent again if it is lost. */
        COMPLETION,
        /** The receiver takes no expected packets, and asks for all of so many bytes as eager ones. */
        CLEAR,
        /** The end of what it asked for. */
        CLEARED,
        /** All before this PSN has arrived. This and the kinds below have no PSN of their own. */
        ACK,
        /** Likewise, and what was sent after is lost. */
        NAK,
        /** Has all before this PSN arrived? */
        PROBE
    }

    private static final Kind[] KINDS = Kind.values();
    private static final int KIND = 0;
    private static final int GENERATION = 1;
    private static final int JOB_KEY = 2;
    private static final int SOURCE = 4;
    private static final int FLOW = 8;
    private static final int MESSAGE = 12;
    private static final int OPERAND = 16;
    private static final int END_PSN = 20;
    private static final int OFFSET = 24;
    private static final int WINDOW_FLOW = 28;
    private static final int REAL_BYTES = 32;

    final Packet packet;
    private final UnsafeBuffer bytes;

    /** Takes over a packet, whose real bytes are never more than a header's. */
    Header(Packet packet) {
        this.packet = packet;
        bytes = new UnsafeBuffer(packet.reserveData(REAL_BYTES));
    }

    /** How far a PSN is ahead of another, of which only the low 24 bits count. */
    static int distance(int psn, int from) {
        return ((psn - from) << (Integer.SIZE - PSN_BITS)) >> (Integer.SIZE - PSN_BITS);
    }

    /** Makes the packet a bare header from a rank, about one of its flows. */
    void start(Kind kind, int source, Flow flow, int psn) {
        Route route = flow.link.route;
        packet.opcode = Opcode.MANUFACTURER;
        packet.dlid = route.dlid();
        packet.sl = route.sl();
        packet.pkey = route.pkey();
        packet.destinationQp = flow.link.far.address();
        packet.psn = psn & ((1 << PSN_BITS) - 1);
        packet.ackRequest = false;
        packet.payloadBytes = BYTES;
        bytes.putByte(KIND, (byte) kind.ordinal());
        bytes.putByte(GENERATION, (byte) flow.generation());
        bytes.putInt(FLOW, flow.number);
        bytes.putShort(JOB_KEY, flow.link.far.jobKey());
        bytes.putInt(SOURCE, source);
    }

    /** Makes the packet the header of a flow's next. */
    void startNext(int source, Flow flow) {
        Burst burst = flow.unsent();
        start(burst.kind, source, flow, flow.nextPsn());
        bytes.putInt(MESSAGE, burst.messageId);
        bytes.putInt(OPERAND, burst.operand);
        bytes.putInt(END_PSN, burst.endPsn);
        bytes.putInt(OFFSET, burst.offset);
        bytes.putInt(WINDOW_FLOW, burst.windowFlow);
    }

    Kind kind() {
        return KINDS[bytes.getByte(KIND)];
    }

    int flowNumber() {
        return bytes.getInt(FLOW);
    }

    int generation() {
        return Byte.toUnsignedInt(bytes.getByte(GENERATION));
    }

    int windowFlow() {
        return bytes.getInt(WINDOW_FLOW);
    }

    /** Whether it comes from the receiver of its flow's packets. */
    boolean isAnswer() {
        return kind() == Kind.ACK || kind() == Kind.NAK;
    }

    short jobKey() {
        return bytes.getShort(JOB_KEY);
    }

    int source() {
        return bytes.getInt(SOURCE);
    }

    int messageId() {
        return bytes.getInt(MESSAGE);
    }

    int operand() {
        return bytes.getInt(OPERAND);
    }

    int offset() {
        return bytes.getInt(OFFSET);
    }

    boolean endsBurst() {
        return distance(bytes.getInt(END_PSN), packet.psn) == 1;
    }

    int dataBytes() {
        return packet.payloadBytes - BYTES;
    }
}
