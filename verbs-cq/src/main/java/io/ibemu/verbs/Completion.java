package io.ibemu.verbs;

/** A finished work request, as {@code ibv_wc}. Polling overwrites it, so one object can serve every poll. */
public final class Completion {
    /** The request's id. */
    public long id;

    /** How it ended. After an error only the id, the QP number and the operation mean anything. */
    public Status status = Status.SUCCESS;

    /** What it was. */
    public Operation operation = Operation.SEND;

    /** The message's length. A UD receive counts 40 more, for the GRH. */
    public int bytes;

    /** The local QP. */
    public int qpNumber;

    /** Receives: the sender's QP. */
    public int sourceQp;

    /** Receives: the sender's LID. */
    public int slid;

    /** Receives: the service level that the message came on. */
    public int sl;

    /** Receives: whether it had a GRH, which on a UD QP fills the first 40 bytes of the receive. */
    public boolean hasGrh;

    /** Receives: whether the sender marked it as solicited. */
    public boolean solicited;

    /** Receives: whether the sender gave {@link #immediate}. */
    public boolean hasImmediate;

    /** Receives: the sender's immediate data. */
    public int immediate;

    /** An empty completion, to poll into. */
    public Completion() {}

    @Override
    public String toString() {
        return operation + " " + id + " on QP " + qpNumber + ": " + status + ", " + bytes + " bytes";
    }
}
