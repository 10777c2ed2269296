package io.ibemu.harness.internal.workloads;

import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.nio.file.Path;
import java.util.List;

/** A way to say what a workload does, asked for by its key. A table has exactly one. */
public interface WorkloadKind {
    /** Such as {@code command} or {@code pattern}. */
    String key();

    /** Reads that key's value, any files that it names, and the table's other keys. */
    WorkloadPlan read(Setting value, WorkloadTable table);

    /** The files that {@link #read} would read, for journals and sweeps. A name that is no file is left out. */
    List<Path> files(Setting value);
}
