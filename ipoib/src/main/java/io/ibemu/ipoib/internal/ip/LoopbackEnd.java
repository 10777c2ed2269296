package io.ibemu.ipoib.internal.ip;

import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.ipoib.kapi.net.PolledSocket;
import io.ibemu.ipoib.kapi.net.TcpConnection;

/**
 * A {@link PolledSocket} whose peer is on its own host. Nothing reaches an adapter, is summed or is lost. As on Linux's
 * {@code lo}, the writer's core does both ends' work for each segment.
 */
public final class LoopbackEnd implements PolledSocket {
    private static final int SEGMENT_BYTES = Ipv4.MAX_BYTES - Ipv4.HEADER_BYTES - Tcp.HEADER_BYTES;

    private final SocketCosts costs;
    private final SocketLoad.Core load;
    private final User user;
    private final int bufferBytes;
    private LoopbackEnd peer = this;
    private int unreadBytes;

    private LoopbackEnd(TcpConnection.End end, User user) {
        this.user = user;
        IpStack stack = IpStack.of(end.net());
        costs = stack.costs();
        load = stack.load().of(end.cpu());
        bufferBytes = end.settings().windowBytes();
    }

    /** Both ends are connected at once. */
    public static Pair connect(TcpConnection.End client, User atClient, TcpConnection.End server, User atServer) {
        LoopbackEnd caller = new LoopbackEnd(client, atClient);
        LoopbackEnd callee = new LoopbackEnd(server, atServer);
        caller.peer = callee;
        callee.peer = caller;
        return new Pair(caller, callee);
    }

    @Override
    public int writableBytes() {
        return peer.bufferBytes - peer.unreadBytes;
    }

    @Override
    public long chargeWrite(int bytes) {
        int segments = (bytes + SEGMENT_BYTES - 1) / SEGMENT_BYTES;
        return load.charge(callPs(bytes) + segments * (costs.sendPs + costs.receivePs));
    }

    @Override
    public void write(int bytes) {
        peer.unreadBytes += bytes;
        peer.user.ready();
    }

    @Override
    public int readableBytes() {
        return unreadBytes;
    }

    @Override
    public long chargeRead(int bytes) {
        return load.charge(callPs(bytes));
    }

    @Override
    public void read(int bytes) {
        unreadBytes -= bytes;
        peer.user.ready();
    }

    @Override
    public long retransmittedSegments() {
        return 0;
    }

    @Override
    public long timeouts() {
        return 0;
    }

    @Override
    public long windowMoves() {
        return 0;
    }

    @Override
    public void close() {}

    private long callPs(int bytes) {
        return costs.systemCallPs + costs.copyPs(bytes, false);
    }
}
