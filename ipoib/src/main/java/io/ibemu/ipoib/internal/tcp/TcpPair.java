package io.ibemu.ipoib.internal.tcp;

import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.kapi.net.TcpConnection;

/** The two ends of a connection, which know of each other only through packets. */
public final class TcpPair implements TcpConnection {

    private final TcpSender sender;
    private final TcpReceiver receiver;

    /** Starts the handshake. */
    public TcpPair(End writer, End reader, int port, int callBytes, User user) {
        int writerPort = writer.net().nextPort();
        sender = new TcpSender(
                writer, new Endpoints(Ipv4.TCP, writerPort, reader.net().address(), port), callBytes, user);
        receiver = new TcpReceiver(
                reader, new Endpoints(Ipv4.TCP, port, writer.net().address(), writerPort), callBytes, user);
        sender.bind();
        receiver.bind();
        sender.wake();
    }

    @Override
    public void write(long bytes) {
        sender.offer(bytes);
    }

    @Override
    public long retransmittedSegments() {
        return sender.resentSegments;
    }

    @Override
    public long timeouts() {
        return sender.timeouts;
    }

    @Override
    public long windowBytes() {
        return sender.windowBytes();
    }

    @Override
    public long windowGains() {
        return sender.window.gains;
    }

    @Override
    public long windowCuts() {
        return sender.window.cuts;
    }

    @Override
    public boolean waitsForReader() {
        return 2 * receiver.waitingSegments() >= sender.window.segments();
    }

    @Override
    public void close() {
        sender.close();
        receiver.close();
    }
}
