package io.ibemu.harness.internal.workloads;

import io.ibemu.core.InputException;

/** A workload whose settings have been read and checked, and that has no hosts yet. */
@FunctionalInterface
public interface WorkloadPlan {
    /**
     * Puts it on a cluster, before any time passes.
     *
     * @throws InputException if it does not fit that cluster
     */
    Workload place(WorkloadContext context);
}
