package io.ibemu.core.kapi.packet;

import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * A packet's headers as bytes, in network order.
 *
 * <pre>
 * LRH   | VL:4 version:4 | SL:4 -:2 next:2 | DLID:16 | -:5 length in words:11 | SLID:16 |
 * GRH   | version:4 class:8 flow:20 | payload length:16 | next:8 | hops:8 | SGID:128 | DGID:128 |    multicast, or if asked for
 * BTH   | opcode:8 | SE:1 M:1 pad:2 version:4 | P_Key:16 | F:1 B:1 -:6 destination QP:24 | A:1 -:7 PSN:24 |
 * DETH  | Q_Key:32 | -:8 source QP:24 |
 * RETH  | virtual address:64 | R_Key:32 | DMA length:32 |
 * AETH  | syndrome:8 | MSN:24 |
 * AtomicETH    | virtual address:64 | R_Key:32 | swap or add:64 | compare:64 |
 * AtomicAckETH | original value:64 |
 * CNP   | zeros:128 |
 * ImmDt | immediate data:32 |
 * TID   | KDETH:64 | RETH, AETH or nothing, then zeros:224 |    the KDETH is zeros too
 * </pre>
 *
 * Omni-Path's packets of over 8 KiB widen the length by one bit.
 */
public final class Headers {
    public static final int LRH_BYTES = 8;
    public static final int GRH_BYTES = 40;
    public static final int BTH_BYTES = 12;
    static final int DETH_BYTES = 8;
    static final int RETH_BYTES = 16;
    static final int AETH_BYTES = 4;
    static final int ATOMIC_ETH_BYTES = 28;
    static final int ATOMIC_ACK_ETH_BYTES = 8;
    static final int IMMEDIATE_BYTES = 4;
    static final int CNP_BYTES = 16;
    static final int TID_BYTES = 36;
    private static final int KDETH_BYTES = 8;
    public static final int VCRC_BYTES = 2;

    /** The ICRC and the VCRC, which follow the padded payload. */
    public static final int CRC_BYTES = 4 + VCRC_BYTES;

    /** The most that {@link #write} writes. */
    public static final int MAX_BYTES = LRH_BYTES + GRH_BYTES + BTH_BYTES + TID_BYTES;

    private static final int NEXT_IS_BTH = 2;
    private static final int NEXT_IS_GRH = 3;

    /** The M bit of a QP that has no alternate path armed. */
    private static final int MIGRATED = 1 << 22;

    private static final int CONGESTION_SHIFT = 30;
    private static final int GRH_VERSION = 6;
    private static final int GRH_NEXT_IS_BTH = 0x1b;
    private static final long LINK_LOCAL_PREFIX = 0xfe80L << 48;
    private static final long IPOIB_MGID_PREFIX = 0xff12_401bL << 32;
    private static final int LOW_24_BITS = 0xff_ffff;
    private static final ByteOrder NETWORK = ByteOrder.BIG_ENDIAN;

    private Headers() {}

    public static int bytes(Packet packet) {
        return LRH_BYTES + (packet.hasGrh() ? GRH_BYTES : 0) + BTH_BYTES + packet.opcode.extensionBytes;
    }

    /** Writes the headers, and returns the offset of the payload. Only a GRH needs the GUIDs of the two ports. */
    public static int write(
            Packet packet, int vl, long sourceGuid, long destinationGuid, MutableDirectBuffer out, int offset) {
        Opcode opcode = packet.opcode;
        int toIcrcBytes = packet.wireBytes() - VCRC_BYTES;
        int next = packet.hasGrh() ? NEXT_IS_GRH : NEXT_IS_BTH;
        int at = put(out, offset, vl << 28 | packet.sl << 20 | next << 16 | packet.dlid);
        at = put(out, at, (toIcrcBytes / Integer.BYTES) << 16 | packet.slid);
        if (packet.hasGrh()) {
            at = writeGrh(packet, LINK_LOCAL_PREFIX, sourceGuid, destinationGuid, out, at);
        }
        int padBytes = -packet.payloadBytes & 3;
        at = put(
                out,
                at,
                opcode.code << 24 | MIGRATED | (packet.solicited ? 1 << 23 : 0) | padBytes << 20 | packet.pkey);
        at = put(out, at, (packet.marks & Packet.MARKS_IN_BTH) << CONGESTION_SHIFT | packet.destinationQp);
        at = put(out, at, (packet.ackRequest ? 1 << 31 : 0) | packet.psn);
        int endOfExtensions = at + opcode.extensionBytes;
        if (opcode.isTid) {
            out.setMemory(at, TID_BYTES, (byte) 0);
            at += KDETH_BYTES;
        }
        if (opcode == Opcode.CNP) {
            out.setMemory(at, CNP_BYTES, (byte) 0);
        }
        if (opcode.hasDeth) {
            at = put(out, put(out, at, packet.qkey), packet.sourceQp);
        }
        if (opcode.hasReth) {
            at = put(out, put(out, putLong(out, at, packet.remoteAddress), packet.rkey), packet.dmaBytes);
        }
        if (opcode.hasAeth) {
            at = put(out, at, packet.syndrome << 24 | (packet.msn & LOW_24_BITS));
        }
        if (opcode.kind == Opcode.Kind.ATOMIC) {
            at = put(out, putLong(out, at, packet.remoteAddress), packet.rkey);
            putLong(out, putLong(out, at, packet.atomicValue), packet.atomicCompare);
        } else if (opcode == Opcode.ATOMIC_ACKNOWLEDGE) {
            putLong(out, at, packet.atomicValue);
        }
        if (opcode.hasImmediate) {
            put(out, endOfExtensions - IMMEDIATE_BYTES, packet.immediate);
        }
        return endOfExtensions;
    }

