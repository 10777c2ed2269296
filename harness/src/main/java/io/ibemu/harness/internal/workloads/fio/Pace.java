package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import io.ibemu.harness.internal.workloads.skipping.Arrears;
import io.ibemu.harness.internal.workloads.skipping.Skip;

/** When a thread's rate allows the next I/O of one direction. */
final class Pace {
    private final FioJob.Direction direction;
    private final Arrears arrears = new Arrears();

    /** 0 unless its I/Os come evenly. */
    final long periodPs;

    private long duePs;

    Pace(FioJob.Direction direction, boolean poisson, long startPs) {
        long shortestPs = direction.intervalPs(direction.sizes().smallestBytes());
        periodPs =
                !poisson && shortestPs == direction.intervalPs(direction.sizes().largestBytes()) ? shortestPs : 0;
        this.direction = direction;
        duePs = startPs;
    }

    long duePs() {
        return duePs;
    }

    boolean holdsBack(long nowPs) {
        if (duePs > nowPs) {
            arrears.waited();
        }
        return duePs > nowPs;
    }

    void putOff(long lengthPs) {
        duePs += lengthPs;
    }

    void mark(long nowPs) {
        arrears.mark(nowPs - duePs);
    }

    /** The I/Os after which a thread that did so many in the sample will have caught up. */
    long left(long nowPs, long inSample) {
        return isCapped() ? arrears.left(nowPs - duePs, inSample) : FioJob.UNLIMITED;
    }

    /** The skip has just ended. */
    void skip(long nowPs, Skip skip) {
        if (isCapped()) {
            duePs += skip.lengthPs();
            duePs -= arrears.gainPs(nowPs - duePs, periodPs, skip);
        }
    }

    private boolean isCapped() {
        return direction.bytesPerSecond() > 0;
    }
}
