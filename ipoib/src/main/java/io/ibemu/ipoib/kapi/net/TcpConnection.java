package io.ibemu.ipoib.kapi.net;

import io.ibemu.core.kapi.kernel.Cpu;

/** A connection from a program that writes to one that reads. */
public interface TcpConnection {
    /** A program's place and socket options. */
    record End(NetInterface net, Cpu cpu, TcpSettings settings, Options options) {
        public End(NetInterface net, Cpu cpu, TcpSettings settings) {
            this(net, cpu, settings, Options.NONE);
        }
    }

    /**
     * What only a program can ask of its socket.
     *
     * @param mssBytes {@code TCP_MAXSEG}, or 0
     * @param pacingBitsPerSecond {@code SO_MAX_PACING_RATE}, or 0
     * @param noDelay {@code TCP_NODELAY}: the end of a write does not wait to share a segment with the next
     * @param skipsCopy whether its calls move data without copying it, as {@code sendfile} and {@code MSG_TRUNC} do
     */
    record Options(int mssBytes, long pacingBitsPerSecond, boolean noDelay, boolean skipsCopy) {
        public static final Options NONE = new Options(0, 0, false, false);
    }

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

    /** The congestion window. */
    long windowBytes();

    /** How many ACKs have found it in use, and so let it grow. */
    long windowGains();

    /** How often it has shrunk, for a loss or after a pause. */
    long windowCuts();

    /** Whether half of that window waits in the reader's socket, so that a larger one would only wait there too. */
    boolean waitsForReader();

    /** Removes both ends at once, without a FIN. */
    void close();
}
