package io.ibemu.ipoib.internal.tcp;

import io.ibemu.ipoib.internal.packet.NetBuffer;

/** What uses one end of a connection. By default it has lengths and no bytes, and takes all that comes. */
interface Program {
    /** Why a connection has ended early. */
    enum Failure {
        REFUSED,
        RESET,
        TIMED_OUT
    }

    /** Whether it has a thread of its own, which pays for its reads and writes and gives way to TCP's work. */
    default boolean paysForCalls() {
        return false;
    }

    /** The handshake is over. */
    default void connected() {}

    /** Puts the bytes from a position on into a segment that is about to leave. */
    default void fill(NetBuffer segment, long position) {}

    /** The peer has all before a position. */
    default void acknowledged(long position) {}

    /** Takes the bytes of a segment that begins at a position. It may repeat others, or lie beyond a gap. */
    default void store(NetBuffer segment, long position) {}

    /** So many more bytes, in order, are the program's. */
    default void received(int bytes) {}

    /** The peer will send no more, and all that it sent has been {@linkplain #received received}. */
    default void inputEnded() {}

    /** How many of the bytes before a position still take room in the receive buffer. */
    default int unreadBytes(long position) {
        return 0;
    }

    /** The peer has missed a time-out. */
    default void stalled() {}

    /** The socket has closed itself. */
    default void failed(Failure failure) {}
}
