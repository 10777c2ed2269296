package io.ibemu.harness.internal.workloads.mpi.rank;

/** Watches a rank's channel, from the start of something that repeats, for what the rate of the repetitions hides. */
public interface Steadiness {
    /** That of a channel that hides nothing. */
    Steadiness PLAIN = new Steadiness() {
        @Override
        public void mark() {}

        @Override
        public boolean isSettled() {
            return true;
        }
    };

    /** A sample begins. */
    void mark();

    /** Whether the sample shows all that the channel will do. */
    boolean isSettled();
}
