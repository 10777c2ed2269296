package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.verbs.internal.driver.VerbsCq;
import io.ibemu.verbs.kapi.device.ModeratedCq;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.Moderator;

/** Stands between a CQ and its moderator: it passes runs on, and programs each new setting in deferred work. */
public final class ModerationWork implements ModeratedCq {
    private final VerbsCq cq;
    private final Moderator moderator;
    private final Task work;
    private final Runnable onChange;
    private Moderation moderation = Moderation.NONE;
    private boolean stopped;

    /** @param onChange hears of each setting that the moderator makes */
    public ModerationWork(VerbsCq cq, Cpu cpu, Moderator moderator, Runnable onChange) {
        this.cq = cq;
        this.moderator = moderator;
        this.onChange = onChange;
        long modifyPs = cq.device().profile().constants(PollCosts.class, PollCosts::new).modifyPs;
        work = Task.of(cpu, Task.Priority.WORK_QUEUE, modifyPs, this::applyNext);
        apply(moderator.initial());
    }

    @Override
    public void afterRun(int completions, long bytes, boolean unfinished) {
        long nowNs = cq.device().machine().loop().nowPs() / Time.NANOSECOND;
        if (moderator.afterRun(nowNs, completions, bytes, unfinished)) {
            work.wake();
        }
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public Readings gauges() {
        return new Readings(Part.CQ, cq.device().name() + " cq" + cq.number())
                .with(Metric.MODERATION_PERIOD_US, moderation.periodUs())
                .with(Metric.MODERATION_COUNT, moderation.count());
    }

    Moderation moderation() {
        return moderation;
    }

    void program(Moderation wanted) {
        cq.modify(wanted.count(), wanted.periodUs());
        moderation = wanted;
    }

    private void applyNext() {
        if (!stopped) {
            apply(moderator.next());
        }
    }

    private void apply(Moderation wanted) {
        if (wanted.count() != moderation.count() || wanted.periodUs() != moderation.periodUs()) {
            program(wanted);
            onChange.run();
        }
    }
}
