package io.ibemu.harness.internal.workloads.mpi.tcp;

import io.ibemu.ipoib.kapi.IpoibModule;
import io.ibemu.ipoib.kapi.net.PolledSocket;
import java.util.Objects;
import org.agrona.collections.LongArrayQueue;
import org.jspecify.annotations.Nullable;

/** One rank's end of its connection to a peer. It turns frames into a stream of bytes, and back. */
final class Link implements PolledSocket.User {
    /** A longer call is cut, so that TCP gets to send its first part. */
    private static final int SLICE_BYTES = 64 << 10;

    private static final long NONE = -1;

    /** Whether it is in its channel's queue of links to look at. */
    boolean isListed;

    /** Whether it has sent data, and so has declared its flow. */
    boolean hasFlow;

    private final SocketChannel channel;
    private final boolean calls;

    /** Frames to be written, and those that the peer has begun to write. The first of each may be partly done. */
    private final LongArrayQueue outgoing = new LongArrayQueue(NONE);

    private final LongArrayQueue incoming = new LongArrayQueue(NONE);
    private Link far = this;
    private @Nullable PolledSocket socket;
    private boolean isGreeted;
    private long writtenBytes;
    private long readBytes;

    private Link(SocketChannel channel, boolean calls) {
        this.channel = channel;
        this.calls = calls;
        outgoing.addLong(Frame.HELLO.word(0));
    }

    /** Starts a handshake, and returns the caller's end. */
    static Link connect(SocketChannel caller, SocketChannel callee) {
        Link near = new Link(caller, true);
        Link far = new Link(callee, false);
        PolledSocket.Pair sockets = IpoibModule.connect(caller.end, near, callee.end, far, callee.port);
        near.join(far, sockets.client());
        far.join(near, sockets.server());
        return near;
    }

    Link far() {
        return far;
    }

    SocketChannel channel() {
        return channel;
    }

    PolledSocket socket() {
        return Objects.requireNonNull(socket);
    }

    void add(long frame) {
        outgoing.addLong(frame);
    }

    /** How much the next write could take. Until the peer has said hello, only the caller's own hello may go. */
    int writableBytes() {
        if (outgoing.isEmpty() || !(isGreeted || (calls && Frame.of(outgoing.peekLong()) == Frame.HELLO))) {
            return 0;
        }
        return slice(channel.bytesOf(outgoing.peekLong()) - writtenBytes, socket().writableBytes());
    }

    void write(int bytes) {
        long frame = outgoing.peekLong();
        if (writtenBytes == 0) {
            far.incoming.addLong(frame);
        }
        writtenBytes += bytes;
        socket().write(bytes);
        if (writtenBytes == channel.bytesOf(frame)) {
            writtenBytes = 0;
            channel.written(outgoing.pollLong());
        }
    }

    /** Likewise the next read, which ends with its frame. */
    int readableBytes() {
        return incoming.isEmpty() ? 0 : slice(unreadBytes(), socket().readableBytes());
    }

    /** What is left of the frame that is being read. */
    long unreadBytes() {
        return far.channel.bytesOf(incoming.peekLong()) - readBytes;
    }

    void read(int bytes) {
        readBytes += bytes;
        socket().read(bytes);
        if (unreadBytes() == 0) {
            readBytes = 0;
            isGreeted = true;
            channel.read(this, incoming.pollLong());
        }
    }

    @Override
    public void ready() {
        if (!isListed && (readableBytes() > 0 || writableBytes() > 0)) {
            channel.list(this);
        }
    }

    @Override
    public void failed(String why) {
        channel.rank.job().fail(why);
    }

    private void join(Link peer, PolledSocket own) {
        far = peer;
        socket = own;
    }

    private static int slice(long wantedBytes, int availableBytes) {
        return (int) Math.min(wantedBytes, Math.min(SLICE_BYTES, availableBytes));
    }
}
