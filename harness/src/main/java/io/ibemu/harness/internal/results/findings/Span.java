package io.ibemu.harness.internal.results.findings;

import io.ibemu.harness.internal.workloads.Workload;

/** When a workload ran. */
final class Span {
    final Workload workload;

    /** Its place among the run's workloads, in order of their start. */
    final int number;

    final long startPs;
    long endPs = Long.MAX_VALUE;

    Span(Workload workload, int number, long startPs) {
        this.workload = workload;
        this.number = number;
        this.startPs = startPs;
    }

    boolean hasEnded() {
        return endPs != Long.MAX_VALUE;
    }

    /** Whether it has run at any time since another started. */
    boolean ranBeside(Span other) {
        return this == other || endPs > other.startPs;
    }
}
