package io.ibemu.core.kapi.packet;

import java.util.Arrays;

/** The BTH opcodes in use, and the extension headers that each brings. Those without a prefix are RC's. */
public enum Opcode {
    SEND_FIRST(0x00, Kind.SEND, Part.FIRST, false),
    SEND_MIDDLE(0x01, Kind.SEND, Part.MIDDLE, false),
    SEND_LAST(0x02, Kind.SEND, Part.LAST, false),
    SEND_LAST_IMMEDIATE(0x03, Kind.SEND, Part.LAST, true),
    SEND_ONLY(0x04, Kind.SEND, Part.ONLY, false),
    SEND_ONLY_IMMEDIATE(0x05, Kind.SEND, Part.ONLY, true),
    WRITE_FIRST(0x06, Kind.WRITE, Part.FIRST, false),
    WRITE_MIDDLE(0x07, Kind.WRITE, Part.MIDDLE, false),
    WRITE_LAST(0x08, Kind.WRITE, Part.LAST, false),
    WRITE_LAST_IMMEDIATE(0x09, Kind.WRITE, Part.LAST, true),
    WRITE_ONLY(0x0a, Kind.WRITE, Part.ONLY, false),
    WRITE_ONLY_IMMEDIATE(0x0b, Kind.WRITE, Part.ONLY, true),
    READ_REQUEST(0x0c, Kind.READ_REQUEST, Part.ONLY, false),
    READ_RESPONSE_FIRST(0x0d, Kind.READ_RESPONSE, Part.FIRST, false),
    READ_RESPONSE_MIDDLE(0x0e, Kind.READ_RESPONSE, Part.MIDDLE, false),
    READ_RESPONSE_LAST(0x0f, Kind.READ_RESPONSE, Part.LAST, false),
    READ_RESPONSE_ONLY(0x10, Kind.READ_RESPONSE, Part.ONLY, false),
    ACKNOWLEDGE(0x11, Kind.ACKNOWLEDGE, Part.ONLY, false),
    ATOMIC_ACKNOWLEDGE(0x12, Kind.ATOMIC_ACKNOWLEDGE, Part.ONLY, false),
    COMPARE_SWAP(0x13, Kind.ATOMIC, Part.ONLY, false),
    FETCH_ADD(0x14, Kind.ATOMIC, Part.ONLY, false),
    UC_SEND_FIRST(0x20, Kind.SEND, Part.FIRST, false),
    UC_SEND_MIDDLE(0x21, Kind.SEND, Part.MIDDLE, false),
    UC_SEND_LAST(0x22, Kind.SEND, Part.LAST, false),
    UC_SEND_LAST_IMMEDIATE(0x23, Kind.SEND, Part.LAST, true),
    UC_SEND_ONLY(0x24, Kind.SEND, Part.ONLY, false),
    UC_SEND_ONLY_IMMEDIATE(0x25, Kind.SEND, Part.ONLY, true),
    UC_WRITE_FIRST(0x26, Kind.WRITE, Part.FIRST, false),
    UC_WRITE_MIDDLE(0x27, Kind.WRITE, Part.MIDDLE, false),
    UC_WRITE_LAST(0x28, Kind.WRITE, Part.LAST, false),
    UC_WRITE_LAST_IMMEDIATE(0x29, Kind.WRITE, Part.LAST, true),
    UC_WRITE_ONLY(0x2a, Kind.WRITE, Part.ONLY, false),
    UC_WRITE_ONLY_IMMEDIATE(0x2b, Kind.WRITE, Part.ONLY, true),
    UD_SEND(0x64, Kind.DATAGRAM, Part.ONLY, false),
    UD_SEND_IMMEDIATE(0x65, Kind.DATAGRAM, Part.ONLY, true),
    /** A congestion notification packet, which carries a BECN to the QP whose packet met congestion. */
    CNP(0x80, Kind.NOTIFICATION, Part.ONLY, false),
    /** The first of the opcodes left to manufacturers. Omni-Path's PSM uses it, with its own header in the payload. */
    MANUFACTURER(0xc0, Kind.MANUFACTURER, Part.ONLY, false),
    /** Omni-Path's TID RDMA. A write is announced, and its data follows in the segments that the responder grants. */
    TID_WRITE_REQUEST(0xe0, Kind.WRITE, Part.ONLY, false),
    TID_WRITE_RESPONSE(0xe1, Kind.ACKNOWLEDGE, Part.ONLY, false),
    TID_WRITE_DATA(0xe2, Kind.WRITE, Part.MIDDLE, false),
    /** It ends a segment. */
    TID_WRITE_DATA_LAST(0xe3, Kind.WRITE, Part.LAST, false),
    /** For one segment. */
    TID_READ_REQUEST(0xe4, Kind.READ_REQUEST, Part.ONLY, false),
    TID_READ_RESPONSE(0xe5, Kind.READ_RESPONSE, Part.ONLY, false);

