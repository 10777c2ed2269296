package io.ibemu.harness.internal.results.run;

/** Looks at a run between its events. It schedules nothing, so the run is the same with it and without. */
public interface Sampler {
    /** When it next wants to look. */
    long nextPs();

    /** Called once all events up to {@link #nextPs()} have fired. */
    void sample();

    /** How many events may fire before it wants a {@link #glance()}. */
    int eventsPerGlance();

    /** Called between samples, more often the busier the run is, so that a burst is not missed. */
    void glance();

    /** Called right after the clock has skipped on, or stepped back. */
    void jumped();
}
