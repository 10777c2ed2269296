package io.ibemu.harness.internal.studies;

/** Whoever waits for a study. */
public interface Monitor {
    /** Starts to follow one task. */
    Progress progress(String task);

    /** Hears at once how things stand. */
    void say(String message);
}
