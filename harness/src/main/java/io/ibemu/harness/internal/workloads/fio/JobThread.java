package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.verbs.kapi.nvme.NvmeController;
import io.ibemu.verbs.kapi.nvme.NvmeQueue;
import java.util.ArrayDeque;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One clone of a job. A slice submits one I/O, reaps one, or works on data. With none of those to do, it sleeps. */
final class JobThread extends Task {
    private enum Step {
        SUBMIT,
        REAP,
        WORK,
        SLEEP
    }

    private final JobRun run;
    private final FioJob job;
    private final IoSource source;
    private final Client.Place place;
    private final IoPath path;
    private final Submitter submitter;
    private final Meter meter;
    private final long wakePs;
    private final long checksumRate;
    private final long prepareRate;
    private final ScenarioClock clock;
    private final Outages outages;
    private final Lifetime lifetime;
    private final ThreadStrand strand;

    /** Null if its I/O is direct. */
    private final @Nullable WriteBack writeBack;

    private final ArrayDeque<Io> spare = new ArrayDeque<>();
    private Step step = Step.SLEEP;

    /** An I/O that waits for its rate, or for its data. */
    private @Nullable Io chosen;

    private long workPs;
    private long pausePs;
    private long reapedAtPs;
    private boolean mayThink;
    private boolean thinks;
    private boolean asleep;
    private boolean ended;

    JobThread(JobRun run, IoSource source, NvmeController controller, Client.Place place) {
        super(place.cpu(), Priority.THREAD);
        this.run = run;
        this.source = source;
        this.place = place;
        job = run.job();
        FioJob.Queueing queueing = job.queueing();
        NvmeQueue queue = controller.queueOf(cpu(), queueing.polled());
        FioCosts costs = FioCosts.of(controller.host());
        writeBack = queueing.buffered() ? new WriteBack(run) : null;
        path = writeBack != null
                ? new PageCache(cpu(), queue, costs, job, writeBack, this::wakeToEnd)
                : new DirectPath(queue, queueing.pinned() ? costs.mapRate : ByteRate.UNLIMITED);
        submitter = new Submitter(job, path, costs.systemCallPs);
        meter = new Meter(path);
        wakePs = queueing.polled() ? 0 : queue.wakePs();
        checksumRate = costs.checksumRate(job.load().data().checksum());
        prepareRate = checksumRate + (job.load().data().refills() ? costs.refillRate : ByteRate.UNLIMITED);
        clock = run.clock();
        outages = run.client().outages();
        lifetime = new Lifetime(run, source, meter, this::interrupt);
        strand = new ThreadStrand(run, source, meter, lifetime, path, this::wake);
    }

    void start() {
        lifetime.start();
        strand.start(source.startPs() - clock.nowPs());
    }

    Lifetime lifetime() {
        return lifetime;
    }

    Meter meter() {
        return meter;
    }

    int inFlight() {
        return submitter.held();
    }

    @Override
    protected String name() {
        return "fio " + job.name() + ", " + step.name().toLowerCase(Locale.ROOT);
    }

    @Override
    protected long begin() {
        step = nextStep();
        long costPs = switch (step) {
            case SUBMIT -> submitter.submitPs();
            case REAP -> submitter.reapPs();
            case WORK -> workPs;
            case SLEEP -> 0;
        };
        costPs += asleep && step != Step.SLEEP ? wakePs : 0;
        asleep = step == Step.SLEEP;
        return costPs;
    }

    @Override
    protected boolean finish() {
        switch (step) {
            case SUBMIT -> submitter.submit(outages.latencyClockPs());
            case REAP -> reap();
            case WORK -> workPs = 0;
            case SLEEP -> {}
        }
        return step != Step.SLEEP;
    }

    private Step nextStep() {
        if (ended) {
            return Step.SLEEP;
        }
        while (workPs == 0) {
            switch (submitter.need()) {
                case SUBMIT -> {
                    return Step.SUBMIT;
                }
                case REAP -> {
                    return Step.REAP;
                }
                case WAIT -> {
                    return Step.SLEEP;
                }
                case NOTHING -> {
                    if (!advance(clock.nowPs())) {
                        return Step.SLEEP;
                    }
                }
            }
        }
        return Step.WORK;
    }

    /** Takes the next decision, or returns false to sleep. Before it thinks or waits for its rate, fio drains its queue. */
    private boolean advance(long nowPs) {
        long endsAtPs = lifetime.endPs();
        if (mayThink) {
            mayThink = false;
            if (source.takePause(nowPs)) {
                thinks = true;
                pause(job.timing().thinking().pausePs());
            }
        } else if (pausePs > 0) {
            strand.rest(pausePs, thinks ? Cycles.Kind.PAUSE : Cycles.Kind.PACE);
            workPs = thinks ? Math.max(0, Math.min(job.timing().thinking().spinPs(), endsAtPs - nowPs)) : 0;
            thinks = false;
            pausePs = 0;
        } else if (nowPs < endsAtPs && strand.sleeps()) {
            return false;
        } else if (nowPs >= endsAtPs || (chosen == null && !source.hasMore())) {
            return windUp(nowPs);
        } else if (chosen == null) {
            choose(nowPs);
        } else {
            enqueue(chosen);
        }
        return true;
    }

    private void choose(long nowPs) {
        Io io = freeIo();
        chosen = io;
        long duePs = source.choose(io, nowPs);
        workPs = io.write ? ByteRate.picos(prepareRate, io.bytes) : 0;
        if (duePs > nowPs) {
            pause(duePs - nowPs);
        }
    }

    private void enqueue(Io io) {
        chosen = null;
        io.startPs = outages.latencyClockPs() + (asleep ? wakePs : 0);
        mayThink = !io.isFlush();
        submitter.add(io);
        if (writeBack != null && io.isFlush() && !io.routine) {
            strand.end();
            writeBack.begin();
        }
    }

    private void pause(long lengthPs) {
        pausePs = lengthPs;
        submitter.drain();
    }

    private boolean windUp(long nowPs) {
        if (submitter.held() > 0) {
            submitter.drain();
            return true;
        }
        if (source.takeLastFlush()) {
            Io io = freeIo();
            IoSource.flush(io, false);
            enqueue(io);
            return true;
        }
        meter.close(nowPs);
        if (path.isIdle()) {
            ended = true;
            strand.stop();
            place.release().run();
            lifetime.finish();
            run.threadEnded();
        }
        return false;
    }

    private void reap() {
        if (submitter.startsReaping()) {
            reapedAtPs = outages.latencyClockPs();
        }
        Io io = submitter.reap();
        spare.addLast(io);
        source.reaped(io);
        if (!io.isFlush()) {
            meter.reaped(io);
            workPs = io.verifies ? ByteRate.picos(checksumRate, io.bytes) : 0;
            run.entry().latencies.record(io, reapedAtPs - io.startPs, lifetime.inRamp());
            run.entry().count(1, io.bytes);
            run.fio().delivered(io.bytes);
            strand.completed();
        } else if (writeBack != null && !io.routine) {
            writeBack.end();
            strand.begin();
        }
    }

    private void interrupt() {
        strand.interrupt();
    }

    private void wakeToEnd() {
        if (meter.isClosed()) {
            wake();
        }
    }

    private Io freeIo() {
        if (!spare.isEmpty()) {
            return spare.removeLast();
        }
        Io io = new Io(completed -> {
            submitter.completed(completed);
            wake();
        });
        meter.add(io);
        return io;
    }
}
