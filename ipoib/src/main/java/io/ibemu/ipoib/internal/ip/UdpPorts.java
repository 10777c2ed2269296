package io.ibemu.ipoib.internal.ip;

import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Udp;
import java.util.ArrayDeque;
import java.util.Optional;

/** One socket for all the UDP ports of a user's interface, and the datagrams that it has yet to read. No call waits. */
public final class UdpPorts implements RawSocket.User {
    private static final int BUFFER_BYTES = 4 << 20;
    private static final int MAX_UNREAD = 4096;

    /** A datagram that has come. */
    @SuppressWarnings("ArrayRecordComponent") // it is handed on, and never compared
    public record Arrival(Endpoints endpoints, byte[] data) {}

    private final IpStack stack;
    private final Runnable onChange;
    private final RawSocket socket;
    private final ArrayDeque<Arrival> unread = new ArrayDeque<>();

    /** @param onChange is told when a datagram has come */
    public UdpPorts(IpStack stack, Runnable onChange) {
        this.stack = stack;
        this.onChange = onChange;
        socket = new RawSocket(stack, stack.nextCpu(), Endpoints.ANY_DATAGRAM, BUFFER_BYTES, this);
        socket.bind();
        stack.net().steerUdpByAddress();
    }

    /** Queues a datagram, unless the interface is stopped or the buffer is full. */
    public boolean send(int fromPort, int address, int port, byte[] data) {
        if (!stack.hasCarrier() || !socket.isWritable()) {
            return false;
        }
        NetBuffer packet = stack.newPacket(Ipv4.UDP, address, Udp.HEADER_BYTES + data.length);
        packet.putBytes(Udp.DATA, data);
        Udp.write(packet, fromPort, port);
        socket.send(packet);
        return true;
    }

    public Optional<Arrival> receive() {
        return Optional.ofNullable(unread.poll());
    }

    /** The datagrams that the interface has yet to take. */
    public int unsent() {
        return socket.unsent();
    }

    public void close() {
        socket.close();
    }

    @Override
    public void received(NetBuffer packet) {
        if (unread.size() == MAX_UNREAD) {
            stack.countOverflow();
            return;
        }
        byte[] data = new byte[Udp.dataBytes(packet)];
        packet.getBytes(Udp.DATA, data);
        unread.add(new Arrival(Endpoints.of(packet), data));
        onChange.run();
    }
}
