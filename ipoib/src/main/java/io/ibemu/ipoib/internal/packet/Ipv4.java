package io.ibemu.ipoib.internal.packet;

/**
 * The IPv4 header, without options.
 *
 * <pre>
 *  0 | version:4 words:4 | service:8 | total length:16 |
 *  4 | id:16 | -:1 don't fragment:1 more:1 offset/8:13 |
 *  8 | time to live:8 | protocol:8 | checksum:16 |
 * 12 | source:32 | destination:32 |
 * </pre>
 */
public final class Ipv4 {
    public static final int HEADER_BYTES = 20;
    public static final int MAX_BYTES = 0xffff;
    public static final int BROADCAST = 0xffff_ffff;
    public static final int ICMP = 1;
    public static final int TCP = 6;
    public static final int UDP = 17;

    /** Where a packet's transport header begins. */
    public static final int PAYLOAD = NetBuffer.LINK_HEADER_BYTES + HEADER_BYTES;

    private static final int START = NetBuffer.LINK_HEADER_BYTES;
    private static final int LENGTH = START + 2;
    private static final int ID = START + 4;
    private static final int FRAGMENT = START + 6;
    private static final int TIME_TO_LIVE = START + 8;
    private static final int PROTOCOL = START + 9;
    private static final int CHECKSUM = START + 10;
    private static final int SOURCE = START + 12;
    private static final int DESTINATION = START + 16;
    private static final int VERSION_AND_WORDS = 0x4500;
    private static final int DONT_FRAGMENT = 0x4000;
    private static final int MORE_FRAGMENTS = 0x2000;
    private static final int OFFSET_MASK = 0x1fff;
    private static final int HOPS = 64;

    private Ipv4() {}

    /** Writes the IPoIB and IPv4 headers of a whole packet. */
    public static void write(NetBuffer packet, int protocol, int source, int destination, int id) {
        packet.etherType(NetBuffer.TYPE_IPV4);
        packet.putShort(START, VERSION_AND_WORDS);
        packet.putShort(ID, id);
        packet.putShort(TIME_TO_LIVE, HOPS << Byte.SIZE | protocol);
        packet.putInt(SOURCE, source);
        packet.putInt(DESTINATION, destination);
        seal(packet, protocol == TCP ? DONT_FRAGMENT : 0);
    }

    /** Makes a copied header that of a fragment, or of the whole if the offset is 0 and no more follow. */
    public static void fragment(NetBuffer packet, int offsetBytes, boolean more) {
        seal(packet, (more ? MORE_FRAGMENTS : 0) | offsetBytes / Long.BYTES);
    }

    /** Makes a copied header that of a segment of a large send. */
    static void segment(NetBuffer packet, int index) {
        packet.putShort(ID, id(packet) + index);
        seal(packet, DONT_FRAGMENT);
    }

    public static boolean isFragment(NetBuffer packet) {
        return (packet.getShort(FRAGMENT) & (MORE_FRAGMENTS | OFFSET_MASK)) != 0;
    }

    public static boolean isValid(NetBuffer packet) {
        return packet.bytes() >= PAYLOAD
                && packet.getShort(LENGTH) == packet.bytes() - START
                && packet.checksum(START, PAYLOAD, 0) == 0;
    }

    /** Whether the checksum of a whole packet's ICMP, UDP or TCP part is right. */
    public static boolean isPayloadValid(NetBuffer packet) {
        return payloadChecksum(packet) == 0;
    }

    public static int payloadBytes(NetBuffer packet) {
        return packet.bytes() - PAYLOAD;
    }

    public static int id(NetBuffer packet) {
        return packet.getShort(ID);
    }

    public static int fragmentOffsetBytes(NetBuffer packet) {
        return (packet.getShort(FRAGMENT) & OFFSET_MASK) * Long.BYTES;
    }

    public static boolean hasMoreFragments(NetBuffer packet) {
        return (packet.getShort(FRAGMENT) & MORE_FRAGMENTS) != 0;
    }

    public static int protocol(NetBuffer packet) {
        return packet.getByte(PROTOCOL);
    }

    public static int source(NetBuffer packet) {
        return packet.getInt(SOURCE);
    }

    public static int destination(NetBuffer packet) {
        return packet.getInt(DESTINATION);
    }

    /** UDP and TCP have their ports in the same place. */
    public static int sourcePort(NetBuffer packet) {
        return packet.getShort(PAYLOAD);
    }

    public static int destinationPort(NetBuffer packet) {
        return packet.getShort(PAYLOAD + Short.BYTES);
    }

    public static String format(int address) {
        return (address >>> 24) + "." + (address >>> 16 & 0xff) + "." + (address >>> 8 & 0xff) + "." + (address & 0xff);
    }

    static void ports(NetBuffer packet, int source, int destination) {
        packet.putInt(PAYLOAD, source << Short.SIZE | destination);
    }

    /** All but ICMP also sum a pseudo-header. */
    static int payloadChecksum(NetBuffer packet) {
        long pseudoHeader = protocol(packet) == ICMP
                ? 0
                : Integer.toUnsignedLong(source(packet))
                        + Integer.toUnsignedLong(destination(packet))
                        + protocol(packet)
                        + payloadBytes(packet);
        return packet.checksum(PAYLOAD, packet.bytes(), pseudoHeader);
    }

    private static void seal(NetBuffer packet, int fragmentField) {
        packet.putShort(LENGTH, packet.bytes() - START);
        packet.putShort(FRAGMENT, fragmentField);
        packet.putShort(CHECKSUM, 0);
        packet.putShort(CHECKSUM, packet.checksum(START, PAYLOAD, 0));
    }
}
