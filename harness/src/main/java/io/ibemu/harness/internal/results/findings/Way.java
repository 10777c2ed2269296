package io.ibemu.harness.internal.results.findings;

import io.ibemu.harness.internal.workloads.Workload;

/** A flow of a workload that has started, and where it goes. */
final class Way {
    private static final int[] NOT_FOLLOWED = {};

    final Span span;
    final Workload.Flow flow;

    /** Its place among the run's flows, in order of their first use. */
    final int number;

    // The indices of its last port and of its adapters, which are far apart in memory by the time that it is judged.
    final int toPort;
    final int fromNode;
    final int toNode;

    /** The indices of the ports that it leaves by. A flow within one port has none. */
    int[] exits = NOT_FOLLOWED;

    Way(Span span, Workload.Flow flow, int number) {
        this.span = span;
        this.flow = flow;
        this.number = number;
        toPort = flow.to().index();
        fromNode = flow.from().node().index();
        toNode = flow.to().node().index();
    }
}
