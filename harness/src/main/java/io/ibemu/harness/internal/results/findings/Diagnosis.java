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
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What limited one workload. Each flow names its own limit. */
final class Diagnosis {
    /** A link this busy leaves nothing for a host to gain. */
    private static final double SATURATED = 0.95;

    /** Packets queue for a link this busy, if other traffic shares it. */
    private static final double CONTENDED = 0.5;

    /** A sender's link that is within this of the busiest on its way was not held back. */
    private static final double UNHINDERED = 0.05;

    /** A link's measured rate is a step below another's if it is under this part of it. */
    private static final double SLOWER = 0.9;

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
    private long largestBytes;
    private @Nullable Limit busiestResource;
    private @Nullable Link busiestLink;
    private Traffic.@Nullable Route longest;

    Diagnosis(Span span, Traffic traffic, HostLimits hosts, Cables cables, Wording wording) {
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
        for (Way way : ways) {
            examine(traffic.route(way));
        }
        if (result.error() != null) {
            hosts.refusedJoins().forEach(culprits::blame);
        }
        List<RunFinding> findings = culprits.findings();
        if (findings.isEmpty() && longest != null) {
            findings.add(
                    wording.delay(workload, longest, traffic.throttledGbps(longest), busiestLink, busiestResource));
        }
        return findings;
    }

    /** The engines that passed one destination's wait on to flows for others. */
    Set<String> spreaders() {
        return spreaders;
    }

    private void examine(Traffic.Route route) {
        longest = longest == null || route.links().size() > longest.links().size() ? route : longest;
        List<Limit> ends = new ArrayList<>();
        addLimitsAt(route.flow().from(), route.way().fromNode, ends);
        addLimitsAt(route.flow().to(), route.way().toNode, ends);
        if (traffic.wasBroken(route)) {
            ends.stream().filter(limit -> limit.kind().isLoss()).forEach(culprits::blame);
            return;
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
        if (stalled != null) {
            Congestion congestion = Congestion.behind(stalled, cables);
            double rootBusy = examineStall(route, congestion, hostBusy);
            if (rootBusy > 0) {
                return new Holdup(rootBusy, !route.links().contains(congestion.root()));
            }
        }
        Link own = route.links().get(0);
        boolean unhindered = !own.isStalled() && own.busy >= busiest.busy - UNHINDERED;
        return new Holdup(examineLink(route, unhindered ? own : Congestion.atReceiver(busiest), hostBusy), false);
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
        return hostIsBusier || !isLimit ? 0 : culprits.blame(trouble(route, link), link);
    }

    private boolean isContended(Link link) {
        return link.crowd().isBackedUp() || (link.crowd().rival() != null && workload.measuresLatency());
    }

    private LinkTrouble trouble(Traffic.Route route, Link link) {
        double fromGbps = route.flow().from().rate().dataBitsPerSecond() / 1e9;
        double toGbps = route.flow().to().rate().dataBitsPerSecond() / 1e9;
        boolean ofHost = link.leavesHost() || link.entersHost();
        boolean slower = link.gbps() < SLOWER * (ofHost ? Math.max(fromGbps, toGbps) : Math.min(fromGbps, toGbps));
        if (slower && (link.gbps() < SLOWER * link.port.rate().dataBitsPerSecond() / 1e9 || cables.isDegraded(link))) {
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
