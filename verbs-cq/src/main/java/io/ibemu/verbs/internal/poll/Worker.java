package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.kernel.Cpu;

/** One core's worker for ib-comp-wq and ib-comp-unb-wq. */
final class Worker extends Poller {
    private static final int RUN_BUDGET = 65_536;

    private final PollCosts costs;

    Worker(Cpu cpu, PollCosts costs) {
        super(cpu, Priority.WORK_QUEUE, RUN_BUDGET);
        this.costs = costs;
    }

    @Override
    long enterRun(boolean wasIdle) {
        return wasIdle ? costs.workerWakePs : 0;
    }

    @Override
    void leaveRun(KernelCq cq, int completions, boolean budgetSpent) {
        cq.tellPolicy(cq.rearmOrRepeat(this, budgetSpent));
    }
}
