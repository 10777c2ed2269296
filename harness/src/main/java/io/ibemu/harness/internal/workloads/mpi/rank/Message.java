package io.ibemu.harness.internal.workloads.mpi.rank;

/** One message, from its send to its receive. Both ends see this object; on the wire its {@link #id} stands for it. */
public final class Message {
    /** The tag of barriers and acknowledgements, which do not count as a workload's data. */
    public static final int CONTROL_TAG = Integer.MAX_VALUE;

    private final int id;
    int source;
    int destination;
    int tag;
    int bytes;
    long postedPs;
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

    public int bytes() {
        return bytes;
    }

    /** When the sender entered the call that sent it. */
    public long postedPs() {
        return postedPs;
    }
}
