package io.ibemu.verbs.internal.poll;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.core.kapi.module.Plugin;
import io.ibemu.verbs.internal.driver.VerbsCq;
import io.ibemu.verbs.kapi.device.ModeratedCq;
import io.ibemu.verbs.kapi.device.NamedModerator;
import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.Moderator;
import org.jspecify.annotations.Nullable;

/** Stands between a CQ and its moderator: it passes runs on, and programs each new setting in deferred work. */
public final class ModerationWork implements ModeratedCq {
    private final VerbsCq cq;
    private final String policy;
    private final Moderator moderator;
    private final @Nullable Track track;
    private final Task work;
    private final Runnable onChange;
    private Moderation moderation = Moderation.NONE;
    private boolean stopped;

    /** @param onChange hears of each setting that the moderator makes */
    public ModerationWork(VerbsCq cq, Cpu cpu, NamedModerator named, Runnable onChange) {
        this.cq = cq;
        policy = named.policy();
        moderator = named.moderator();
        track = cq.device().machine().track(() -> cq.name() + " policy");
        this.onChange = onChange;
        if (Plugin.isUsers(moderator)) {
            cq.device().machine().runUsersPolicy("the moderation policy " + policy);
        }
        long modifyPs = cq.device().profile().constants(PollCosts.class, PollCosts::new).modifyPs;
        work = Task.of("modify_cq", cpu, Task.Priority.WORK_QUEUE, modifyPs, this::applyNext);
        apply("initial", moderator.initial());
    }

    @Override
    public void afterRun(int completions, long bytes, boolean unfinished) {
        long nowNs = cq.device().machine().loop().nowPs() / Time.NANOSECOND;
        boolean wantsWork = moderator.afterRun(nowNs, completions, bytes, unfinished);
        if (wantsWork) {
            work.wake();
        }
        if (track != null) {
            track.with("now_ns", nowNs)
                    .with("completions", completions)
                    .with("bytes", bytes)
                    .with("unfinished", unfinished)
                    .with("answer", wantsWork);
            showCall(track, wantsWork ? "afterRun: true" : "afterRun");
        }
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public Readings withWait(Readings part) {
        return part.with(Metric.CQ_POLICY, policy).with(Metric.CQ_HELD_IN_VAIN, cq.heldInVainPs());
    }

    @Override
    public Readings gauges() {
        return new Readings(Part.CQ, cq.name())
                .withGauges(policy, moderator)
                .with(Metric.MODERATION_PERIOD_US, moderation.periodUs())
                .with(Metric.MODERATION_COUNT, moderation.count());
    }

    Moderation moderation() {
        return moderation;
    }

    void program(Moderation wanted) {
        cq.modify(wanted.count(), wanted.periodUs());
        moderation = wanted;
        if (track != null) {
            withSetting(track, wanted).instant("modify_cq");
        }
    }

    private void applyNext() {
        if (!stopped) {
            apply("next", moderator.next());
        }
    }

    private void apply(String call, Moderation wanted) {
        if (track != null) {
            showCall(withSetting(track, wanted), call);
        }
        if (wanted.count() != moderation.count() || wanted.periodUs() != moderation.periodUs()) {
            program(wanted);
            onChange.run();
        }
    }

    private void showCall(Track on, String call) {
        on.with("policy", policy).instant(call);
        on.gauges(policy, moderator);
    }

    private static Track withSetting(Track on, Moderation setting) {
        return on.with("count", setting.count()).with("period_us", setting.periodUs());
    }
}
