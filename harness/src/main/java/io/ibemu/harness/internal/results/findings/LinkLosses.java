package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The links that lost packets, and the workloads whose packets those may have been. Packets for a port that a sweep has
 * left without a route are laid to the link that cut it off.
 */
final class LinkLosses {
    private static final List<DropCause> CAUSES = List.of(
            DropCause.LINK_DOWN,
            DropCause.CORRUPT,
            DropCause.HEAD_OF_QUEUE,
            DropCause.UNMAPPED_SL,
            DropCause.OVER_MTU,
            DropCause.NO_ROUTE,
            DropCause.TX_DROPPED);

    /** @param unrouted those of the packets that were dropped elsewhere, for want of a route */
    private record Loss(Port port, long packets, long unrouted) {}

    private final Testbed testbed;
    private final Wire wire;
    private final Ledger ledger;
    private final Wording wording;
    private final Tables healthy;
    private final Map<Port, Set<String>> victims = new HashMap<>();

    /** @param healthy the tables before any fault has been routed round */
    LinkLosses(Testbed testbed, Ledger ledger, Wording wording, Tables healthy) {
        this.testbed = testbed;
        this.ledger = ledger;
        wire = testbed.wire();
        this.wording = wording;
        this.healthy = healthy;
    }

    /**
     * Whether a link lost packets while it was on the workload's way, there or back, by the routes of its start or end.
     *
     * @param choices gives the further links that its flows can have taken under adaptive routing
     */
    boolean examine(Workload workload, Baseline start, Tables present, Consumer<Consumer<Link>> choices) {
        boolean failed = workload.result().error() != null;
        if (!failed && isLossless()) {
            return false;
        }
        Set<Port> exits = new HashSet<>();
        Set<Port> ends = new HashSet<>();
        choices.accept(link -> exits.add(link.port));
        for (Tables tables : List.of(start.tables(), present)) {
            for (Workload.Flow flow : workload.flows()) {
                exits.addAll(tables.exits(flow.from(), flow.to()));
                exits.addAll(tables.exits(flow.to(), flow.from()));
                ends.add(flow.from());
                ends.add(flow.to());
            }
        }
        if (failed && ends.isEmpty()) {
            // It failed before it had flows, so any host that has been asked for work may be its own.
            testbed.hostsInUse().stream()
                    .flatMap(host -> host.topologyHost().adapters().stream())
                    .forEach(adapter -> ends.addAll(adapter.cabledPorts()));
        }
        exits.removeIf(port -> ledger.counters(port).xmitDiscards == start.at(port).xmitDiscards
                && ledger.counters(port.peer()).rcvErrors == start.at(port.peer()).rcvErrors);
        // A host that finds no path or no neighbour sends nothing that the fabric could lose.
        boolean gaveUp = failed || ledger.drops(DropCause.TX_DROPPED) > 0;
        for (Port end : ends) {
            PortCounters now = ledger.counters(end);
            boolean wasDown = now.down || now.downPs > start.at(end).downPs;
            if (now.unroutedPackets > start.at(end).unroutedPackets || (gaveUp && wasDown)) {
                cutOff(end).ifPresent(exits::add);
            }
        }
        exits.forEach(port ->
                victims.computeIfAbsent(port, unused -> new LinkedHashSet<>()).add(workload.name()));
        return !exits.isEmpty();
    }

    List<RunFinding> findings() {
        if (isLossless() && victims.isEmpty()) {
            return List.of();
        }
        List<RunFinding> findings = new ArrayList<>();
        lossesByCause().forEach((cause, losses) -> {
            losses.sort(Comparator.comparingLong(loss -> -loss.packets()));
            Loss worst = losses.get(0);
            findings.add(new RunFinding(
                    cause == DropCause.OVER_MTU ? FindingKind.MTU : FindingKind.LINK,
                    wording.name(worst.port()),
                    message(cause, worst) + Wording.alike(losses, loss -> wording.name(loss.port())),
                    RunFinding.Severity.WARNING,
                    Wording.rounded(Share.of(ledger.counters(worst.port()).xmitWaitPs, ledger.nowPs())),
                    losses.stream()
                            .flatMap(loss -> victims.getOrDefault(loss.port(), Set.of()).stream())
                            .distinct()
                            .toList()));
        });
        return findings;
    }

    /** Links that went down with no way round them come under {@code NO_ROUTE}, and other dead ones under {@code LINK_DOWN}. */
    private Map<DropCause, List<Loss>> lossesByCause() {
        List<Port> cabled =
                wire.topology().ports().stream().filter(Port::isCabled).toList();
        Map<Port, Long> unrouted = new HashMap<>();
        for (Port port : cabled) {
            long packets = ledger.counters(port).unroutedPackets;
            if (packets > 0) {
                cutOff(port).ifPresent(link -> unrouted.merge(link, packets, Long::sum));
            }
        }
        // A port counts its discards without their causes, so one that never went down gets the run's commonest.
        DropCause commonest = Stream.of(DropCause.HEAD_OF_QUEUE, DropCause.UNMAPPED_SL, DropCause.OVER_MTU)
                .max(Comparator.comparingLong(ledger::drops))
                .orElseThrow();
        Map<DropCause, List<Loss>> byCause = new EnumMap<>(DropCause.class);
        for (Port port : cabled) {
            PortCounters counters = ledger.counters(port);
            long beyond = unrouted.getOrDefault(port, 0L);
            Loss loss = new Loss(port, counters.xmitDiscards + beyond, beyond);
            if (counters.linkDowned > 0 && (loss.packets() > 0 || victims.containsKey(port))) {
                add(
                        byCause,
                        (beyond > 0 && !hasWayRound(port)) || hostEnd(port) != null
                                ? DropCause.NO_ROUTE
                                : DropCause.LINK_DOWN,
                        loss);
            } else if (loss.packets() > 0) {
                add(byCause, commonest, loss);
            }
            if (counters.rcvErrors > 0) {
                add(byCause, DropCause.CORRUPT, new Loss(port.peer(), counters.rcvErrors, 0));
            }
        }
        return byCause;
    }

