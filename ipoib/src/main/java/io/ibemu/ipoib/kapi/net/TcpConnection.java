package io.ibemu.ipoib.kapi.net;

import io.ibemu.core.kapi.kernel.Cpu;

/** A connection from a program that writes to one that reads. */
public interface TcpConnection {
    /** A program's place and socket options. */
    record End(NetInterface net, Cpu cpu, TcpSettings settings) {}

    /** The two programs. */
    interface User {
        /** The writer's {@code connect} has returned. */
        void connected();

        /** One of the reader's calls has returned. */
        void received(int bytes);

        /** The writer has given up. */
        void failed(String why);
    }

    /** Gives the writer more to write. */
    void write(long bytes);

    long retransmittedSegments();

    long timeouts();

    /** Removes both ends at once, without a FIN. */
    void close();
}
