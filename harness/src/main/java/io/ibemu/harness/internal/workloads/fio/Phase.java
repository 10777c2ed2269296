package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.verbs.kapi.NvmeModule;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.nvme.NvmeController;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The jobs between two stonewalls. They run to their end, unless that is further off than a warm-up and a sample. A
 * sample must be long enough in three ways: in time, in pages moved, and in turns of all the queues. The warm-up is a
 * quarter of it.
 */
final class Phase {
    private static final int SAMPLE_PAGES = 20_000;
    private static final int SAMPLE_TURNS = 4;
    private static final int PAGE_BYTES = 4096;
    private static final double WARM_UP_SHARE = 0.25;

    /** A slow job waits for its pages for at most this many times the sample's length. */
    private static final int LONGEST_STRETCH = 600;

    /** The totals at a moment. */
    private record Mark(long timePs, long ios, long pages, long hostInterrupts, long targetInterrupts) {}

    private final Workload workload;
    private final WorkloadContext context;
    private final List<FioJob> jobs;
    private final List<Client> clients;
    private final long samplePs;
    private final Runnable onEnd;
    private final List<Group> groups = new ArrayList<>();
    private final List<JobThread> threads = new ArrayList<>();
    private final Mark start;
    private @Nullable Mark warm;
    private @Nullable Mark cut;
    private long lastStartDelayPs;
    private long depth;
    private long ios;
    private long pages;
    private int running;

    Phase(
            Workload workload,
            WorkloadContext context,
            List<FioJob> jobs,
            List<Client> clients,
            long samplePs,
            Runnable onEnd) {
        this.workload = workload;
        this.context = context;
        this.jobs = jobs;
        this.clients = clients;
        this.samplePs = samplePs;
        this.onEnd = onEnd;
        start = mark();
    }

    void start() {
        int place = 0;
        Group shared = null;
        for (FioJob job : jobs) {
            if (shared == null || !job.reporting().grouped() || job.reporting().newGroup()) {
                groups.add(new Group(job));
            }
            Group group = groups.get(groups.size() - 1);
            shared = job.reporting().grouped() ? group : null;
            long delayPs = startDelayPs(job);
            for (int clone = 0; clone < job.threads().clones(); clone++, place++) {
                for (Client client : clients) {
                    JobThread thread = new JobThread(
                            this,
                            job,
                            group,
                            client.controller(),
                            client.coreOf(job, place, context.notes()),
                            context.random(job.name() + " " + threads.size()));
                    threads.add(thread);
                    running++;
                    depth += job.threads().depth();
                    thread.start(delayPs);
                }
            }
        }
    }

    double progress() {
        return Math.max(0, Math.min(1, samplesSince(start) / (1 + WARM_UP_SHARE)));
    }

    String waitingFor() {
        return running + " fio jobs have not ended, with "
                + threads.stream().mapToInt(JobThread::inFlight).sum() + " I/Os in flight";
    }

    void stop() {
        cut = mark();
        threads.forEach(JobThread::stop);
    }

    void completed(int bytes) {
        workload.delivered(bytes);
        ios++;
        pages += (bytes - 1) / PAGE_BYTES + 1;
        if (warm == null) {
            if (samplesSince(start) >= WARM_UP_SHARE && workload.nowPs() - start.timePs() >= lastStartDelayPs) {
                endWarmUp();
            }
        } else if (cut == null && samplesSince(warm) >= 1) {
            note("is shortened to a steady sample of " + since(warm) + ", after "
                    + Quantities.formatPicos((double) (warm.timePs() - start.timePs())) + " of warm-up");
            stop();
        }
    }

    void threadEnded() {
        if (--running == 0) {
            if (!workload.hasEnded()) {
                report();
            }
            onEnd.run();
        }
    }

    private long startDelayPs(FioJob job) {
        long delayPs = Math.min(job.pacing().startDelayPs(), samplePs);
        if (delayPs < job.pacing().startDelayPs()) {
            context.notes()
                    .add(
                            job.origin(),
                            "the startdelay of job " + job.name() + " is shortened to "
                                    + Quantities.formatPicos((double) delayPs));
        }
        lastStartDelayPs = Math.max(lastStartDelayPs, delayPs);
        return delayPs;
    }

    private double samplesSince(Mark mark) {
        double byTime = (double) (workload.nowPs() - mark.timePs()) / (double) samplePs;
        double byPages = Math.max((double) (pages - mark.pages()) / SAMPLE_PAGES, byTime / LONGEST_STRETCH);
        double byTurns = (double) (ios - mark.ios()) / (double) (SAMPLE_TURNS * depth);
        return Math.min(byTime, Math.min(byPages, byTurns));
    }

    private void endWarmUp() {
        warm = mark();
        groups.forEach(group -> group.warm(workload.nowPs()));
        boolean rampCut = false;
        for (JobThread thread : threads) {
            rampCut |= thread.cutRamp();
        }
        if (rampCut) {
            note("has its ramp_time shortened to " + since(start));
        }
    }

    private void report() {
        Mark from = cut != null && warm != null ? warm : start;
        Mark to = cut != null ? cut : mark();
        double counted = (double) Math.max(1, to.ios() - from.ios());
        for (Group group : groups) {
            for (Row row : group.rows()) {
                workload.addRow(row.with(
                                "host_irq_per_io", (double) (to.hostInterrupts() - from.hostInterrupts()) / counted)
                        .with("target_irq_per_io", (double) (to.targetInterrupts() - from.targetInterrupts()) / counted)
                        .with("start_ms", (double) start.timePs() / Time.MILLISECOND));
            }
        }
    }

    private Mark mark() {
        return new Mark(
                workload.nowPs(), ios, pages, interrupts(NvmeController::host), interrupts(NvmeController::target));
    }

    private long interrupts(Function<NvmeController, IbDevice> side) {
        return clients.stream()
                .map(Client::controller)
                .map(side)
                .distinct()
                .mapToLong(NvmeModule::interrupts)
                .sum();
    }

    private String since(Mark mark) {
        return Quantities.formatPicos((double) (workload.nowPs() - mark.timePs()));
    }

    private void note(String what) {
        FioJob first = jobs.get(0);
        context.notes()
                .add(
                        first.origin(),
                        "job " + first.name() + (jobs.size() > 1 ? ", with those beside it, " : " ") + what
                                + "; raise the workload's 'sample' to run more of it");
    }
}
