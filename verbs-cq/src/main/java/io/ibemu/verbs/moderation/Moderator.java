package io.ibemu.verbs.moderation;

import io.ibemu.core.plugin.Gauged;

/**
 * Chooses one CQ's moderation. All calls come from one thread. For a seed to repeat a run, the answers must depend on
 * nothing but the calls so far.
 */
@FunctionalInterface
public interface Moderator extends Gauged {
    /** What the CQ starts with. */
    Moderation initial();

    /**
     * Hears of a run: the polls that follow one wake-up. There is no timer, so an idle CQ makes no call.
     *
     * @param nowNs the time at the run's end
     * @param completions how many it handled, which can be 0
     * @param bytes the sum of their lengths
     * @param unfinished whether a softirq spent its budget, or a work item was queued again
     * @return true to queue deferred work that calls {@link #next()}; runs go on meanwhile
     */
    default boolean afterRun(long nowNs, int completions, long bytes, boolean unfinished) {
        return false;
    }

    /** What the deferred work gives to {@code modify_cq}. It is never called once the CQ is freed. */
    default Moderation next() {
        return initial();
    }
}
