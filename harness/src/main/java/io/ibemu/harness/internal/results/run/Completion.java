package io.ibemu.harness.internal.results.run;

import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates the part of a run's work that is done, from what each workload says of its own. Work is counted in events,
 * which is what takes a run its time. The estimate may fall, as when a late workload turns out to be long.
 */
final class Completion {
    private final List<Setup.Job> jobs;
    private final long limitPs;
    private final long lastStartPs;
    private final Map<Workload, Long> eventsAtStart = new HashMap<>();
    private double done;

    Completion(List<Setup.Job> jobs, long limitPs) {
        this.jobs = jobs;
        this.limitPs = limitPs;
        long lastPs = 0;
        for (Setup.Job job : jobs) {
            lastPs = Math.max(lastPs, job.startPs());
        }
        lastStartPs = lastPs;
    }

    void starting(Workload workload, long events) {
        eventsAtStart.put(workload, events);
    }

    /** Those that run will take as long as the slowest. One that starts after them is taken to be like the others. */
    double estimate(long nowPs, long events) {
        double eventsLeft = -1;
        double endPs = (double) nowPs;
        for (Setup.Job job : jobs) {
            Long before = eventsAtStart.get(job.workload());
            double part = before == null || job.workload().hasEnded() ? 0 : partDone(job, nowPs);
            if (before != null && part > 0) {
                eventsLeft = Math.max(eventsLeft, (double) (events - before) * (1 - part) / part);
                endPs = Math.max(endPs, (double) job.startPs() + (double) (nowPs - job.startPs()) / part);
            }
        }
        if (eventsLeft >= 0 && events > 0) {
            int started = eventsAtStart.size();
            done = (double) events / ((double) events + eventsLeft) * started / (started + startingAfter(endPs));
        }
        return done;
    }

    /** Of a workload that runs; 0 if it cannot tell. Background load lasts at least until the last start. */
    private double partDone(Setup.Job job, long nowPs) {
        double ranPs = (double) (nowPs - job.startPs());
        double part = !job.workload().isBackground()
                ? job.workload().progress()
                : nowPs < lastStartPs ? ranPs / (double) (lastStartPs - job.startPs()) : 0;
        return part > 0 ? Math.min(1, Math.max(part, ranPs / (double) Math.max(1, limitPs - job.startPs()))) : 0;
    }

    private int startingAfter(double timePs) {
        int count = 0;
        for (Setup.Job job : jobs) {
            count += job.startPs() > Math.round(timePs) && job.startPs() <= limitPs ? 1 : 0;
        }
        return count;
    }
}