    /** What a packet is part of. */
    public enum Kind {
        SEND,
        WRITE,
        READ_REQUEST,
        READ_RESPONSE,
        ACKNOWLEDGE,
        ATOMIC,
        ATOMIC_ACKNOWLEDGE,
        DATAGRAM,
        NOTIFICATION,
        MANUFACTURER
    }

    private enum Part {
        FIRST,
        MIDDLE,
        LAST,
        ONLY
    }

    /** The top three bits of a code name its transport. */
    private static final int TRANSPORT_BITS = 0xe0;

    private static final int UC = 0x20;
    private static final int TID_RDMA = 0xe0;
    private static final Opcode[] BY_CODE = byCode();

    public final int code;
    public final Kind kind;
    public final boolean first;
    public final boolean last;
    public final boolean hasImmediate;
    public final boolean isUc;
    public final boolean isTid;
    /** Whether it carries data that the receiver's chip puts in place by itself. */
    public final boolean isExpected;

    /** Whether it answers a request: an ACK, a NAK, read data or an atomic's result. */
    public final boolean isResponse;

    /** Whether it ends an unreliable message, whose request is complete once it has left. */
    public final boolean completesOnLeaving;

    final boolean hasDeth;
    final boolean hasReth;
    final boolean hasAeth;
    final int extensionBytes;

    Opcode(int code, Kind kind, Part part, boolean hasImmediate) {
        this.code = code;
        this.kind = kind;
        this.hasImmediate = hasImmediate;
        first = part == Part.FIRST || part == Part.ONLY;
        last = part == Part.LAST || part == Part.ONLY;
        isUc = (code & TRANSPORT_BITS) == UC;
        isTid = (code & TRANSPORT_BITS) == TID_RDMA;
        isExpected = isTid && (kind == Kind.READ_RESPONSE || (kind == Kind.WRITE && !first));
        isResponse = kind == Kind.ACKNOWLEDGE || kind == Kind.READ_RESPONSE || kind == Kind.ATOMIC_ACKNOWLEDGE;
        completesOnLeaving = last && (isUc || kind == Kind.DATAGRAM);
        hasDeth = kind == Kind.DATAGRAM;
        hasReth = kind == Kind.READ_REQUEST || (kind == Kind.WRITE && first);
        hasAeth = isResponse && part != Part.MIDDLE;
        extensionBytes = isTid
                ? Headers.TID_BYTES
                : (hasDeth ? Headers.DETH_BYTES : 0)
                        + (hasReth ? Headers.RETH_BYTES : 0)
                        + (hasAeth ? Headers.AETH_BYTES : 0)
                        + (kind == Kind.ATOMIC ? Headers.ATOMIC_ETH_BYTES : 0)
                        + (kind == Kind.ATOMIC_ACKNOWLEDGE ? Headers.ATOMIC_ACK_ETH_BYTES : 0)
                        + (kind == Kind.NOTIFICATION ? Headers.CNP_BYTES : 0)
                        + (hasImmediate ? Headers.IMMEDIATE_BYTES : 0);
    }

    /** Whether headers follow the BTH. */
    public boolean hasExtensionHeaders() {
        return extensionBytes > 0;
    }

    public static Opcode ofCode(int code) {
        return BY_CODE[code];
    }

    /** The opcode of one packet of a send or an RDMA write. */
    public static Opcode ofRequest(boolean uc, boolean write, boolean first, boolean last, boolean immediate) {
        Opcode send = !last ? (first ? SEND_FIRST : SEND_MIDDLE) : first ? SEND_ONLY : SEND_LAST;
        return BY_CODE[send.code + (last && immediate ? 1 : 0) + (write ? WRITE_FIRST.code : 0) + (uc ? UC : 0)];
    }

    public static Opcode ofReadResponse(boolean first, boolean last) {
        return first
                ? (last ? READ_RESPONSE_ONLY : READ_RESPONSE_FIRST)
                : last ? READ_RESPONSE_LAST : READ_RESPONSE_MIDDLE;
    }

    private static Opcode[] byCode() {
        Opcode[] table = new Opcode[1 << Byte.SIZE];
        Arrays.fill(table, MANUFACTURER);
        for (Opcode opcode : values()) {
            table[opcode.code] = opcode;
        }
        return table;
    }
}
