package io.ibemu.harness.internal.workloads.fio;

/** The kernel between a thread and its NVMe queue. Times are those of the thread's core. */
interface IoPath {
    long submitPs(Io io);

    void submit(Io io);

    long reapPs(Io io);

    /** How much of an I/O that has not completed has moved. */
    int movedBytes(Io io);

    /** Takes in writes that were skipped, and that no skipped sync has followed. */
    void wrote(Blend.Part writes);

    /** Whether it has nothing of its own in flight. */
    boolean isIdle();
}
