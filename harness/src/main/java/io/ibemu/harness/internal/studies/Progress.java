package io.ibemu.harness.internal.studies;

/** Hears how far a task has got. Any thread may report. */
@FunctionalInterface
public interface Progress extends AutoCloseable {
    /** Takes the part done, from 0 to 1. Reads the clock, so call it per batch of events, not per event. */
    void update(double fraction);

    /** Takes the bar off the screen. */
    @Override
    default void close() {}
}
