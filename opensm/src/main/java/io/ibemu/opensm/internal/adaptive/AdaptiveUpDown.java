package io.ibemu.opensm.internal.adaptive;

import io.ibemu.opensm.internal.minhop.Balancer;
import io.ibemu.opensm.internal.minhop.UpDown;
import io.ibemu.opensm.internal.minhop.UpDownExits;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.RoutingEngine;
import io.ibemu.opensm.routing.RoutingJob;
import io.ibemu.opensm.routing.Unroutable;

/** The tables of {@code updn}, and groups of all the ports that it could as well have taken. Like NVIDIA's
 * manager, it finds the roots of more trees than OpenSM does.
 */
public final class AdaptiveUpDown implements RoutingEngine {

    @Override
    public String name() {
        return "ar_updn";
    }

    @Override
    public Routes route(RoutingJob job) throws Unroutable {
        UpDownExits exits = UpDown.exits(job, () -> {
            int[] roots = TreeRoots.of(job.graph());
            return roots.length > 0 ? roots : UpDown.evidentRoots(job);
        });
        TreeGroups groups = new TreeGroups(job.graph(), exits);
        return groups.addTo(Balancer.fill(job, groups));
    }
}
