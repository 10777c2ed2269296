package io.ibemu.harness.internal.results.findings;

import io.ibemu.harness.internal.workloads.Workload;

/** A flow of a workload that has started, and where it goes. */
final class Way {
    private static final int[] NOT_FOLLOWED = {};

    final Span span;
    final Workload.Flow flow;

    /** Its place among the run's flows, in order of their first use. */
    final int number;

    /** The indices of the ports that it leaves by. A flow within one port has none. */
    int[] exits = NOT_FOLLOWED;

    Way(Span span, Workload.Flow flow, int number) {
        this.span = span;
        this.flow = flow;
        this.number = number;
    }
}
