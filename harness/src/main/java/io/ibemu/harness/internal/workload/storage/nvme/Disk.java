package io.ibemu.harness.internal.workload.storage.nvme;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Limit;
import java.util.function.Consumer;

/** What lies behind a target: a null device, or one with a fixed latency and perhaps a highest rate. */
public final class Disk implements Instrumented {
    private static final double SATURATED = 0.9;

    private final String where;
    private final long latencyPs;
    private final long intervalPs;
    private long freePs;
    private long busyPs;

    /** {@code iops} is 0 for no limit. */
    public Disk(String where, long latencyPs, long iops) {
        this.where = where;
        this.latencyPs = latencyPs;
        intervalPs = iops == 0 ? 0 : Time.SECOND / iops;
    }

    /** Whether a command ends within its submission. */
    boolean isNull() {
        return latencyPs == 0 && intervalPs == 0;
    }

    /** Books a command, and returns when it ends. Commands end in order. */
    long submit(long nowPs) {
        long startPs = Math.max(nowPs, freePs);
        freePs = startPs + intervalPs;
        busyPs += intervalPs;
        return startPs + latencyPs;
    }

    @Override
    public void limits(long elapsedPs, Consumer<Limit> out) {
        if (Limit.share(busyPs, elapsedPs) >= SATURATED) {
            out.accept(new Limit(
                    "disk",
                    where,
                    Limit.share(busyPs, elapsedPs),
                    "this target's device ran at " + Limit.percent(busyPs, elapsedPs)
                            + " of its device_iops; only a faster device or a second target helps"));
        }
    }
}
