package io.ibemu.opensm.internal.adaptive;

import io.ibemu.opensm.internal.ftree.FatTree;
import io.ibemu.opensm.internal.minhop.UpDownExits;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.Unroutable;
import java.util.Map;

/** The tables of {@code ftree}, and groups of all the ports on shortest ways through its tree. Unlike OpenSM, it does not take SHARP's aggregation nodes for hosts. */
public final class AdaptiveFatTree implements RoutingEngine {

    @Override
    public String name() {
        return "ar_ftree";
    }

    @Override
    public Routes route(RoutingJob job) throws Unroutable {
        FatTree.Routed tree = FatTree.routed(job, port -> !port.node().isAggregationNode());
        return new TreeGroups(job.graph(), new UpDownExits(job.graph(), tree.roots(), Map.of(), false))
                .addTo(tree.routes());
    }
}
