package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is true of the cables whatever they carry. */
final class Cables {
    private final Topology topology;
    private @Nullable Set<Port> degraded;

    Cables(Topology topology) {
        this.topology = topology;
    }

    /** Whether the topology has a link below the rate that it is meant to have. */
    boolean isDegraded(Link link) {
        if (degraded == null) {
            degraded = OpenSmModule.degradedLinks(topology);
        }
        return degraded.contains(link.port);
    }
}
