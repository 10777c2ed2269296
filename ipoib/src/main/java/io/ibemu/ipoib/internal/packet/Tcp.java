package io.ibemu.ipoib.internal.packet;

/**
 * The TCP header, with timestamps in every segment.
 *
 * <pre>
 *  0 | source port:16 | destination port:16 | sequence:32 | acknowledgement:32 |
 * 12 | words:4 flags:12 | window:16 | checksum:16 | urgent:16 |
 * 20 | NOP NOP 8 10 | timestamp:32 | echo:32 |
 * 32 | 2 4 MSS:16 | NOP 3 3 window shift:8 | NOP NOP 4 2 |     in a SYN
 * 32 | NOP NOP 5 10 | start:32 | end:32 |                       in a selective ACK
 * </pre>
 */
public final class Tcp {
    public static final int FIN = 0x01;
    public static final int SYN = 0x02;
    public static final int RESET = 0x04;
    public static final int PUSH = 0x08;
    public static final int ACK = 0x10;
    public static final int HEADER_BYTES = 32;

    /** The header of a SYN, or of a selective ACK. */
    public static final int LONG_HEADER_BYTES = 44;

    /** All the headers of a segment with data, from IPoIB's on. */
    public static final int DATA_OFFSET = Ipv4.PAYLOAD + HEADER_BYTES;
    /** What the timestamps take of a segment's MSS. */
    public static final int TIMESTAMP_OPTION_BYTES = 12;

    /** Windows count units of at least 128 bytes, as with Linux's default buffers. */
    private static final int MIN_WINDOW_SHIFT = 7;

    private static final int SEQUENCE = Ipv4.PAYLOAD + 4;
    private static final int ACKNOWLEDGEMENT = Ipv4.PAYLOAD + 8;
    private static final int FLAGS = Ipv4.PAYLOAD + 12;
    private static final int WINDOW = Ipv4.PAYLOAD + 14;
    private static final int CHECKSUM = Ipv4.PAYLOAD + 16;
    private static final int OPTIONS = Ipv4.PAYLOAD + 20;
    private static final int TIMESTAMP = Ipv4.PAYLOAD + 24;
    private static final int ECHO = Ipv4.PAYLOAD + 28;
    private static final int MSS_OPTION = Ipv4.PAYLOAD + 32;
    private static final int SHIFT_OPTION = Ipv4.PAYLOAD + 36;
    private static final int SACK_PERMITTED_OPTION = Ipv4.PAYLOAD + 40;
    private static final int SACK_OPTION = Ipv4.PAYLOAD + 32;
    private static final int SACK_START = Ipv4.PAYLOAD + 36;
    private static final int SACK_END = Ipv4.PAYLOAD + 40;

    private Tcp() {}

    /** Starts a header in a packet that has its IPv4 header. {@link #seal} ends it. */
    public static void write(NetBuffer packet, int headerBytes, int flags, int sequence, int acknowledgement) {
        packet.putInt(SEQUENCE, sequence);
        packet.putInt(ACKNOWLEDGEMENT, acknowledgement);
        packet.putShort(FLAGS, (headerBytes / Integer.BYTES) << 12 | flags);
    }

    /** Offers a window, at the scale of its sender's SYN. */
    public static void window(NetBuffer packet, int bytes, int shift) {
        packet.putShort(WINDOW, Math.min(0xffff, has(packet, SYN) ? bytes : bytes >> shift));
    }

    public static void timestamps(NetBuffer packet, int now, int echo) {
        packet.putInt(OPTIONS, 0x0101_080a);
        packet.putInt(TIMESTAMP, now);
        packet.putInt(ECHO, echo);
    }

    /** Offers segments of this much data. The option itself leaves out the timestamps. */
    public static void synOptions(NetBuffer packet, int segmentBytes, int windowShift) {
        packet.putInt(MSS_OPTION, 0x0204_0000 | (segmentBytes + TIMESTAMP_OPTION_BYTES));
        packet.putInt(SHIFT_OPTION, 0x0103_0300 | windowShift);
        packet.putInt(SACK_PERMITTED_OPTION, 0x0101_0402);
    }

    /** Reports one stretch that has come beyond a gap. */
    public static void sack(NetBuffer packet, int start, int end) {
        packet.putInt(SACK_OPTION, 0x0101_050a);
        packet.putInt(SACK_START, start);
        packet.putInt(SACK_END, end);
    }

