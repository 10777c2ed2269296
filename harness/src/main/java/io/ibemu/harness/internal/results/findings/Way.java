package io.ibemu.harness.internal.results.findings;

import io.ibemu.harness.internal.workloads.Workload;
import org.jspecify.annotations.Nullable;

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

    /** The indices of the ports that the tables have it leave by. A flow within one port has none. */
    int[] exits = NOT_FOLLOWED;

    // Those of its first and last switch, if it has a choice of ports.
    @Nullable
    Fork firstFork;

    @Nullable
    Fork lastFork;

    // For Carriages: what its receiver had had when it began, and the workload for which the rest was last read.
    long earlierSpreadBytes;
    long earlierRdmaBytes;
    long earlierInOrderBytes;

    @Nullable
    Span readFor;

    // Whether some of its data was spread, whether some kept to the tables, and whether that was mostly RDMA.
    boolean isSpread;
    boolean keepsPath;
    boolean keepsRdma;

    Way(Span span, Workload.Flow flow, int number) {
        this.span = span;
        this.flow = flow;
        this.number = number;
        toPort = flow.to().index();
        fromNode = flow.from().node().index();
        toNode = flow.to().node().index();
    }
}