    /** Writes the GRH alone, and returns the offset after it. */
    public static int writeGrh(
            Packet packet, long gidPrefix, long sourceGuid, long destinationGuid, MutableDirectBuffer out, int offset) {
        int toIcrcBytes = packet.wireBytes() - VCRC_BYTES;
        int at = put(out, offset, GRH_VERSION << 28);
        at = put(out, at, (toIcrcBytes - LRH_BYTES - GRH_BYTES) << 16 | GRH_NEXT_IS_BTH << 8);
        at = putLong(out, putLong(out, at, gidPrefix), sourceGuid);
        // The only groups are IPoIB's broadcast groups, whose GID follows from the P_Key.
        return packet.isMulticast()
                ? putLong(out, putLong(out, at, IPOIB_MGID_PREFIX | (packet.pkey | 0x8000L) << 16), 0xffff_ffffL)
                : putLong(out, putLong(out, at, gidPrefix), destinationGuid);
    }

    /** Fills a packet's header fields and payload length from bytes, and returns the offset of the payload. */
    public static int read(DirectBuffer in, int offset, Packet packet) {
        int routing = in.getInt(offset, NETWORK);
        int lengthAndSlid = in.getInt(offset + 4, NETWORK);
        packet.sl = (byte) (routing >>> 20 & 0xf);
        packet.dlid = routing & 0xffff;
        packet.slid = lengthAndSlid & 0xffff;
        packet.global = (routing >>> 16 & 3) == NEXT_IS_GRH && !packet.isMulticast();
        int at = offset + LRH_BYTES + (packet.hasGrh() ? GRH_BYTES : 0);
        int flags = in.getInt(at, NETWORK);
        Opcode opcode = Opcode.ofCode(flags >>> 24);
        packet.opcode = opcode;
        packet.solicited = (flags & 1 << 23) != 0;
        packet.pkey = flags & 0xffff;
        packet.destinationQp = in.getInt(at + 4, NETWORK) & LOW_24_BITS;
        packet.marks = (byte) (in.getInt(at + 4, NETWORK) >>> CONGESTION_SHIFT);
        packet.ackRequest = in.getInt(at + 8, NETWORK) < 0;
        packet.psn = in.getInt(at + 8, NETWORK) & LOW_24_BITS;
        int endOfExtensions = at + BTH_BYTES + opcode.extensionBytes;
        at += BTH_BYTES + (opcode.isTid ? KDETH_BYTES : 0);
        if (opcode.hasDeth) {
            packet.qkey = in.getInt(at, NETWORK);
            packet.sourceQp = in.getInt(at + 4, NETWORK) & LOW_24_BITS;
        } else if (opcode.hasReth) {
            packet.remoteAddress = in.getLong(at, NETWORK);
            packet.rkey = in.getInt(at + 8, NETWORK);
            packet.dmaBytes = in.getInt(at + 12, NETWORK);
        } else if (opcode.hasAeth) {
            packet.syndrome = in.getInt(at, NETWORK) >>> 24;
            packet.msn = in.getInt(at, NETWORK) & LOW_24_BITS;
        }
        if (opcode.kind == Opcode.Kind.ATOMIC) {
            packet.remoteAddress = in.getLong(at, NETWORK);
            packet.rkey = in.getInt(at + 8, NETWORK);
            packet.atomicValue = in.getLong(at + 12, NETWORK);
            packet.atomicCompare = in.getLong(at + 20, NETWORK);
        } else if (opcode == Opcode.ATOMIC_ACKNOWLEDGE) {
            packet.atomicValue = in.getLong(at + AETH_BYTES, NETWORK);
        }
        at = endOfExtensions;
        if (opcode.hasImmediate) {
            packet.immediate = in.getInt(at - IMMEDIATE_BYTES, NETWORK);
        }
        packet.payloadBytes =
                (lengthAndSlid >>> 16) * Integer.BYTES + VCRC_BYTES - CRC_BYTES - (at - offset) - (flags >>> 20 & 3);
        return at;
    }

    private static int put(MutableDirectBuffer out, int at, int word) {
        out.putInt(at, word, NETWORK);
        return at + Integer.BYTES;
    }

    private static int putLong(MutableDirectBuffer out, int at, long words) {
        out.putLong(at, words, NETWORK);
        return at + Long.BYTES;
    }
}
