package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.verbs.kapi.nvme.BlockRequest;
import io.ibemu.verbs.kapi.nvme.NvmeController;
import io.ibemu.verbs.kapi.nvme.NvmeQueue;
import java.util.ArrayDeque;

/** One clone of a job. A slice submits one I/O if it may, or else reaps one. With neither to do, it sleeps. */
final class JobThread extends Task {
    private enum Step {
        SUBMIT,
        REAP,
        NOTHING
    }

    private final class Io implements BlockRequest {
        boolean write;
        int bytes;
        long startPs;

        @Override
        public boolean isWrite() {
            return write;
        }

        @Override
        public int bytes() {
            return bytes;
        }

        @Override
        public void completed() {
            completed.addLast(this);
            wake();
        }
    }

    private final Phase phase;
    private final FioJob job;
    private final Group group;
    private final NvmeQueue queue;

    private final RandomStream random;
    private final EventLoop loop;
    private final Timer alarm;
    private final ArrayDeque<Io> spare = new ArrayDeque<>();
    private final ArrayDeque<Io> completed = new ArrayDeque<>();
    private Step step = Step.NOTHING;
    private long stepStartPs;
    private int inFlight;
    private boolean nextIsWrite;
    private int nextBytes;
    private long readDuePs;
    private long writeDuePs;
    private long thinksUntilPs;

    /** The end of the ramp, from which the job's limits and figures count. */
    private long measuredFromPs;

    private long issuedBytes;
    private long issuedIos;
    private boolean asleep;
    private boolean stopped;
    private boolean ended;

    JobThread(Phase phase, FioJob job, Group group, NvmeController controller, Cpu cpu, RandomStream random) {
        super(cpu, Priority.THREAD);
        this.phase = phase;
        this.job = job;
        this.group = group;
        this.random = random;
        queue = controller.queueOf(cpu, job.threads().polled());

        loop = controller.host().machine().loop();
        alarm = new Timer(loop, this::wake);
    }

    void start(long delayPs) {
        readDuePs = loop.nowPs() + delayPs;
        writeDuePs = readDuePs;
        measuredFromPs = readDuePs + job.extent().rampPs();
        chooseNext();
        alarm.setAfter(delayPs);
    }

    /** Ends the ramp now, and tells whether it was still going. */
    boolean cutRamp() {
        if (ended || measuredFromPs <= loop.nowPs() || job.extent().rampPs() == 0) {
            return false;
        }
        measuredFromPs = loop.nowPs();
        return true;
    }

    /** Issues no more, and counts no more. */
    void stop() {
        if (!ended) {
            stopped = true;
            group.cut(measuredFromPs, loop.nowPs());
            wake();
        }
    }

    int inFlight() {
        return inFlight;
    }

    @Override
    protected long begin() {
        stepStartPs = loop.nowPs();
        if (inFlight < job.threads().depth() && hasMore() && duePs() <= stepStartPs) {
            step = Step.SUBMIT;
        } else if (!completed.isEmpty()) {
            step = Step.REAP;
        } else {
            step = Step.NOTHING;
            return 0;
        }
        long wakePs = asleep && !job.threads().polled() ? queue.wakePs() : 0;
        asleep = false;
        if (step == Step.REAP) {
            return wakePs + queue.reapPs();
        }
        stepStartPs += wakePs;
        return wakePs + queue.submitPs(nextBytes);
    }

    @Override
    protected boolean finish() {
        switch (step) {
            case SUBMIT -> submit();
            case REAP -> reap();
            case NOTHING -> rest();
        }
        return step != Step.NOTHING;
    }

    private boolean hasMore() {
        FioJob.Extent extent = job.extent();
        return !stopped
                && issuedBytes < extent.bytes()
                && issuedIos < extent.ios()
                && loop.nowPs() - measuredFromPs < extent.runtimePs();
    }

    /** After a ramp the queue is already full, so counting its last drain as well would overstate a short run's rate. */
    private long measuredUntilPs() {
        FioJob.Extent extent = job.extent();
        return extent.rampPs() == 0 || extent.runtimePs() == FioJob.UNLIMITED
                ? FioJob.UNLIMITED
                : measuredFromPs + extent.runtimePs();
    }

    private long duePs() {
        return Math.max(thinksUntilPs, nextIsWrite ? writeDuePs : readDuePs);
    }

    /** As in fio, a direction that its rate holds back gives way to the other, whatever the mix. */
    private void chooseNext() {
        int reads = job.mix().readPercent();
        boolean mixed = reads > 0 && reads < 100;
        nextIsWrite = mixed ? random.nextInt(100) >= reads : reads == 0;
        if (mixed && (nextIsWrite ? writeDuePs : readDuePs) > loop.nowPs()) {
            nextIsWrite = writeDuePs < readDuePs;
        }
        nextBytes =
                (nextIsWrite ? job.mix().writes() : job.mix().reads()).sizes().draw(random);
    }

    private void submit() {
        Io io = spare.isEmpty() ? new Io() : spare.removeLast();
        io.write = nextIsWrite;
        io.bytes = nextBytes;
        io.startPs = job.reporting().totalLatency() ? Math.min(stepStartPs, loop.nowPs()) : loop.nowPs();
        inFlight++;
        if (loop.nowPs() >= measuredFromPs) {
            issuedBytes += io.bytes;
            issuedIos++;
        }
        long intervalPs = (io.write ? job.mix().writes() : job.mix().reads()).intervalPs(io.bytes);
        if (job.pacing().poisson()) {
            intervalPs = Math.min(random.nextExponential(intervalPs), FioJob.UNLIMITED / 4);
        }
        if (io.write) {
            writeDuePs += intervalPs;
        } else {
            readDuePs += intervalPs;
        }
        // fio waits for its I/O before it thinks.
        thinksUntilPs = job.pacing().thinkPs() > 0 ? FioJob.UNLIMITED : 0;
        queue.submit(io);
        chooseNext();
    }

    private void reap() {
        Io io = completed.removeFirst();
        inFlight--;
        spare.addLast(io);
        if (job.pacing().thinkPs() > 0) {
            thinksUntilPs = loop.nowPs() + job.pacing().thinkPs();
        }
        if (!stopped && loop.nowPs() >= measuredFromPs && loop.nowPs() <= measuredUntilPs()) {
            group.record(io.write, io.bytes, loop.nowPs() - io.startPs);
        }
        phase.completed(io.bytes);
    }

    private void rest() {
        asleep = true;
        if (hasMore()) {
            if (inFlight < job.threads().depth() && duePs() != FioJob.UNLIMITED) {
                long untilDuePs = duePs() - loop.nowPs();
                long runtimePs = job.extent().runtimePs();
                alarm.setAfter(Math.max(
                        0,
                        runtimePs == FioJob.UNLIMITED
                                ? untilDuePs
                                : Math.min(untilDuePs, measuredFromPs - loop.nowPs() + runtimePs)));
            }
        } else if (inFlight == 0 && !ended) {
            ended = true;
            alarm.release();
            if (!stopped) {
                group.ran(measuredFromPs, Math.min(loop.nowPs(), measuredUntilPs()));
            }
            phase.threadEnded();
        }
    }
}
