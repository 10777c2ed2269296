package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.BitSet;

/** When a workload ran. */
final class Span {
    final Workload workload;
    final long startPs;
    long endPs = Long.MAX_VALUE;

    private final BitSet adapters = new BitSet();
    private int flowsSeen;

    Span(Workload workload, long startPs) {
        this.workload = workload;
        this.startPs = startPs;
    }

    /** Whether any flow so far begins or ends at the host. */
    boolean uses(Host host) {
        if (flowsSeen != workload.flows().size()) {
            flowsSeen = workload.flows().size();
            for (Workload.Flow flow : workload.flows()) {
                adapters.set(flow.from().node().index());
                adapters.set(flow.to().node().index());
            }
        }
        for (Node adapter : host.adapters()) {
            if (adapters.get(adapter.index())) {
                return true;
            }
        }
        return false;
    }
}
