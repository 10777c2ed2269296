package io.ibemu.ipoib.internal.tcp;

import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.kapi.net.PolledSocket;
import io.ibemu.ipoib.kapi.net.TcpConnection;

/** The buffers of a {@link PolledSocket} whose peer is on another host. */
public final class PolledEnd implements PolledSocket {
    /** As in Linux, a writer hears of room once this part of the send buffer is free. */
    private static final int ROOM_DIVISOR = 3;

    private final TcpSocket socket;
    private final User user;
    private final int bufferBytes;
    private boolean connected;
    private long written;
    private long received;
    private long read;

    private PolledEnd(TcpConnection.End end, Endpoints endpoints, User user) {
        this.user = user;
        bufferBytes = end.settings().windowBytes();
        socket = new TcpSocket(end, endpoints, Integer.MAX_VALUE, new Buffers());
        socket.bind();
    }

    /** Starts the handshake. */
    public static Pair connect(
            TcpConnection.End client, User atClient, TcpConnection.End server, User atServer, int port) {
        Endpoints near;
        do {
            near = new Endpoints(Ipv4.TCP, client.net().nextPort(), server.net().address(), port);
        } while (IpStack.of(client.net()).isBound(near));
        PolledEnd caller = new PolledEnd(client, near, atClient);
        PolledEnd callee = new PolledEnd(
                server, new Endpoints(Ipv4.TCP, port, client.net().address(), near.localPort()), atServer);
        caller.socket.connect();
        return new Pair(caller, callee);
    }

    @Override
    public int writableBytes() {
        return connected ? (int) (bufferBytes - (written - socket.sender.acknowledged())) : 0;
    }

    @Override
    public long chargeWrite(int bytes) {
        return socket.charge(socket.costs.systemCallPs + socket.stack().copyPs(bytes, true));
    }

    @Override
    public void write(int bytes) {
        written += bytes;
        socket.sender.offer(bytes);
    }

    @Override
    public int readableBytes() {
        return (int) (received - read);
    }

    @Override
    public long chargeRead(int bytes) {
        return socket.charge(socket.costs.systemCallPs + socket.stack().copyPs(bytes, false));
    }

    @Override
    public void read(int bytes) {
        read += bytes;
        socket.receiver.roomMade();
    }

    @Override
    public long retransmittedSegments() {
        return socket.sender.resentSegments;
    }

    @Override
    public long timeouts() {
        return socket.timeouts;
    }

    @Override
    public long windowMoves() {
        return socket.sender.window.gains + socket.sender.window.cuts;
    }

    @Override
    public void close() {
        socket.close();
    }

    /** This as its socket sees it. */
    private final class Buffers implements Program {
        @Override
        public boolean paysForCalls() {
            return true;
        }

        @Override
        public void connected() {
            connected = true;
            user.ready();
        }

        @Override
        public void acknowledged(long position) {
            if (writableBytes() >= bufferBytes / ROOM_DIVISOR) {
                user.ready();
            }
        }

        @Override
        public void received(int bytes) {
            received += bytes;
            user.ready();
        }

        @Override
        public int unreadBytes(long position) {
            return (int) (position - read);
        }

        @Override
        public void failed(Failure failure) {
            user.failed(socket.timeoutMessage());
        }
    }
}
