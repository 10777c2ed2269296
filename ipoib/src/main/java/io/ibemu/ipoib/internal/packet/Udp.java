package io.ibemu.ipoib.internal.packet;

/**
 * The UDP header.
 *
 * <pre>
 * 0 | source port:16 | destination port:16 | length:16 | checksum:16 |
 * </pre>
 */
public final class Udp {
    public static final int HEADER_BYTES = 8;
    public static final int DATA = Ipv4.PAYLOAD + HEADER_BYTES;

    private static final int LENGTH = Ipv4.PAYLOAD + 4;
    private static final int CHECKSUM = Ipv4.PAYLOAD + 6;

    private Udp() {}

    /** Writes the header, once the IPv4 header and the data are in place. */
    public static void write(NetBuffer packet, int sourcePort, int destinationPort) {
        Ipv4.ports(packet, sourcePort, destinationPort);
        packet.putShort(LENGTH, Ipv4.payloadBytes(packet));
        packet.putShort(CHECKSUM, 0);
        int checksum = Ipv4.payloadChecksum(packet);
        // A checksum of 0 would mean that there is none.
        packet.putShort(CHECKSUM, checksum == 0 ? 0xffff : checksum);
    }

    public static int dataBytes(NetBuffer packet) {
        return packet.bytes() - DATA;
    }
}
