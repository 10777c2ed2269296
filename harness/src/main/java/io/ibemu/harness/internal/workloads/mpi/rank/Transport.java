package io.ibemu.harness.internal.workloads.mpi.rank;

import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.List;
import java.util.Map;

/** How the ranks of one job reach each other. */
public interface Transport {
    /**
     * What a rank needs to know before it starts.
     *
     * @param device the port that it prefers
     * @param sharesMemory whether it reaches the ranks of its own host through memory, and not through an adapter
     * @param sharedEagerBytes the largest message that it copies into their queues, or {@link #FROM_PROFILE}
     */
    record Home(IbDevice device, boolean sharesMemory, int sharedEagerBytes) {
        public static final int FROM_PROFILE = -1;
    }

    Home home(int rank);

    /** The largest message that a rank sends through an adapter without a rendezvous. */
    int eagerBytes(int rank);

    /** How many ports a rank could send by. */
    int rails(int rank);

    /**
     * Opens the end of each rank, as the job starts. That takes no time.
     *
     * @throws io.ibemu.verbs.VerbsException if other jobs hold what it needs
     */
    List<? extends Channel> open(MpiJob job);

    /** Goes on once the ranks can send, unless the job fails first. */
    default void whenUp(MpiJob job, Runnable then) {
        then.run();
    }

    /** The job has ended. */
    default void close() {}

    /** Whether the time of a huge transfer follows from those of smaller ones. */
    default boolean isForeseeable() {
        return true;
    }

    /** What it has to add to a row, by JSON name: counts since it was last asked. */
    default Map<String, Double> takeCounts() {
        return Map.of();
    }
}
