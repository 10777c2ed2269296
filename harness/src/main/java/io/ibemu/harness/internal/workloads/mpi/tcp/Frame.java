package io.ibemu.harness.internal.workloads.mpi.tcp;

/** What a library writes to a socket: a header, and perhaps data. In a queue it is one word, with its message's id. */
enum Frame {
    /** Each end of a new connection says who it is, the caller first. It has no message. */
    HELLO,
    /** A whole message. */
    EAGER,
    /** The steps of a rendezvous. Only some libraries have the last. */
    ANNOUNCE,
    READY,
    DATA,
    FINISHED;

    private static final Frame[] ALL = values();

    long word(int messageId) {
        return (long) ordinal() << Integer.SIZE | messageId;
    }

    static Frame of(long word) {
        return ALL[(int) (word >>> Integer.SIZE)];
    }

    static int messageId(long word) {
        return (int) word;
    }
}
