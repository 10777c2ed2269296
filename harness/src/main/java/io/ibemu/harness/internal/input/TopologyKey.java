package io.ibemu.harness.internal.input;

import io.ibemu.core.Memo;
import io.ibemu.core.topology.Topology;

/**
 * All that decides one step towards a run's topology, as resolved values. Runs with equal keys get the very same
 * topology, which is what lets them share its routes.
 */
interface TopologyKey extends Memo.Key<Topology> {
    /** Generous, since a key may hold the topology of the step before. */
    int BYTES_PER_PORT = 160;

    @Override
    default long bytes(Topology topology) {
        return bytesOf(topology);
    }

    static long bytesOf(Topology topology) {
        return (long) BYTES_PER_PORT * topology.ports().size();
    }
}
