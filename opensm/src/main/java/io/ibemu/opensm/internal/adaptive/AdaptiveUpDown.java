package io.ibemu.opensm.internal.adaptive;

import io.ibemu.opensm.internal.minhop.Balancer;
import io.ibemu.opensm.internal.minhop.UpDown;
import io.ibemu.opensm.internal.minhop.UpDownExits;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.Unroutable;

/** The tables of {@code updn}, and groups of all the ports that it could as well have taken. */
public final class AdaptiveUpDown implements RoutingEngine {

    @Override
    public String name() {
        return "ar_updn";
    }

    @Override
    public Routes route(RoutingJob job) throws Unroutable {
        UpDownExits exits = UpDown.exits(job);
        return TreeGroups.write(job.graph(), exits, Balancer.fill(job, exits));
    }
}
