package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.findings.Crossings.Crossing;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The links of the fabric over the time that one workload ran. Each is read when the diagnosis first comes to it. */
final class Traffic {
    /** Links whose shares of the time are this close count as equally pressed. Switches do not spread more evenly. */
    private static final double ALIKE = 0.1;

    /** Sets of links are sought at levels this far apart, so that flows can share them. */
    private static final double LEVEL_STEP = 0.05;

    /**
     * A flow, and its links by the present forwarding tables. A flow within one port has none.
     *
     * @param first where it first has a choice of ports, if it makes use of that. Its links are then its least pressed path
     * @param isWhole false if it had a choice, but every path was down
     */
    record Route(Way way, List<Link> links, @Nullable Junction first, boolean isWhole) {
        Workload.Flow flow() {
            return way.flow;
        }
    }

    private final Wire wire;
    private final Ledger ledger;
    private final Baseline baseline;
    private final Span own;
    private final Crossings crossings;
    private final Routes routes;
    private final Carriages carriages;
    private final Cables cables;
    private final boolean healsItself;
    private final long nowPs;
    private final long elapsedPs;
    private final @Nullable Link[] byPort;
    private final Map<Port, Link> loops = new HashMap<>();
    private final Map<List<Object>, Optional<LinkSet>> sets = new HashMap<>();

    /** @param byPort room for a link at each port, which may still hold those of other workloads */
    Traffic(
            Wire wire,
            Ledger ledger,
            Baseline baseline,
            Span own,
            Routes routes,
            Cables cables,
            @Nullable Link[] byPort) {
        this.wire = wire;
        this.ledger = ledger;
        this.baseline = baseline;
        this.own = own;
        this.routes = routes;
        carriages = routes.carriages();
        crossings = routes.follow();
        this.cables = cables;
        this.byPort = byPort;
        healsItself = Tables.healsItself(wire);
        nowPs = ledger.nowPs();
        elapsedPs = own.endPs - own.startPs;
    }

    /** Gives the route of what a flow has spread, and that of what it has not. */
    void forEachRoute(Way way, Consumer<Route> action) {
        if (way.firstFork != null && hasChoice(way)) {
            action.accept(easiestRoute(way, junction(way.firstFork)));
        }
        if (keepsPath(way)) {
            List<Link> links = new ArrayList<>(way.exits.length);
            for (int hop = 0; hop < way.exits.length; hop++) {
                links.add(link(way.exits[hop]));
            }
            action.accept(new Route(way, links, null, true));
        }
    }

    /** The dead link of a flow's one path that switches have replaced by themselves, with a port that no table tells. */
    @Nullable
    Link replaced(Way way) {
        if (healsItself && way.firstFork != null && carriages.read(way, own).keepsPath) {
            for (int hop = 1; hop < way.exits.length - 1; hop++) {
                if (link(way.exits[hop]).wasDown) {
                    return link(way.exits[hop]);
                }
            }
        }
        return null;
    }

    /** Whether a flow had a choice of ports, and ran beside the workload. */
    boolean hasChoiceBeside(Way way) {
        return way.span.ranBeside(own) && hasChoice(way);
    }

    /** The link that marked the most packets, of all that a flow can have taken. */
    @Nullable
    Link marker(Way way) {
        Link marker = way.firstFork != null && hasChoice(way)
                ? junction(way.firstFork).marker()
                : null;
        for (int hop = 0; hop < way.exits.length; hop++) {
            marker = isOnPath(way, hop) ? Link.withMoreMarks(marker, link(way.exits[hop])) : marker;
        }
        return marker;
    }

    /**
     * The links that were about as busy as one between switches, and left spread flows no other way: the route's own flow
     * or, failing that, one that can take the link.
     */
    @Nullable
    LinkSet setAround(Link link, Route route) {
        double level = Math.min(Link.FULL, LEVEL_STEP * Math.floor((link.busy - ALIKE) / LEVEL_STEP));
        LinkSet set = setAcross(route.first(), level);
        if (set != null) {
            return set;
        }
        set = setAcross(link.crowd().choosers().source(), level);
        return set != null && set.links.contains(link) ? set : null;
    }

    /** Gives the links between switches that spread flows could take before any fault, and those that they can take now. */
    void forEachChoice(List<Way> ways, Consumer<Link> action) {
        Object walk = new Object();
        for (Way way : ways) {
            if (way.firstFork != null && hasChoice(way)) {
                Junction first = junction(way.firstFork);
                first.walkOn(walk, action);
                beforeFaults(first).walkOn(walk, action);
            }
        }
    }

    /** The counterpart of a flow's first junction under the run's first tables. */
    Junction beforeFaults(Junction first) {
        return junction(routes.beforeFaults().like(first.fork));
    }

    /** Why the flows that keep to a link between switches do so. */
    Set<Carriages.Cause> causesAt(Port port) {
        Set<Carriages.Cause> causes = EnumSet.noneOf(Carriages.Cause.class);
        for (Crossing crossing : crossings.at(port.index(), own, nowPs)) {
            if (isOnPath(crossing.way, crossing.hop)) {
                causes.add(carriages.cause(carriages.read(crossing.way, own)));
            }
        }
        return causes;
    }

