package io.ibemu.core.kapi.kernel;

import org.jspecify.annotations.Nullable;

/**
 * An interrupt handler, a softirq, a work item or a thread. It runs in slices, and work takes time before it takes
 * effect: {@link #begin()} picks a batch and prices it, and {@link #finish()} lands it once the CPU has spent that long.
 * A slice is never pre-empted, so keep it to a batch.
 */
public abstract class Task {
    /** A CPU serves these in order, and tasks of one priority in turn. */
    public enum Priority {
        INTERRUPT("irq"),
        SOFTIRQ("softirq"),
        WORK_QUEUE("kworker"),
        THREAD("thread");

        final String label;

        Priority(String label) {
            this.label = label;
        }
    }

    private final Cpu cpu;
    final Priority priority;

    @Nullable
    Task next;

    boolean runnable;

    protected Task(Cpu cpu, Priority priority) {
        this.cpu = cpu;
        this.priority = priority;
    }

    /** A task of one slice with a fixed cost. */
    public static Task of(String name, Cpu cpu, Priority priority, long costPs, Runnable effect) {
        return new Task(cpu, priority) {
            @Override
            protected String name() {
                return name;
            }

            @Override
            protected long begin() {
                return costPs;
            }

            @Override
            protected boolean finish() {
                effect.run();
                return false;
            }
        };
    }

    /** What a trace calls the slice that has just begun. Nothing else asks for it. */
    protected String name() {
        return getClass().getSimpleName();
    }

    /** Starts a slice, and returns its cost in picoseconds. */
    protected abstract long begin();

    /** Ends the slice. Returning true asks for another, after the other tasks of this priority. */
    protected abstract boolean finish();

    /** Asks for a slice, which never starts within this call. A task woken during a slice gets one more. */
    public final void wake() {
        if (!runnable) {
            cpu.enqueue(this);
        }
    }

    public final Cpu cpu() {
        return cpu;
    }
}
