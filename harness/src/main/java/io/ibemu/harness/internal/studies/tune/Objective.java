package io.ibemu.harness.internal.studies.tune;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.RunResult;
import java.util.List;

/**
 * Turns a run into one number.
 *
 * @param workloads those that count; empty for all
 */
record Objective(Goal goal, List<String> workloads) {
    boolean counts(String workload) {
        return workloads.isEmpty() || workloads.contains(workload);
    }

    boolean concerns(RunFinding finding) {
        return finding.workloads().isEmpty() || finding.workloads().stream().anyMatch(this::counts);
    }

    /**
     * Higher is better: Gb/s, or the inverse of p99. It is the geometric mean over the rows, so that a small workload
     * weighs as much as a large one and starving it does not pay. A run in which any workload failed has 0.
     */
    double merit(RunResult result) {
        if (result.failed()) {
            return 0;
        }
        double meanLog = result.workloads().stream()
                .filter(workload -> counts(workload.name()))
                .flatMap(workload -> workload.rows().stream())
                .flatMapToDouble(row -> goal.of(row).stream())
                .map(StrictMath::log)
                .average()
                .orElseThrow(() -> new InputException(
                        Origin.of("--for " + goal),
                        "no workload here measures that; add one that does, such as ib_send_lat"));
        return StrictMath.exp(goal == Goal.THROUGHPUT ? meanLog : -meanLog);
    }
}