    public static void seal(NetBuffer packet, int sourcePort, int destinationPort) {
        Ipv4.ports(packet, sourcePort, destinationPort);
        packet.putInt(CHECKSUM, 0);
        packet.putShort(CHECKSUM, Ipv4.payloadChecksum(packet));
    }

    /** Makes the copied headers of a large send those of one of its segments. Only the last keeps a FIN or a push. */
    public static void segment(NetBuffer packet, int index, int segmentBytes, boolean last) {
        Ipv4.segment(packet, index);
        packet.putInt(SEQUENCE, sequence(packet) + index * segmentBytes);
        if (!last) {
            packet.putShort(FLAGS, packet.getShort(FLAGS) & ~(FIN | PUSH));
        }
        seal(packet, Ipv4.sourcePort(packet), Ipv4.destinationPort(packet));
    }

    /** Whether two segments come from the same socket. */
    public static boolean isSameFlow(NetBuffer one, NetBuffer other) {
        return one.getInt(Ipv4.PAYLOAD) == other.getInt(Ipv4.PAYLOAD) && Ipv4.source(one) == Ipv4.source(other);
    }

    /**
     * Whether a segment's data follows another's, and their headers agree but for a FIN or a push. Linux compares the
     * timestamps too, but its count milliseconds.
     */
    public static boolean continues(NetBuffer first, NetBuffer next) {
        return sequence(next) == sequence(first) + dataBytes(first)
                && acknowledgement(next) == acknowledgement(first)
                && next.getShort(WINDOW) == first.getShort(WINDOW)
                && (next.getShort(FLAGS) & ~(FIN | PUSH)) == first.getShort(FLAGS);
    }

    /** Gives a segment the FIN or the push of one that was joined to it. */
    public static void takeFlags(NetBuffer first, NetBuffer next) {
        first.putShort(FLAGS, next.getShort(FLAGS));
    }

    /** How many segments of the wire it stands for. */
    public static int segments(NetBuffer packet) {
        return packet.segmentBytes == 0 ? 1 : (dataBytes(packet) - 1) / packet.segmentBytes + 1;
    }

    public static boolean has(NetBuffer packet, int flag) {
        return (packet.getShort(FLAGS) & flag) != 0;
    }

    public static int sequence(NetBuffer packet) {
        return packet.getInt(SEQUENCE);
    }

    public static int acknowledgement(NetBuffer packet) {
        return packet.getInt(ACKNOWLEDGEMENT);
    }

    /** The window, given the scale that its sender's SYN offered. */
    public static int windowBytes(NetBuffer packet, int shift) {
        return packet.getShort(WINDOW) << (has(packet, SYN) ? 0 : shift);
    }

    /** The scale that a SYN offers for all later windows. */
    public static int offeredWindowShift(NetBuffer packet) {
        return packet.getInt(SHIFT_OPTION) & 0xff;
    }

    public static int timestamp(NetBuffer packet) {
        return packet.getInt(TIMESTAMP);
    }

    public static int echo(NetBuffer packet) {
        return packet.getInt(ECHO);
    }

    /** The data per segment that a SYN offers. */
    public static int offeredSegmentBytes(NetBuffer packet) {
        return packet.getShort(MSS_OPTION + Short.BYTES) - TIMESTAMP_OPTION_BYTES;
    }

    public static int dataBytes(NetBuffer packet) {
        return Ipv4.payloadBytes(packet) - headerBytes(packet);
    }

    /** Where a segment's data begins. */
    public static int dataOffset(NetBuffer packet) {
        return Ipv4.PAYLOAD + headerBytes(packet);
    }

    /** The sequence numbers that a segment takes: one for each byte of data, and one for a SYN or a FIN. */
    public static int length(NetBuffer packet) {
        return dataBytes(packet) + (has(packet, SYN | FIN) ? 1 : 0);
    }

    public static boolean hasSack(NetBuffer packet) {
        return headerBytes(packet) == LONG_HEADER_BYTES && !has(packet, SYN);
    }

    public static int sackStart(NetBuffer packet) {
        return packet.getInt(SACK_START);
    }

    public static int sackEnd(NetBuffer packet) {
        return packet.getInt(SACK_END);
    }

    /** The least scale at which a window fits 16 bits. */
    public static int shiftFor(int windowBytes) {
        return Math.max(MIN_WINDOW_SHIFT, Short.SIZE - Integer.numberOfLeadingZeros(windowBytes));
    }

    private static int headerBytes(NetBuffer packet) {
        return (packet.getShort(FLAGS) >>> 12) * Integer.BYTES;
    }
}
