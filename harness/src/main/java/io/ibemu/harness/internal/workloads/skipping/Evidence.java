package io.ibemu.harness.internal.workloads.skipping;

/** Something that a window follows from slice to slice, and that must be steady before the window can stand for more. */
interface Evidence {
    /** A slice has ended. */
    void cut();

    boolean isSteady();

    /** Whether the rest of the window could still show it to be steady. */
    boolean maySettle();
}
