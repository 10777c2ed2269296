package io.ibemu.verbs.kapi.device;

import io.ibemu.core.kapi.counters.Readings;

/** A CQ under a moderation policy, as its poller sees it. Its gauges are its setting and the policy's own. */
public interface ModeratedCq {
    /** Tells the policy of a run. A new setting follows in deferred work, on the CQ's core. */
    void afterRun(int completions, long bytes, boolean unfinished);

    /** The CQ is about to be freed: work that is under way comes to nothing. */
    void stop();

    /** Adds its policy's name, and for how long that has held events in vain. */
    Readings withWait(Readings part);

    Readings gauges();
}
