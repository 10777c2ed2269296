package io.ibemu.harness.internal.workloads;

import io.ibemu.core.InputException;
import java.util.OptionalLong;
import java.util.function.Function;

/** A workload whose settings have been read and checked, and that has no hosts yet. */
@FunctionalInterface
public interface WorkloadPlan {
    /**
     * Puts it on a cluster, before any time passes.
     *
     * @throws InputException if it does not fit that cluster
     */
    Workload place(WorkloadContext context);

    /** Says what it needs of its hosts. All workloads do so before the first is placed, and so before any host boots. */
    default void reserve(WorkloadContext context) {}

    /** How long it may well run. The default time limit grows by that. */
    default long longestPs() {
        return 0;
    }

    /** A plan that reserves nothing and may well run for so long. */
    static WorkloadPlan lasting(long longestPs, Function<WorkloadContext, Workload> placing) {
        return new WorkloadPlan() {
            @Override
            public Workload place(WorkloadContext context) {
                return placing.apply(context);
            }

            @Override
            public long longestPs() {
                return longestPs;
            }
        };
    }

    /** The same workload, which is ended after so long if a time is given. */
    default WorkloadPlan limitedTo(OptionalLong limitPs) {
        WorkloadPlan plan = this;
        return new WorkloadPlan() {
            @Override
            public Workload place(WorkloadContext context) {
                Workload workload = plan.place(context);
                limitPs.ifPresent(workload::limitTo);
                return workload;
            }

            @Override
            public void reserve(WorkloadContext context) {
                plan.reserve(context);
            }

            @Override
            public long longestPs() {
                return plan.longestPs();
            }
        };
    }
}
