package io.ibemu.hfi1.kapi.psm;

/**
 * One process's end of PSM. It runs in slices of that process's thread: each piece of work is priced, and then done once
 * the core has spent that long.
 */
public interface PsmEndpoint {
    /** The CPU time of a {@link #send}. */
    long sendPs();

    /**
     * Queues a message. Progress sends it.
     *
     * @param rail the one that it must take, or a negative number for any
     * @param blocking whether the caller waits for it, in which case larger messages go by PIO
     */
    void send(int message, int destination, int bytes, int rail, boolean blocking);

    /** A message that arrived has met its receive: is complete, or its data is asked for. */
    void matched(int message, int source, int bytes, int rail);

    /** Whether progress can be made. After answering no, it wakes its client when that may have changed. */
    boolean hasWork();

    /** Picks a piece of work, and returns its cost. */
    long beginProgress();

    void finishProgress();

    /** Whether the thread is in the library for now, since packets can go out, some are to be acknowledged, or a system call has not returned. */
    boolean blocksThread();

    /** The NAKs that it has had so far. */
    long naks();
}
