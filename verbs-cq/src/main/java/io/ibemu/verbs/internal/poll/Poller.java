package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives runs to the CQs that wait on one core, first come first served. A slice is one completion, so an interrupt can
 * come between any two.
 */
abstract class Poller extends Task {
    private final int budget;
    private final ArrayDeque<KernelCq> waiting = new ArrayDeque<>();
    private @Nullable KernelCq current;
    private boolean idle = true;

    Poller(Cpu cpu, Priority priority, int budget) {
        super(cpu, priority);
        this.budget = budget;
    }

    /** What it costs to get to the next run. */
    abstract long enterRun(boolean wasIdle);

    /** Re-arms or queues the CQ, and tells its policy. */
    abstract void leaveRun(KernelCq cq, int completions, boolean budgetSpent);

    final void add(KernelCq cq) {
        waiting.addLast(cq);
        if (idle) {
            wake();
        }
    }

    /** The CQs that it is polling or that wait for it. */
    final int load() {
        return waiting.size() + (current == null ? 0 : 1);
    }

    @Override
    protected String name() {
        return "poll " + Objects.requireNonNull(current).verbs().name();
    }

    @Override
    protected final long begin() {
        if (current != null) {
            return current.run().price();
        }
        current = waiting.removeFirst();
        long entryPs = enterRun(idle);
        idle = false;
        current.startRun(budget, entryPs);
        return entryPs + current.run().price();
    }

    @Override
    protected final boolean finish() {
        KernelCq cq = Objects.requireNonNull(current);
        if (cq.run().land()) {
            return true;
        }
        current = null;
        if (!cq.isFreed()) {
            leaveRun(cq, cq.run().completions(), cq.run().completions() == budget);
        }
        idle = waiting.isEmpty();
        return !idle;
    }
}
