package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What limited one workload. Each flow names its own limit. */
final class Diagnosis {
    /** A link this busy leaves nothing for a host to gain. */
    private static final double SATURATED = 0.95;

    /** Packets queue for a link this busy, if other traffic shares it. */
    private static final double CONTENDED = 0.5;

    /** A sender's link that is within this of the busiest on its way was not held back. */
    private static final double UNHINDERED = 0.05;

    /** Links that are not full hold a spread flow back only if they are so much busier than its sender's own. */
    private static final double TIGHTER = 0.1;

    /** A sender that waits for credits for so much of the time is held back by more than chance meetings of packets. */
    private static final double HELD = 0.25;

    /** Headers that take this much of a full link are worth a larger MTU: 5% is an MTU of 512. */
    private static final double COSTLY_HEADERS = 0.04;

    /** How busy the thing was that a flow waited for, and whether it lies off the flow's own way. */
    private record Holdup(double busy, boolean isElsewhere) {
        static final Holdup NONE = new Holdup(0, false);
    }

    private final Span span;
    private final Workload workload;
    private final Traffic traffic;
    private final HostLimits hosts;
    private final Cables cables;
    private final Wording wording;
    private final WorkloadResult result;
    private final Culprits culprits;
    private final Set<String> spreaders = new HashSet<>();
    private final Set<Link> foreignRoots = new HashSet<>();
    private final Map<Port, Restraint> restraints;
    private long largestBytes;
    private boolean isCutOff;
    private double longestSpreadWait;
    private @Nullable Limit busiestResource;
    private @Nullable Link busiestLink;
    private Traffic.@Nullable Route longest;

    Diagnosis(Span span, Traffic traffic, HostLimits hosts, Restraints throttled, Cables cables, Wording wording) {
        restraints = throttled.find(span, traffic);
        this.span = span;
        workload = span.workload;
        this.traffic = traffic;
        this.hosts = hosts;
        this.cables = cables;
        this.wording = wording;
        culprits = new Culprits(workload.name(), wording);
        result = workload.result();
        for (Row row : result.rows()) {
            largestBytes = Math.max(largestBytes, row.sizeBytes());
        }
    }

    /** @param ofRows limits that single rows have shown, whatever the means over all say */
    List<RunFinding> findings(List<Way> ways, List<Limit> ofRows) {
        ofRows.forEach(culprits::blame);
        Consumer<Traffic.Route> examine = this::examine;
        for (Way way : ways) {
            traffic.forEachRoute(way, examine);
        }
        if (result.error() != null) {
            hosts.refusedJoins().forEach(culprits::blame);
        }
        List<RunFinding> findings = culprits.findings();
        if (findings.isEmpty() && longest != null) {
            findings.add(wording.delay(
                    workload,
                    longest,
                    traffic.throttledGbps(longest),
                    longestSpreadWait,
                    busiestLink,
                    busiestResource));
        }
        List<Link> avoided = isCutOff ? List.of() : flawedChoices(ways);
        if (!avoided.isEmpty()) {
            findings.add(wording.spread.avoided(avoided, longestSpreadWait));
        }
        return findings;
    }

    /** The links into hosts whose queues reached back to this workload, although none of its flows ends there. */
    Set<Link> foreignIncasts(List<Way> ways) {
        for (int i = 0; i < ways.size() && !foreignRoots.isEmpty(); i++) {
            foreignRoots.remove(traffic.link(ways.get(i).flow.to().peer().index()));
        }
        return foreignRoots;
    }

    /** The engines that passed one destination's wait on to flows for others. */
    Set<String> spreaders() {
        return spreaders;
    }

    /** The dead and slow links among those that its spread flows could choose from. */
    private List<Link> flawedChoices(List<Way> ways) {
        Set<Link> flawed = new LinkedHashSet<>();
        traffic.forEachChoice(ways, link -> {
            if (link.wasDown || cables.isSlow(link)) {
                flawed.add(link);
            }
        });
        return List.copyOf(flawed);
    }

    private void examine(Traffic.Route route) {
        longest = longest == null || route.way().exits.length > longest.way().exits.length ? route : longest;
        List<Limit> ends = new ArrayList<>();
        addLimitsAt(route.flow().from(), route.way().fromNode, ends);
        addLimitsAt(route.flow().to(), route.way().toNode, ends);
        if (traffic.wasBroken(route)) {
            isCutOff = true;
            ends.stream().filter(limit -> limit.kind().isLoss()).forEach(culprits::blame);
            return;
        }
        if (route.first() != null) {
            longestSpreadWait = Math.max(longestSpreadWait, route.links().get(0).wait);
        }
        double hostBusy = 0;
        for (Limit limit : ends) {
            if (limit.kind().isCapacity()) {
                hostBusy = Math.max(hostBusy, limit.share());
                busiestResource =
                        busiestResource == null || limit.share() > busiestResource.share() ? limit : busiestResource;
            }
        }
        Holdup holdup = route.links().isEmpty() ? examineLoop(route, hostBusy) : examineWire(route, hostBusy);
        for (Limit limit : ends) {
            if (holdup.isElsewhere() && limit.kind() == FindingKind.SDMA_ENGINE) {
                spreaders.add(limit.where());
                culprits.blame(limit);
            } else if (matters(limit, hostBusy, holdup.busy())) {
                culprits.blame(limit);
            }
        }
    }

