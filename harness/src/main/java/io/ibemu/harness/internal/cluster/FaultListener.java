package io.ibemu.harness.internal.cluster;

import io.ibemu.harness.internal.input.ScheduledFault;

/** Hears how a scenario's faults go, on the host loop. */
public interface FaultListener {
    /** A fault is about to take effect: for the first time, as a repeat, or after an {@code up} has ended. */
    default void began(ScheduledFault fault) {}

    /** A fault has ended, or been lifted from all its places. */
    default void ended(ScheduledFault fault) {}

    /** The hardware is as the faults now say, or the fabric has taken a step in its recovery. */
    default void changed() {}
}