    /** The link towards a port that cut it off: its own cable or, failing that, one between it and the subnet manager. */
    private Optional<Port> cutOff(Port end) {
        Port inward = wire.topology().ports().get(end.index()).peer();
        return ledger.counters(inward).linkDowned > 0
                ? Optional.of(inward)
                : healthy
                        .exits(
                                wire.topology()
                                        .ports()
                                        .get(wire.subnet().smPort().index()),
                                end)
                        .stream()
                        .filter(port -> ledger.counters(port).linkDowned > 0)
                        .max(Comparator.comparingLong(port -> ledger.counters(port).downPs));
    }

    /** Whether the two ends of a link are also joined by links that never went down. */
    private boolean hasWayRound(Port link) {
        Set<Node> seen = new HashSet<>(List.of(link.node()));
        Deque<Node> next = new ArrayDeque<>(seen);
        while (!next.isEmpty() && !seen.contains(link.peer().node())) {
            for (Port port : next.remove().cabledPorts()) {
                Node far = port.peer().node();
                if (far.isSwitch() && ledger.counters(port).linkDowned == 0 && seen.add(far)) {
                    next.add(far);
                }
            }
        }
        return seen.contains(link.peer().node());
    }

    private boolean isLossless() {
        for (DropCause cause : CAUSES) {
            if (ledger.drops(cause) > 0) {
                return false;
            }
        }
        return true;
    }

    private static void add(Map<DropCause, List<Loss>> byCause, DropCause cause, Loss loss) {
        byCause.computeIfAbsent(cause, unused -> new ArrayList<>()).add(loss);
    }

    private static @Nullable Port hostEnd(Port port) {
        return !port.peer().node().isSwitch() ? port.peer() : port.node().isSwitch() ? null : port;
    }

    private String outage(Loss loss) {
        PortCounters counters = ledger.counters(loss.port());
        return "this link was down for " + Quantities.formatPicos((double) (counters.downPs - counters.initPs))
                + (counters.initPs > 0
                        ? ", waited " + Quantities.formatPicos((double) counters.initPs) + " in Init for a sweep ("
                                + sweepKeys() + "),"
                        : "")
                + (loss.packets() > 0 ? " and lost " + Wording.count(loss.packets(), "packet") : "")
                + (loss.unrouted() > 0 ? " (" + loss.unrouted() + " as no-route, during or after a sweep)" : "");
    }

    /** What decides how soon a sweep comes. */
    private String sweepKeys() {
        Port first = wire.topology().smPort();
        List<Port> own = first.node().isSwitch() ? first.node().cabledPorts() : List.of(first);
        return own.stream().allMatch(port -> ledger.counters(port).down)
                ? "fabric.sm_takeover, since the subnet manager at " + wording.end(first) + " was lost"
                : "fabric.sweep_delay, sweep_on_trap";
    }

    private String death(Port host, Loss loss) {
        return (testbed.isHostDead(host.node()) ? "the host" : "the adapter") + " at " + wording.end(host) + " died"
                + (loss.packets() > 0
                        ? ", and this link lost " + Wording.count(loss.packets(), "packet")
                                + " while its peers waited for their time-outs"
                        : "");
    }

    private String message(DropCause cause, Loss loss) {
        String packets = Wording.count(loss.packets(), "packet");
        Port host = hostEnd(loss.port());
        return switch (cause) {
            case NO_ROUTE ->
                host != null && testbed.isDead(host.node())
                        ? death(host, loss)
                        : outage(loss) + "; there is no way round it, so "
                                + (host == null ? "the hosts behind it were" : wording.end(host) + " was")
                                + " cut off: check the cable, and the ports at its ends";
            case LINK_DOWN ->
                outage(loss)
                        + (Tables.healsItself(wire)
                                ? "; switches send later packets round it at once where they have another way, but a sender whose last packets were lost waits for its time-out"
                                : "; its flows stand still until it is back or a sweep finds another way, and then until their senders time out");
            case CORRUPT ->
                "this link corrupted " + packets
                        + " (PortRcvErrors at its far end), and senders resend all that follows each; replace the cable";
            case HEAD_OF_QUEUE ->
                "this port discarded " + packets
                        + " that waited out the head-of-queue lifetime; 'ibemu check' tells whether the routes hold a credit loop";
            case UNMAPPED_SL ->
                "this port discarded " + packets
                        + " whose SL it maps to VL15; use another SL, or change qos_sl2vl in opensm.conf";
            default ->
                "this port discarded " + packets + " larger than its MTU of "
                        + Math.min(loss.port().mtuCapBytes(), loss.port().peer().mtuCapBytes())
                        + "; take the MTU from the PathRecord";
        };
    }
}
