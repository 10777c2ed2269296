package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.findings.Crossings.Crossing;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The links of the fabric over the time that one workload ran. Each is read when the diagnosis first comes to it. */
final class Traffic {
    /** A flow, and its links by the present forwarding tables. A flow within one port has none. */
    record Route(Way way, List<Link> links) {
        Workload.Flow flow() {
            return way.flow;
        }
    }

    private final Wire wire;
    private final Ledger ledger;
    private final Baseline baseline;
    private final Span own;
    private final Crossings crossings;
    private final Cables cables;
    private final long nowPs;
    private final long elapsedPs;
    private final @Nullable Link[] byPort;
    private final Map<Port, Link> loops = new HashMap<>();

    /** @param byPort room for a link at each port, which may still hold those of other workloads */
    Traffic(
            Wire wire,
            Ledger ledger,
            Baseline baseline,
            Span own,
            Crossings crossings,
            Cables cables,
            @Nullable Link[] byPort) {
        this.wire = wire;
        this.ledger = ledger;
        this.baseline = baseline;
        this.own = own;
        this.crossings = crossings;
        this.cables = cables;
        this.byPort = byPort;
        nowPs = ledger.nowPs();
        elapsedPs = own.endPs - own.startPs;
    }

    Route route(Way way) {
        List<Link> links = new ArrayList<>(way.exits.length);
        for (int hop = 0; hop < way.exits.length; hop++) {
            links.add(link(way.exits[hop]));
        }
        return new Route(way, links);
    }

    /** Whether a cable on a route, or at its far end, was down for so long that nothing on it can have been the limit. */
    boolean wasBroken(Route route) {
        for (int hop = 0; hop < route.links().size(); hop++) {
            if (route.links().get(hop).wasDown) {
                return true;
            }
        }
        return link(route.way().toPort).wasDown;
    }

    /** The rate in a flow's PathRecord, if a rule has put it below that of every link on the way; otherwise 0. */
    double throttledGbps(Route route) {
        Subnet subnet = wire.subnet();
        Port from = route.flow().from();
        for (int pkey : subnet.pkeys(from)) {
            Optional<PathRecord> path =
                    subnet.path(subnet.lid(from), subnet.lid(route.flow().to()), pkey);
            if (path.isPresent()) {
                double gbps = path.get().rateGbps();
                return route.links().stream()
                                .allMatch(link -> gbps < link.port.rate().nominalGbps())
                        ? gbps
                        : 0;
            }
        }
        return 0;
    }

    /** How busy the cable of a flow's port was, in its busier direction. */
    double cableBusy(Port port) {
        Link link = link(port.index());
        return Math.max(link.busy, link(link.port.peer().index()).busy);
    }

    /** The turn that a flow within one port takes. */
    Link loop(Port port) {
        return loops.computeIfAbsent(
                port, unused -> new Link(this, port, true, 0, baseline.at(port), ledger.counters(port), elapsedPs));
    }

    /** Sums up the flows over a link: the workload's own, and those of all that ran beside it. */
    Link.Crowd crowdAt(Port port) {
        List<Crossing> all = crossings.at(port.index(), own, nowPs);
        Span rival = null;
        Link feeder = null;
        boolean hasOneFeeder = false;
        boolean isBackedUp = false;
        Crossing onward = null;
        Link next = null;
        for (int i = 0; i < all.size(); i++) {
            Crossing crossing = all.get(i);
            Span span = crossing.way.span;
            int[] exits = crossing.way.exits;
            if (span != own && (rival == null || span.number > rival.number)) {
                rival = span;
            }
            if (crossing.hop > 0) {
                Link before = link(exits[crossing.hop - 1]);
                hasOneFeeder = feeder == null || (hasOneFeeder && before == feeder);
                isBackedUp |= before.isStalled();
                feeder = before;
            }
            if (crossing.hop + 1 < exits.length) {
                Link after = link(exits[crossing.hop + 1]);
                if (next == null
                        || onward == null
                        || after.pressure() > next.pressure()
                        || (after.pressure() == next.pressure() && crossing.precedes(onward))) {
                    next = after;
                    onward = crossing;
                }
            }
        }
        return new Link.Crowd(all.size(), rival == null ? null : rival.workload, hasOneFeeder, isBackedUp, next);
    }

    /** The longest wait of all the links that lie before one on its flows' ways. */
    double longestWaitBefore(Port port) {
        double longest = 0;
        for (Crossing crossing : crossings.at(port.index(), own, nowPs)) {
            for (int hop = 0; hop < crossing.hop; hop++) {
                longest = Math.max(longest, link(crossing.way.exits[hop]).wait);
            }
        }
        return longest;
    }

    private Link link(int portIndex) {
        Link link = byPort[portIndex];
        return link != null && link.traffic == this ? link : read(portIndex);
    }

    private Link read(int portIndex) {
        Port port = wire.topology().ports().get(portIndex);
        Link link =
                new Link(this, port, false, cables.delayPs(port), baseline.at(port), ledger.counters(port), elapsedPs);
        byPort[portIndex] = link;
        return link;
    }
}
