package io.ibemu.ipoib.internal.tcp;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.ipoib.internal.ip.Endpoints;
import io.ibemu.ipoib.internal.ip.IpStack;
import io.ibemu.ipoib.internal.packet.Ipv4;

/** A connection from a program that writes to one that reads. Its ends know of each other only through packets. */
public final class TcpConnection {
    /** A program's place and socket options. */
    public record End(IpStack stack, Cpu cpu, TcpSettings settings) {}

    /** The two programs. */
    public interface User {
        /** The writer's {@code connect} has returned. */
        void connected();

        /** One of the reader's calls has returned. */
        void received(int bytes);

        /** The writer has given up. */
        void failed(String why);
    }

    private final TcpSender sender;
    private final TcpReceiver receiver;

    /**
     * Starts the handshake.
     *
     * @param port the reader's
     * @param callBytes the most that one read or write moves
     */
    public TcpConnection(End writer, End reader, int port, int callBytes, User user) {
        int writerPort = writer.stack().nextPort();
        sender = new TcpSender(
                writer, new Endpoints(Ipv4.TCP, writerPort, reader.stack().net().address(), port), callBytes, user);
        receiver = new TcpReceiver(
                reader, new Endpoints(Ipv4.TCP, port, writer.stack().net().address(), writerPort), callBytes, user);
        sender.bind();
        receiver.bind();
        sender.wake();
    }

    /** Gives the writer more to write. */
    public void write(long bytes) {
        sender.offer(bytes);
    }

    public long retransmittedSegments() {
        return sender.resentSegments;
    }

    public long timeouts() {
        return sender.timeouts;
    }

    /** Removes both ends at once, without a FIN. */
    public void close() {
        sender.close();
        receiver.close();
    }
}
