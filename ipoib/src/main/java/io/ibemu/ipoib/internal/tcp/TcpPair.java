package io.ibemu.ipoib.internal.tcp;

import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.kapi.net.TcpConnection;

/** The two ends of a connection, which know of each other only through packets. */
public final class TcpPair implements TcpConnection {

    private final TcpSocket writing;
    private final TcpSocket reading;

    /** Starts the handshake. */
    public TcpPair(End writer, End reader, int port, int callBytes, User user) {
        int writerPort = writer.net().nextPort();
        writing = new TcpSocket(
                writer, new Endpoints(Ipv4.TCP, writerPort, reader.net().address(), port), callBytes, new Program() {
                    @Override
                    public void connected() {
                        user.connected();
                    }

                    @Override
                    public void failed(Failure failure) {
                        user.failed(writing.timeoutMessage());
                    }
                });
        reading = new TcpSocket(
                reader, new Endpoints(Ipv4.TCP, port, writer.net().address(), writerPort), callBytes, new Program() {
                    @Override
                    public void received(int bytes) {
                        user.received(bytes);
                    }
                });
        writing.bind();
        reading.bind();
        writing.connect();
    }

    @Override
    public void write(long bytes) {
        writing.sender.offer(bytes);
    }

    @Override
    public long retransmittedSegments() {
        return writing.sender.resentSegments;
    }

    @Override
    public long timeouts() {
        return writing.timeouts;
    }

    @Override
    public long windowBytes() {
        return writing.sender.windowBytes();
    }

    @Override
    public long windowGains() {
        return writing.sender.window.gains;
    }

    @Override
    public long windowCuts() {
        return writing.sender.window.cuts;
    }

    @Override
    public boolean waitsForReader() {
        return 2 * reading.waitingSegments() >= writing.sender.window.segments();
    }

    @Override
    public void close() {
        writing.close();
        reading.close();
    }
}
