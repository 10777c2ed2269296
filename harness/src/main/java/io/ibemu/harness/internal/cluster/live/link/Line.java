package io.ibemu.harness.internal.cluster.live.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** The JVM's end of one of a process's sockets. It never blocks. */
public final class Line {
    private final SocketChannel channel;
    private final ByteBuffer received = ByteBuffer.allocate(2 * Request.MAX_BYTES)
            .order(ByteOrder.nativeOrder())
            .flip();
    private final ByteBuffer token = ByteBuffer.allocate(1);

    public Line(SocketChannel channel) {
        this.channel = channel;
    }

    /** Reads what has come. Returns false if the process has hung up. */
    public boolean receive() {
        try {
            return channel.read(received.compact()) >= 0;
        } catch (IOException e) {
            return false;
        } finally {
            received.flip();
        }
    }

    /** The next whole call that has been received, if there is one. */
    public @Nullable Request nextRequest() {
        return Request.next(received);
    }

    /** Answers a call, with the descriptors of the event sockets whose token the library must take back. */
    public void reply(int error, List<Integer> emptied, ByteBuffer body) {
        ByteBuffer reply = ByteBuffer.allocate((3 + emptied.size()) * Integer.BYTES + body.remaining())
                .order(ByteOrder.nativeOrder());
        reply.putInt(body.remaining()).putInt(error).putInt(emptied.size());
        emptied.forEach(reply::putInt);
        send(reply.put(body).flip());
        Corruption.unless(!reply.hasRemaining(), "its socket");
    }

    /** Makes the other end readable. */
    public void signal() {
        send(token.clear());
    }

    public void close() {
        CloseHelper.quietClose(channel);
    }

    private void send(ByteBuffer bytes) {
        try {
            channel.write(bytes);
        } catch (IOException hungUp) {
            // The next read tells of it.
            bytes.position(bytes.limit());
        }
    }
}