    /** An adapter that keeps up with its full cable limits nobody, whoever fills that and in whichever direction. */
    private void addLimitsAt(Port port, int node, List<Limit> found) {
        for (Limit limit : hosts.of(node, span)) {
            boolean ofAdapter = limit.kind() == FindingKind.PCIE || limit.kind() == FindingKind.ADAPTER;
            if (!ofAdapter || traffic.cableBusy(port) < Math.max(SATURATED, limit.share() + Link.TIE)) {
                found.add(limit);
            }
        }
    }

    /** A queue in a host is full whenever the wire is, so behind something saturated it is a symptom. */
    private boolean matters(Limit limit, double hostBusy, double wireBusy) {
        if (limit.kind().isCapacity()) {
            return wireBusy == 0 && limit.share() >= Math.max(Link.FULL, hostBusy - UNHINDERED);
        }
        if (limit.place().part() == Part.IPOIB_CHANNEL) {
            // Late interrupts slow only a sender that waits for answers, and for nothing else.
            return workload.measuresLatency() || (!workload.isPaced() && wireBusy == 0 && hostBusy < Link.FULL);
        }
        double busyBeyond = limit.kind() == FindingKind.SEND_RING ? Math.max(wireBusy, hostBusy) : wireBusy;
        return limit.kind().isLoss() || busyBeyond < SATURATED || workload.measuresLatency();
    }

    private Holdup examineLoop(Traffic.Route route, double hostBusy) {
        Link loop = traffic.loop(route.flow().from());
        return loop.busy < Link.FULL || hostBusy > loop.busy + Link.TIE
                ? Holdup.NONE
                : new Holdup(culprits.blame(LinkTrouble.LOOPBACK, loop), false);
    }

    /** Blames what held the flow up on the wire, or at the far end of it. */
    private Holdup examineWire(Traffic.Route route, double hostBusy) {
        Link busiest = route.links().get(0);
        Link stalled = null;
        Link tooLong = null;
        for (Link link : route.links()) {
            busiest = link.busy > busiest.busy + Link.TIE ? link : busiest;
            stalled = link.isStalled() ? link : link == busiest && link.busy >= Link.FULL ? null : stalled;
            if (cables.isTooLong(link) && (tooLong == null || link.delayPs >= tooLong.delayPs)) {
                tooLong = link;
            }
        }
        stalled = tooLong == null ? stalled : tooLong;
        busiestLink = busiestLink == null || busiest.busy > busiestLink.busy ? busiest : busiestLink;
        Restraint restraint = restraints.get(route.flow().from());
        if (restraint != null && isHeldBy(restraint, route, hostBusy)) {
            culprits.blame(restraint);
            return new Holdup(1, false);
        }
        Link own = route.links().get(0);

        // Each path of a spread flow may wait now and then without its sender ever feeling it.
        boolean runsFree = route.first() != null && !own.isStalled() && own.busy >= Link.FULL;
        if (stalled != null && !runsFree) {
            Congestion congestion = Congestion.behind(stalled, cables);
            double rootBusy = examineStall(route, congestion, hostBusy);
            if (rootBusy > 0) {
                if (congestion.source() == Congestion.Source.LINK
                        && congestion.root().entersHost()
                        && congestion.root().crowd().flows() > 1) {
                    foreignRoots.add(congestion.root());
                }
                return new Holdup(rootBusy, !route.links().contains(congestion.root()));
            }
        }
        boolean unhindered = !own.isStalled() && own.busy >= busiest.busy - UNHINDERED;
        return new Holdup(
                examineLink(route, unhindered ? own : Congestion.atReceiver(route, busiest), hostBusy), false);
    }

    /** A port is throttled if any of its QPs is. That limits a flow which can have been marked, and has nothing full on its way. */
    private boolean isHeldBy(Restraint restraint, Traffic.Route route, double hostBusy) {
        return hostBusy < Link.FULL
                && route.links().stream().allMatch(link -> link.pressure() < Link.FULL)
                && (restraint.becns() == 0 || traffic.marker(route.way()) != null);
    }

