package io.ibemu.harness.internal.workloads.mpi.rank;

/**
 * One rank's end of a transport. All of it runs in slices of that rank's thread: each piece of work is priced, and then
 * done once the core has spent that long. The library's own costs are charged besides.
 *
 * <p>For each message the channels call {@link Rank#arrived} and later {@link Rank#received} at its destination, and
 * {@link Rank#sent} at its source, once each. After all three its object and its id are reused. Messages from one rank
 * to another must arrive in the order of their sends, unless they name different rails.
 */
public interface Channel {
    long sendPs(Message message);

    /** Starts a send, or keeps it until there is room. */
    void send(Message message);

    long matchedPs(Message message);

    /** A message that arrived has met its receive: copies it out, or asks for its data. */
    void matched(Message message);

    /** Whether progress can be made. After answering no, the channel wakes the rank when that may have changed. */
    boolean hasWork();

    /** Picks a batch of work, and returns its cost. */
    long beginProgress();

    void finishProgress();

    /** The rank is gone, so its adapter must not go on sending for it. */
    default void kill() {}

    /** Whether the thread is stuck in this channel, as on a full ring, so that only its progress may run. */
    default boolean blocksThread() {
        return false;
    }

    /** How long the thread may keep its core from the kernel's work for this channel. */
    default long longestSlicePs() {
        return Long.MAX_VALUE;
    }

    default Steadiness watch() {
        return Steadiness.PLAIN;
    }
}
