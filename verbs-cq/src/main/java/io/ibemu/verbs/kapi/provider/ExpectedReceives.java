package io.ibemu.verbs.kapi.provider;

/** One end of a QP's TID RDMA, as a line of segments that the chip is to put in place. It runs on the transport's loop. */
public interface ExpectedReceives {
    /** Adds a segment. Its owner is told later, when the chip has been pointed at its memory. */
    void expect(int bytes);

    /** The oldest segment has come, so others may have what it held. It must have been ready. */
    void arrived();

    /** Gives up all segments. */
    void clear();
}
