package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The jobs between two stonewalls, on all hosts. */
final class Phase {
    private final Fio fio;
    private final WorkloadContext context;
    private final List<Client> clients;
    private final Schedule schedule;
    private final List<JobRun> runs = new ArrayList<>();
    private final Interrupts atStart;
    private final ModerationWatch moderation;
    private int runsLeft;

    Phase(Fio fio, WorkloadContext context, List<Client> clients, Schedule schedule) {
        this.fio = fio;
        this.context = context;
        this.clients = clients;
        this.schedule = schedule;
        moderation = new ModerationWatch(
                context, clients, schedule.entries().stream().anyMatch(entry -> entry.job.overlapsIos()));
        atStart = Interrupts.soFar(context.ledger(), clients);
        for (Schedule.Entry entry : schedule.entries()) {
            clients.forEach(client -> entry.runs.add(new JobRun(this, entry, client)));
            runs.addAll(entry.runs);
            runsLeft += entry.writer == null ? clients.size() : 0;
        }
    }

    Fio fio() {
        return fio;
    }

    ScenarioClock clock() {
        return context.clock();
    }

    ModerationWatch moderation() {
        return moderation;
    }

    long seed() {
        return context.testbed().seed();
    }

    /** A delay counts from the start of fio. */
    void start(long fioStartPs) {
        for (Schedule.Entry entry : schedule.entries()) {
            if (entry.writer != null) {
                continue;
            }
            long delayPs = fioStartPs + entry.job.timing().start().delayPs() - fio.nowPs();
            if (delayPs <= 0) {
                entry.runs.forEach(JobRun::obstacleGone);
            } else {
                clock().after(delayPs, () -> entry.runs.forEach(JobRun::obstacleGone));
            }
        }
    }

    /** The part done, in which each job counts by its expected length. */
    double progress() {
        double donePs = 0;
        double allPs = 0;
        for (Schedule.Entry entry : schedule.entries()) {
            donePs += entry.expectedPs * entry.progress(fio.nowPs());
            allPs += entry.expectedPs;
        }
        return donePs / allPs;
    }

    String waitingFor() {
        int inFlight = runs.stream().mapToInt(JobRun::inFlight).sum();
        return runsLeft + " fio jobs have not ended, with " + inFlight + " I/Os in flight";
    }

    void stop() {
        runs.forEach(JobRun::terminate);
    }

    /** A thread has ended its last turn. */
    void threadEnded(JobRun run) {
        if (fio.endsGroups()) {
            for (Schedule.Entry entry : schedule.entries()) {
                if (entry.group == run.entry().group) {
                    entry.runs.get(run.client().number()).terminate();
                }
            }
        }
    }

    /** A job has ended on one host, with any pass that verifies it. */
    void runEnded(JobRun run) {
        Schedule.Entry job = Objects.requireNonNullElse(run.entry().writer, run.entry());
        for (Schedule.Entry follower : job.followers) {
            follower.runs.get(run.client().number()).obstacleGone();
        }
        if (--runsLeft == 0 && !fio.hasEnded()) {
            report();
            fio.phaseEnded();
        }
    }

    private void report() {
        Interrupts interrupts = Interrupts.soFar(context.ledger(), clients).since(atStart);
        long ios = schedule.entries().stream().mapToLong(Schedule.Entry::ios).sum();
        for (List<Schedule.Entry> entries : schedule.reports()) {
            FioJob first = entries.get(0).job;
            if (first.timing().extent().rampPs() > 0 && entries.get(0).latencies.endedInRamp()) {
                context.notes()
                        .add(
                                first.origin(),
                                "job " + first.name() + " ended within its ramp_time, so all of it counts");
            }
            Report report = new Report(entries, context.notes());
            for (Row row : report.rows()) {
                fio.addRow(interrupts.addTo(row, ios).with("start_ms", report.startMs()));
            }
        }
    }
}
