package io.ibemu.harness.internal.results.report;

import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.results.format.PlainText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What {@code map.js} draws. Nodes are given by index.
 *
 * @param tiers each node's distance from the nearest leaf switch; -1 for an adapter
 * @param rows the switches of each tier, from left to right
 * @param cables for each end in turn: node, port, and the percentages of time spent sending and waiting for credits
 * @param marked the cables that warnings point at, with all those of a set
 */
record FabricMap(
        List<String> names, List<Integer> tiers, List<List<Integer>> rows, List<int[]> cables, List<Integer> marked) {
    private static final int ADAPTER = -1;
    private static final int UNPLACED = -2;

    static FabricMap of(Wire wire, Ledger ledger, NodeNames names, long elapsedPs, List<RunFinding> findings) {
        Topology topology = wire.topology();
        Set<String> places = new HashSet<>();
        findings.stream().filter(RunFinding::isWarning).forEach(finding -> {
            places.add(finding.where());
            finding.members().forEach(link -> places.add(link.where()));
        });
        Set<Port> blamed = blamedHosts(topology, places);
        List<int[]> cables = new ArrayList<>();
        List<Integer> marked = new ArrayList<>();
        for (Port near : topology.links()) {
            Port far = near.peer();
            if (blamed.contains(near)
                    || blamed.contains(far)
                    || places.contains(names.name(near) + " -> " + names.name(far))
                    || places.contains(names.name(far) + " -> " + names.name(near))) {
                marked.add(cables.size());
            }
            cables.add(IntStream.concat(end(ledger, near, elapsedPs), end(ledger, far, elapsedPs))
                    .toArray());
        }
        int[] tiers = new int[topology.nodes().size()];
        List<List<Integer>> rows = rows(topology, tiers);
        return new FabricMap(
                topology.nodes().stream()
                        .map(node -> PlainText.line(names.name(node)))
                        .toList(),
                Arrays.stream(tiers).boxed().toList(),
                rows,
                cables,
                marked);
    }

    private static IntStream end(Ledger ledger, Port port, long elapsedPs) {
        PortCounters counters = ledger.counters(port);
        return IntStream.of(
                port.node().index(), port.number(), (int) Math.round(100 * Share.of(counters.busyPs, elapsedPs)), (int)
                        Math.round(100 * Share.of(counters.xmitWaitPs, elapsedPs)));
    }

    /** A place within a host begins with the host's name. */
    private static Set<Port> blamedHosts(Topology topology, Set<String> places) {
        Set<String> firstWords = places.stream()
                .filter(place -> !place.contains(" -> "))
                .map(place -> place.split("[ :/]", 2)[0])
                .collect(Collectors.toSet());
        return topology.hosts().stream()
                .filter(host -> firstWords.contains(host.name()))
                .map(Host::defaultPort)
                .collect(Collectors.toSet());
    }

    /** Fills in the tiers. Leaves go by name, and each switch above stands over the middle of those below it. */
    private static List<List<Integer>> rows(Topology topology, int[] tiers) {
        topology.nodes().forEach(node -> tiers[node.index()] = node.isSwitch() ? UNPLACED : ADAPTER);
        Set<Node> leaves = new HashSet<>();
        for (Host host : topology.hosts()) {
            host.adapters().forEach(adapter -> leaves.addAll(switchesBeside(adapter)));
        }
        Comparator<Node> byName =
                Comparator.comparing(Node::description, NodeNames::compare).thenComparingInt(Node::index);
        List<List<Integer>> rows = new ArrayList<>();
        List<Node> row = leaves.stream().sorted(byName).toList();
        while (!row.isEmpty()) {
            row.forEach(node -> tiers[node.index()] = rows.size());
            rows.add(row.stream().map(Node::index).toList());
            Map<Node, IntSummaryStatistics> above = new HashMap<>();
            for (int place = 0; place < row.size(); place++) {
                for (Node node : switchesBeside(row.get(place))) {
                    if (tiers[node.index()] == UNPLACED) {
                        above.computeIfAbsent(node, unused -> new IntSummaryStatistics())
                                .accept(place);
                    }
                }
            }
            Comparator<Map.Entry<Node, IntSummaryStatistics>> byMiddle =
                    Comparator.comparingDouble(each -> each.getValue().getAverage());
            row = above.entrySet().stream()
                    .sorted(byMiddle.thenComparing(Map.Entry::getKey, byName))
                    .map(Map.Entry::getKey)
                    .toList();
        }
        List<Integer> hostless = topology.switches().stream()
                .map(Node::index)
                .filter(index -> tiers[index] == UNPLACED)
                .toList();
        if (!hostless.isEmpty()) {
            hostless.forEach(index -> tiers[index] = rows.size());
            rows.add(hostless);
        }
        return rows;
    }

    private static List<Node> switchesBeside(Node node) {
        return node.cabledPorts().stream()
                .map(port -> port.peer().node())
                .filter(Node::isSwitch)
                .toList();
    }
}
