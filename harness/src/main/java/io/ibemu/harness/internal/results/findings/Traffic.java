package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The links that a workload's flows crossed, and those of the workloads that ran beside it. */
final class Traffic {
    /** A flow, and its links by the present forwarding tables. A flow within one port has none. */
    record Route(Workload.Flow flow, List<Link> links) {}

    private final Wire wire;
    private final Baseline baseline;
    private final Tables tables;
    private final long elapsedPs;
    private final @Nullable Link[] byPort;
    private final List<Route> routes = new ArrayList<>();

    Traffic(Wire wire, Baseline baseline, Span own, List<Span> all) {
        this.wire = wire;
        this.baseline = baseline;
        tables = new Tables(wire);
        elapsedPs = own.endPs - own.startPs;
        byPort = new Link[wire.topology().ports().size()];
        for (Span span : all) {
            if (span != own && span.endPs <= own.startPs) {
                continue;
            }
            for (Workload.Flow flow : span.workload.flows()) {
                List<Link> links = follow(flow);
                if (span == own) {
                    routes.add(new Route(flow, links));
                } else {
                    links.forEach(link -> link.rival = span.workload);
                }
            }
        }
    }

    /** Those of the workload itself. */
    List<Route> routes() {
        return routes;
    }

    private List<Link> follow(Workload.Flow flow) {
        List<Link> links = new ArrayList<>();
        double longestWait = 0;
        for (Port port : tables.exits(flow.from(), flow.to())) {
            Link link = link(port);
            link.flows++;
            link.longestWaitBefore = Math.max(link.longestWaitBefore, longestWait);
            longestWait = Math.max(longestWait, link.wait);
            if (!links.isEmpty()) {
                links.get(links.size() - 1).leadsTo(link);
            }
            links.add(link);
        }
        return links;
    }

    private Link link(Port port) {
        Link link = byPort[port.index()];
        if (link == null) {
            link = new Link(port, baseline.at(port), wire.counters(port), elapsedPs);
            byPort[port.index()] = link;
        }
        return link;
    }
}