    private double examineStall(Traffic.Route route, Congestion congestion, double hostBusy) {
        Link root = congestion.root();
        return switch (congestion.source()) {
            case LINK -> examineLink(route, root, hostBusy);
            case LOOP -> root.wait >= Link.FULL ? culprits.blame(LinkTrouble.DEADLOCKED, root) : 0;
            case LENGTH -> root.pressure() >= Link.FULL ? culprits.blame(LinkTrouble.TOO_LONG, root) : 0;
            case CREDITS -> root.pressure() >= Link.FULL ? culprits.blame(LinkTrouble.STARVED, root) : 0;
            case RECEIVER -> root.entersHost() ? examineReceiver(root) : 0;
        };
    }

    /** An HCA takes packets in whatever its cores do. On Omni-Path, a core that falls behind holds the link's credits. */
    private double examineReceiver(Link link) {
        boolean coresReceive = link.port.rate().speed() == LinkSpeed.OPA;
        Limit slowest = null;
        for (Limit limit : hosts.of(link.port.peer().node().index(), span)) {
            if (limit.kind().isCapacity()
                    && (coresReceive || limit.kind() != FindingKind.CPU)
                    && (slowest == null || limit.share() > slowest.share())) {
                slowest = limit;
            }
        }
        if (slowest != null && slowest.share() >= link.pressure() - UNHINDERED) {
            culprits.blame(slowest);
            return slowest.share();
        }
        return link.pressure() >= Link.FULL ? culprits.blame(LinkTrouble.STARVED, link) : 0;
    }

    private double examineLink(Traffic.Route route, Link link, double hostBusy) {
        boolean hostIsBusier = link.busy < SATURATED && hostBusy >= Link.FULL && hostBusy > link.busy + Link.TIE;
        boolean isLimit = link.busy >= Link.FULL || (link.busy >= CONTENDED && isContended(link));
        if (hostIsBusier || !isLimit) {
            return 0;
        }
        LinkTrouble trouble = trouble(route, link);
        return link.crowd().choosers().flows() > 0
                ? examineChoice(route, link, trouble)
                : culprits.blame(trouble, link);
    }

    /**
     * A link among which spread flows choose limits them together with its alternatives. By itself it limits a flow that
     * must take it, and one whose sender is seen to wait for it.
     */
    private double examineChoice(Traffic.Route route, Link link, LinkTrouble trouble) {
        Link own = route.links().get(0);
        LinkSet set = traffic.setAround(link, route);
        if (set != null && set.isTooNarrowFor(own.gbps()) && set.busy >= Math.min(Link.FULL, own.busy + TIGHTER)) {
            boolean isPlain = trouble != LinkTrouble.CONGESTED && set.links.equals(List.of(link));
            return isPlain ? culprits.blame(trouble, link) : culprits.blame(set);
        }
        boolean mustTake = route.first() == null && route.links().contains(link);
        boolean waitsForIt = own.isStalled() && link.busy >= (own.wait >= HELD ? Link.FULL : SATURATED);
        if (!mustTake && !waitsForIt) {
            return 0;
        }
        if (trouble == LinkTrouble.CONGESTED && link.crowd().choosers().replaced() != null) {
            return culprits.blame(LinkTrouble.STAND_IN, link);
        }
        boolean collide = trouble == LinkTrouble.CONGESTED && link.crowd().boundFlows() > 0;
        return culprits.blame(mustTake || collide ? trouble : LinkTrouble.UNEVEN, link);
    }

    private boolean isContended(Link link) {
        return link.crowd().isBackedUp() || (link.crowd().rival() != null && workload.measuresLatency());
    }

    private LinkTrouble trouble(Traffic.Route route, Link link) {
        double fromGbps = route.flow().from().rate().dataBitsPerSecond() / 1e9;
        double toGbps = route.flow().to().rate().dataBitsPerSecond() / 1e9;
        boolean ofHost = link.leavesHost() || link.entersHost();
        boolean slower =
                link.gbps() < Cables.SLOWER * (ofHost ? Math.max(fromGbps, toGbps) : Math.min(fromGbps, toGbps));
        if (slower && cables.isSlow(link)) {
            return LinkTrouble.SLOW;
        }
        if (!link.leavesHost() && link.crowd().flows() > 1) {
            return link.entersHost() ? LinkTrouble.INCAST : LinkTrouble.CONGESTED;
        }
        if (link.crowd().rival() != null) {
            return LinkTrouble.SHARED;
        }
        if (slower && !link.leavesHost()) {
            return LinkTrouble.NARROW;
        }
        boolean fragments = largestBytes > 2 * link.meanPacketBytes();
        return fragments && Wording.headerShare(link) >= COSTLY_HEADERS ? LinkTrouble.SMALL_MTU : LinkTrouble.LINE_RATE;
    }
}
