package io.ibemu.verbs.internal.poll;

import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The constants of the {@code cq} topic. */
final class PollCosts {
    final long interruptPs;
    final long softirqPs;
    final long workerWakePs;
    final long armPs;
    final long modifyPs;

    /** 0 if a softirq pass has no time limit. */
    final long jiffyPs;

    final int vectors;

    /** Whether arming a CQ that is not empty raises an event, and does not report missed ones. */
    final boolean firesForUnread;

    PollCosts(DeviceProfile profile) {
        interruptPs = profile.picos("host.interrupt");
        softirqPs = profile.picos("cq.softirq");
        workerWakePs = profile.picos("cq.worker_wake");
        armPs = profile.picos("cq.arm");
        modifyPs = profile.picos("cq.modify");
        jiffyPs = profile.picos("cq.jiffy");
        vectors = profile.count("cq.vectors", 1, 4096);
        firesForUnread = profile.flag("cq.fires_for_unread")
                && profile.text("adapter.driver").equals("hca");
    }
}
