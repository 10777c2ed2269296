package io.ibemu.verbs.kapi.device;

/**
 * The few DC initiators through which some QPs send. Each stays connected to one destination until its turn comes to take a
 * new one. Only the adapter calls it.
 */
public final class Initiators {
    /** The ticket of a QP that has never had one. */
    public static final long NEVER = Long.MIN_VALUE;

    private final int count;
    private long connects;

    public Initiators(int count) {
        this.count = count;
    }

    /** Gives the initiator that connected longest ago a new destination, and returns a ticket for it. */
    public long connect() {
        return connects++;
    }

    /** Whether the initiator of a ticket still has the same destination. */
    public boolean isConnected(long ticket) {
        return ticket >= connects - count;
    }
}
