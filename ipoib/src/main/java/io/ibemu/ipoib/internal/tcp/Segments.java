package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.ipoib.kapi.net.TcpConnection;

/**
 * The segments of one connection, with their sequence numbers and timestamps. Positions count bytes of data from 0. The
 * SYN comes just before, and a FIN takes the position after the last byte.
 */
final class Segments {
    private static final long SYN_POSITION = -1;

    /** The clock of initial sequence numbers in RFC 9293, by which a connection differs from an earlier one on its ports. */
    private static final long SEQUENCE_TICK_PS = 4 * Time.MICROSECOND;

    /** The peer's timestamp that the next segment echoes. */
    int echo;

    private final IpStack stack;
    private final Endpoints endpoints;
    private final int channel;
    private final int windowBytes;
    private final int windowShift;
    private final int mssBytes;

    /** The sequence numbers of position 0, ours and the peer's. */
    private final int base;

    private int peerBase;

    Segments(TcpConnection.End end, Endpoints endpoints, int channel) {
        this.channel = channel;
        this.endpoints = endpoints;
        stack = IpStack.of(end.net());
        windowBytes = end.settings().windowBytes();
        windowShift = Tcp.shiftFor(windowBytes);
        mssBytes = end.options().mssBytes();
        long secret = stack.device()
                .machine()
                .random("tcp " + endpoints.localPort() + " " + endpoints.remoteAddress() + " " + endpoints.remotePort())
                .nextLong();
        base = (int) (secret + stack.loop().nowPs() / SEQUENCE_TICK_PS);
    }

    /** Answers a segment that belongs to no connection. */
    static void reset(IpStack stack, NetBuffer stray) {
        NetBuffer reset = stack.newPacket(Ipv4.TCP, Ipv4.source(stray), Tcp.HEADER_BYTES);
        if (Tcp.has(stray, Tcp.ACK)) {
            Tcp.write(reset, Tcp.HEADER_BYTES, Tcp.RESET, Tcp.acknowledgement(stray), 0);
        } else {
            Tcp.write(reset, Tcp.HEADER_BYTES, Tcp.RESET | Tcp.ACK, 0, Tcp.sequence(stray) + Tcp.length(stray));
        }
        Endpoints ends = Endpoints.of(stray);
        Tcp.seal(reset, ends.localPort(), ends.remotePort());
        stack.net().transmit(reset);
    }

    int ownSegmentBytes() {
        int fitting = stack.segmentBytesTo(endpoints.remoteAddress());
        return mssBytes == 0 ? fitting : Math.min(fitting, mssBytes - Tcp.TIMESTAMP_OPTION_BYTES);
    }

    /** The time since the segment left whose timestamp this one echoes. */
    long roundTripPs(NetBuffer segment) {
        return (timestamp() - Tcp.echo(segment)) * Time.MICROSECOND;
    }

    void takeSyn(NetBuffer syn) {
        peerBase = Tcp.sequence(syn) + 1;
        echo = Tcp.timestamp(syn);
    }

    boolean acknowledgesSyn(NetBuffer segment) {
        return Tcp.has(segment, Tcp.ACK) && Tcp.acknowledgement(segment) == base;
    }

    /** The position of a segment's data, which is within 2 GiB of a known one. */
    long position(NetBuffer segment, long near) {
        return near + (Tcp.sequence(segment) - peerBase - (int) near);
    }

    /** Likewise, the position of one of our own sequence numbers. */
    long ownPosition(int sequence, long near) {
        return near + (sequence - base - (int) near);
    }

    int peerSequence(long position) {
        return peerBase + (int) position;
    }

    /** A segment that lacks only its window, its data and the options of a long header. */
    NetBuffer create(int headerBytes, int flags, long position, long acknowledged, int dataBytes) {
        NetBuffer segment = stack.newPacket(Ipv4.TCP, endpoints.remoteAddress(), headerBytes + dataBytes);
        segment.channel = channel;
        int acknowledgement = (flags & Tcp.ACK) == 0 ? 0 : peerSequence(acknowledged);
        Tcp.write(segment, headerBytes, flags, base + (int) position, acknowledgement);
        Tcp.timestamps(segment, timestamp(), echo);
        return segment;
    }

    void transmitSyn(int flags) {
        NetBuffer syn = create(Tcp.LONG_HEADER_BYTES, flags, SYN_POSITION, 0, 0);
        Tcp.synOptions(syn, ownSegmentBytes(), windowShift);
        transmit(syn, windowBytes);
    }

    /** Returns the window as the peer will read it, which the scale rounds down. */
    int transmit(NetBuffer segment, int offeredBytes) {
        Tcp.window(segment, offeredBytes, windowShift);
        Tcp.seal(segment, endpoints.localPort(), endpoints.remotePort());
        stack.net().transmit(segment);
        return offeredBytes >> windowShift << windowShift;
    }

    /** Timestamps count microseconds. */
    private int timestamp() {
        return (int) (stack.loop().nowPs() / Time.MICROSECOND);
    }
}
