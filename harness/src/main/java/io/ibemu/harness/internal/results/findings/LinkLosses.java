package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The links that lost packets, and the workloads whose packets those may have been. */
final class LinkLosses {
    private static final List<DropCause> CAUSES = List.of(
            DropCause.LINK_DOWN, DropCause.CORRUPT, DropCause.HEAD_OF_QUEUE, DropCause.UNMAPPED_SL, DropCause.OVER_MTU);

    private record Loss(Port port, long packets) {}

    private final Wire wire;
    private final Wording wording;
    private final Map<Port, Set<String>> victims = new HashMap<>();

    LinkLosses(Wire wire, Wording wording) {
        this.wire = wire;
        this.wording = wording;
    }

    /** Whether a link lost packets while it was on the workload's way, there or back, by the routes of its start or end. */
    boolean examine(Workload workload, Baseline start) {
        if (isLossless()) {
            return false;
        }
        Set<Port> exits = new HashSet<>();
        for (Tables tables : List.of(start.tables(), new Tables(wire))) {
            for (Workload.Flow flow : workload.flows()) {
                exits.addAll(tables.exits(flow.from(), flow.to()));
                exits.addAll(tables.exits(flow.to(), flow.from()));
            }
        }
        exits.removeIf(port -> wire.counters(port).xmitDiscards == start.at(port).xmitDiscards
                && wire.counters(port.peer()).rcvErrors == start.at(port.peer()).rcvErrors);
        exits.forEach(port ->
                victims.computeIfAbsent(port, unused -> new LinkedHashSet<>()).add(workload.name()));
        return !exits.isEmpty();
    }

    List<RunFinding> findings() {
        if (isLossless()) {
            return List.of();
        }
        Map<DropCause, List<Loss>> byCause = new EnumMap<>(DropCause.class);
        // A port counts its discards without their causes, so one that never went down gets the run's commonest.
        DropCause commonest = Stream.of(DropCause.HEAD_OF_QUEUE, DropCause.UNMAPPED_SL, DropCause.OVER_MTU)
                .max(Comparator.comparingLong(wire.loop().trace()::drops))
                .orElseThrow();
        for (Port port : wire.topology().ports()) {
            if (port.isCabled()) {
                PortCounters counters = wire.counters(port);
                add(byCause, counters.linkDowned > 0 ? DropCause.LINK_DOWN : commonest, port, counters.xmitDiscards);
                add(byCause, DropCause.CORRUPT, port.peer(), counters.rcvErrors);
            }
        }
        List<RunFinding> findings = new ArrayList<>();
        byCause.forEach((cause, losses) -> {
            losses.sort(Comparator.comparingLong(loss -> -loss.packets()));
            Loss worst = losses.get(0);
            findings.add(new RunFinding(
                    cause == DropCause.OVER_MTU ? FindingKind.MTU : FindingKind.LINK,
                    wording.name(worst.port()),
                    message(cause, worst) + Wording.alike(losses, loss -> wording.name(loss.port())),
                    RunFinding.Severity.WARNING,
                    Wording.rounded(Share.of(
                            wire.counters(worst.port()).xmitWaitPs, wire.loop().nowPs())),
                    losses.stream()
                            .flatMap(loss -> victims.getOrDefault(loss.port(), Set.of()).stream())
                            .distinct()
                            .toList()));
        });
        return findings;
    }

    private boolean isLossless() {
        return CAUSES.stream().noneMatch(cause -> wire.loop().trace().drops(cause) > 0);
    }

    private static void add(Map<DropCause, List<Loss>> byCause, DropCause cause, Port port, long packets) {
        if (packets > 0) {
            byCause.computeIfAbsent(cause, unused -> new ArrayList<>()).add(new Loss(port, packets));
        }
    }

    private static String message(DropCause cause, Loss loss) {
        String packets = Wording.count(loss.packets(), "packet");
        return switch (cause) {
            case LINK_DOWN ->
                "this link went down and lost " + packets
                        + "; its flows stood still until the subnet manager had routed round it and their senders had timed out";
            case CORRUPT ->
                "this link corrupted " + packets
                        + " (PortRcvErrors at its far end), and RC resends all that follows each; replace the cable";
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
