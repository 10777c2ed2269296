package io.ibemu.ipoib.kapi.net;

/**
 * One end of a TCP connection, for a program that moves lengths both ways and never blocks. The program pays for each of
 * its calls on its own thread, and then makes it. TCP's work runs ahead of that thread, on the same core.
 */
public interface PolledSocket {
    /** The program at one end. */
    interface User {
        /** More may be read or written than before. */
        void ready();

        /** TCP has given up. */
        void failed(String why);
    }

    /** The two ends of a connection. */
    record Pair(PolledSocket client, PolledSocket server) {}

    /** The room in the send buffer; none until the connection is made. */
    int writableBytes();

    /** The cost of a write, which is counted as the sockets' time. */
    long chargeWrite(int bytes);

    void write(int bytes);

    int readableBytes();

    /** Likewise, the cost of a read. */
    long chargeRead(int bytes);

    void read(int bytes);

    long retransmittedSegments();

    long timeouts();

    /** How often its congestion window has grown or shrunk. */
    long windowMoves();

    /** Removes this end at once, without a FIN. */
    void close();
}
