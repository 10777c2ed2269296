package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.verbs.internal.driver.InterruptLine;
import java.util.ArrayDeque;
import java.util.stream.Collectors;

/** An interrupt line and its handler. One interrupt takes the events of all its CQs that have come by then. */
final class CompletionVector extends Task {
    final InterruptLine line;

    private final long interruptPs;
    private final ArrayDeque<KernelCq> events = new ArrayDeque<>();
    private int taken;
    long interrupts;
    long runs;
    long completions;
    long moderationChanges;

    /** The price of interrupts, and of entering the softirq or the worker. */
    long overheadPs;

    CompletionVector(InterruptLine line, Cpu cpu, long interruptPs) {
        super(cpu, Priority.INTERRUPT);
        this.line = line;
        this.interruptPs = interruptPs;
    }

    void raise(KernelCq cq) {
        events.addLast(cq);
        wake();
    }

    @Override
    protected String name() {
        return events.stream()
                .limit(taken)
                .map(cq -> cq.verbs().name())
                .distinct()
                .collect(Collectors.joining(", "));
    }

    @Override
    protected long begin() {
        taken = events.size();
        interrupts++;
        overheadPs += interruptPs;
        return interruptPs;
    }

    @Override
    protected boolean finish() {
        for (; taken > 0; taken--) {
            events.removeFirst().schedule();
        }
        return false;
    }
}
