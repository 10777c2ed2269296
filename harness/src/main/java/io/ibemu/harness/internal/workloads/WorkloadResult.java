package io.ibemu.harness.internal.workloads;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one workload measured.
 *
 * @param error why it failed or did not finish; null if it did
 */
public record WorkloadResult(
        String name, List<Row> rows, @Nullable String error) {
    public WorkloadResult {
        rows = List.copyOf(rows);
    }

    public WorkloadResult(String name, List<Row> rows) {
        this(name, rows, null);
    }
}
