package io.ibemu.harness.internal.workloads;

import io.ibemu.harness.internal.input.WorkloadTable;

/** A way to say what a workload does, asked for by its key. A table has exactly one. */
public interface WorkloadKind {
    /** Such as {@code command} or {@code pattern}. */
    String key();

    /** Reads that key's value, any files that it names, and the table's other keys. */
    WorkloadPlan read(WorkloadTable table);
}
