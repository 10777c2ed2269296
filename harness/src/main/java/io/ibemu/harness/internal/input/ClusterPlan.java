package io.ibemu.harness.internal.input;

import io.ibemu.core.Revision;
import io.ibemu.opensm.Options;
import java.util.List;

/**
 * All that it takes to bring a cluster up.
 *
 * @param tavorRevision what {@code enable_quirks} does
 */
public record ClusterPlan(
        long seed,
        FabricPlan fabric,
        Options opensm,
        Revision tavorRevision,
        HostPlan hosts,
        List<ScheduledFault> faults) {}
