package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.kernel.Cpu;

/** One core's irq_poll softirq. A pass ends on its budget or at the next jiffy, which are tested only between runs. */
final class IrqPoll extends Poller {
    private static final int RUN_BUDGET = 256;
    private static final int PASS_BUDGET = 256;

    private final EventLoop loop;
    private final PollCosts costs;
    private int passCompletions;
    private long passJiffy;

    IrqPoll(Cpu cpu, EventLoop loop, PollCosts costs) {
        super(cpu, Priority.SOFTIRQ, RUN_BUDGET);
        this.loop = loop;
        this.costs = costs;
    }

    @Override
    long enterRun(boolean wasIdle) {
        long jiffy = costs.jiffyPs == 0 ? 0 : loop.nowPs() / costs.jiffyPs;
        if (!wasIdle && passCompletions < PASS_BUDGET && jiffy == passJiffy) {
            return 0;
        }
        passCompletions = 0;
        passJiffy = jiffy;
        return costs.softirqPs;
    }

    @Override
    void leaveRun(KernelCq cq, int completions, boolean budgetSpent) {
        passCompletions += completions;
        cq.rearmOrRepeat(this, budgetSpent);
        cq.tellPolicy(budgetSpent);
    }
}
