package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.harness.internal.cluster.ledger.ScenarioClock;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;

/** One thread's ramp and runtime, by which its meter opens and closes. */
final class Lifetime {
    private final JobRun run;
    private final IoSource source;
    private final Meter meter;
    private final ScenarioClock clock;
    private final Runnable onEnd;
    private final ScenarioClock.Alarm edge;
    private long endPs = FioJob.UNLIMITED;
    private boolean inRamp;

    Lifetime(JobRun run, IoSource source, Meter meter, Runnable onEnd) {
        this.run = run;
        this.source = source;
        this.meter = meter;
        this.onEnd = onEnd;
        clock = run.clock();
        edge = clock.alarm(this::reachEdge);
    }

    void start() {
        long startPs = source.startPs();
        meter.open(startPs);
        inRamp = run.rampPs() > 0;
        if (inRamp) {
            edge.setAfter(startPs + run.rampPs() - clock.nowPs());
        } else {
            startRuntime(startPs);
        }
    }

    /** From when the thread issues no more. */
    long endPs() {
        return endPs;
    }

    boolean inRamp() {
        return inRamp;
    }

    /** Issues no more. */
    void terminate() {
        edge.cancel();
        endPs = Math.min(endPs, clock.nowPs());
        onEnd.run();
    }

    /** The thread has ended. */
    void finish() {
        edge.cancel();
    }

    /** The measurement ends with the runtime, unless a sync may outlast that, which fio counts. */
    private void reachEdge() {
        if (!inRamp) {
            if (!run.job().cachesWrites()) {
                meter.close(clock.nowPs());
            }
            onEnd.run();
        } else if (!meter.isClosed()) {
            inRamp = false;
            source.endRamp();
            meter.open(clock.nowPs());
            startRuntime(clock.nowPs());
        }
    }

    private void startRuntime(long atPs) {
        if (run.runtimePs() != FioJob.UNLIMITED) {
            endPs = atPs + run.runtimePs();
            edge.setAfter(endPs - clock.nowPs());
        }
    }
}
