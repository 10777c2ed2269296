package io.ibemu.harness.internal.workloads.mpi.rank;

/** One message, from its send to its receive. Both ends see this object; on the wire its {@link #id} stands for it. */
public final class Message {
    /** The tag of barriers and acknowledgements, which do not count as a workload's data. */
    public static final int CONTROL_TAG = Integer.MAX_VALUE;

    /** The library chooses the rail. */
    public static final int ANY_RAIL = -1;

    /** How a program sends. */
    enum Mode {
        BLOCKING,
        NON_BLOCKING,
        STREAMED
    }

    /** For the transport: the stripes of a rendezvous that each end still waits for. */
    public int stripesToSend;

    public int stripesToReceive;

    private final int id;
    int source;
    int destination;
    int tag;
    int bytes;
    int rail;
    Mode mode = Mode.NON_BLOCKING;
    long postedPs;

    /** Whether its send has begun, and its receive is not complete. */
    boolean underWay;

    int sendCookie;
    int receiveCookie;

    /** How many of its two ends have not completed. */
    int openEnds;

    /** Its place among the arrivals at its destination while it is unexpected, and otherwise -1. */
    long unexpectedAs = -1;

    Message(int id) {
        this.id = id;
    }

    /** A small number, unique among the job's messages in flight; see {@link MpiJob#message}. */
    public int id() {
        return id;
    }

    public int source() {
        return source;
    }

    public int destination() {
        return destination;
    }

    public int tag() {
        return tag;
    }

    public int bytes() {
        return bytes;
    }

    /** The place among each end's ports of the one that it must take, or {@link #ANY_RAIL}. It wraps round. */
    public int rail() {
        return rail;
    }

    /** Whether its sender goes on to other sends, and so is in no hurry to have its buffer back. */
    public boolean isStreamed() {
        return mode == Mode.STREAMED;
    }

    /** Whether its sender stays in the call until it has its buffer back. */
    public boolean isBlocking() {
        return mode == Mode.BLOCKING;
    }

    public boolean isData() {
        return tag != CONTROL_TAG;
    }

    /** When the sender entered the call that sent it. */
    public long postedPs() {
        return postedPs;
    }
}