    /** Whether a cable on a route, or at its far end, was down for so long that nothing on it can have been the limit. */
    boolean wasBroken(Route route) {
        for (int hop = 0; hop < route.links().size(); hop++) {
            if (route.links().get(hop).wasDown) {
                return true;
            }
        }
        return !route.isWhole() || link(route.way().toPort).wasDown;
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
        CrowdCount count = new CrowdCount(own);
        List<Crossing> all = crossings.at(port.index(), own, nowPs);
        for (int i = 0; i < all.size(); i++) {
            if (isOnPath(all.get(i).way, all.get(i).hop)) {
                add(all.get(i), count);
            }
        }
        for (Fork.Branch branch : branchesAt(port)) {
            junction(branch.from()).feeders().forEach(count::addFeeder);
            junction(branch.to()).forEachExit(count::addNext);
            junction(branch.from()).walkBack(count, count::addSpreadFlows);
        }
        return count.crowd();
    }

    /** The longest wait of all the links that lie before one on its flows' ways. */
    double longestWaitBefore(Port port) {
        DoubleSummaryStatistics waits = new DoubleSummaryStatistics();
        waits.accept(0);
        for (Crossing crossing : crossings.at(port.index(), own, nowPs)) {
            Way way = crossing.way;
            for (int hop = 0; hop < crossing.hop && isOnPath(way, crossing.hop); hop++) {
                waits.accept(isOnPath(way, hop) ? link(way.exits[hop]).wait : 0);
            }
        }
        for (Fork.Branch branch : branchesAt(port)) {
            junction(branch.from()).walkBack(waits, each -> each.feeders().forEach(link -> waits.accept(link.wait)));
        }
        return waits.getMax();
    }

    Junction junction(Fork fork) {
        if (fork.junction == null || fork.junction.traffic != this) {
            fork.junction = new Junction(this, fork);
        }
        return fork.junction;
    }

    Link link(int portIndex) {
        Link link = byPort[portIndex];
        return link != null && link.traffic == this ? link : read(portIndex);
    }

    /** Whether some of a flow may have taken any port of its groups. */
    private boolean hasChoice(Way way) {
        return way.firstFork != null && (carriages.read(way, own).isSpread || replaced(way) != null);
    }

    /** Whether some of it took the path of the tables. */
    private boolean keepsPath(Way way) {
        return way.firstFork == null || (carriages.read(way, own).keepsPath && replaced(way) == null);
    }

    /** Whether a flow is sure to have taken a hop of that path. Its hosts' links are on every path. */
    private boolean isOnPath(Way way, int hop) {
        return hop == 0 || hop == way.exits.length - 1 || keepsPath(way);
    }

    private Route easiestRoute(Way way, Junction first) {
        List<Link> links = new ArrayList<>(way.exits.length);
        links.add(link(way.exits[0]));
        boolean isWhole = first.addEasiestPath(links);
        links.add(link(way.exits[way.exits.length - 1]));
        return new Route(way, links, first, isWhole);
    }

    private @Nullable LinkSet setAcross(@Nullable Junction first, double level) {
        return first == null
                ? null
                : sets.computeIfAbsent(
                                List.of(first, level),
                                unused -> Optional.ofNullable(LinkSet.across(first, level))
                                        .filter(set -> set.busy >= level))
                        .orElse(null);
    }

    private void add(Crossing crossing, CrowdCount count) {
        Way way = crossing.way;
        int hop = crossing.hop;
        int last = way.exits.length - 1;
        count.addFlow(way);
        if (hop > 0 && isOnPath(way, hop - 1)) {
            count.addFeeder(link(way.exits[hop - 1]));
        }
        if (hop < last && isOnPath(way, hop + 1)) {
            count.addNext(link(way.exits[hop + 1]), crossing);
        }
        if (hop == 0 && way.firstFork != null && hasChoice(way)) {
            junction(way.firstFork).forEachExit(count::addNext);
        }
        if (hop == last && way.lastFork != null && hasChoice(way)) {
            junction(way.lastFork).feeders().forEach(count::addFeeder);
        }
    }

    /** The choices by which spread flows come to leave by a port. */
    private List<Fork.Branch> branchesAt(Port port) {
        List<Fork> forks = routes.forks().of(port.node());
        if (forks.isEmpty() || !port.peer().node().isSwitch()) {
            return List.of();
        }
        List<Fork.Branch> found = new ArrayList<>();
        for (Fork fork : forks) {
            for (Fork.Branch branch : fork.branches) {
                if (branch.exit() == port.index() && junction(fork).isUsed()) {
                    found.add(branch);
                }
            }
        }
        return found;
    }

    private Link read(int portIndex) {
        Port port = wire.topology().ports().get(portIndex);
        Link link =
                new Link(this, port, false, cables.delayPs(port), baseline.at(port), ledger.counters(port), elapsedPs);
        byPort[portIndex] = link;
        return link;
    }
}
