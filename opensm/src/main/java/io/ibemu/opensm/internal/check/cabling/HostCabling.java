package io.ibemu.opensm.internal.check.cabling;

import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Rails;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds each host that has several ports against others like it: has it as many, and are they on the same rails? */
final class HostCabling {
    /** Fewer hosts than this make no pattern, and nor do fewer than three in four. */
    private static final int FEWEST_ALIKE = 3;

    /** A host's cabled ports, by label. */
    private record Ports(Host host, Map<String, Port> byLabel) {}

    /** How the fullest host on a leaf of a rail labels its port there, and all its ports. */
    private record Rail(String label, Set<String> labels) {}

    private final List<Ports> hosts = new ArrayList<>();
    private final Map<Node, List<Ports>> hostsByLeaf = new LinkedHashMap<>();
    private final Map<Node, Rail> rails = new HashMap<>();

    HostCabling(Topology topology) {
        for (Host host : topology.hosts()) {
            Map<String, Port> byLabel = new LinkedHashMap<>();
            for (Node adapter : host.adapters()) {
                adapter.cabledPorts().forEach(port -> byLabel.put(Role.of(port).label(), port));
            }
            if (byLabel.size() > 1) {
                Ports own = new Ports(host, byLabel);
                hosts.add(own);
                for (Port port : byLabel.values()) {
                    hostsByLeaf
                            .computeIfAbsent(Cables.far(port), leaf -> new ArrayList<>())
                            .add(own);
                }
            }
        }
        for (Rails.Rail rail : Rails.of(topology).all()) {
            rail.leaves().forEach(leaf -> findModel(leaf, rail.name()));
        }
    }

    /** The ports on a leaf of another of their host's rails. */
    List<Stray> strays() {
        List<Stray> strays = new ArrayList<>();
        for (Ports host : hosts) {
            host.byLabel().forEach((label, port) -> {
                Rail rail = rails.get(Cables.far(port));
                // A host that numbers its devices in another way is not to be held against these.
                if (rail != null
                        && !rail.label().equals(label)
                        && rail.labels().containsAll(host.byLabel().keySet())) {
                    Node home = home(host, label);
                    Rail proper = home == null ? null : rails.get(home);
                    if (proper != null && proper.label().equals(label)) {
                        strays.add(new Stray(Stray.Kind.WRONG_RAIL, port, home));
                    }
                }
            });
        }
        return strays;
    }

    /** The hosts that have most of the ports that their family has, but not all. */
    List<ShortHost> shortHosts() {
        List<ShortHost> found = new ArrayList<>();
        Map<String, List<Ports>> families = hosts.stream()
                .collect(Collectors.groupingBy(
                        host -> Role.of(host.host().defaultPort()).family(), LinkedHashMap::new, Collectors.toList()));
        for (List<Ports> family : families.values()) {
            Map<Set<String>, Integer> kinds =
                    Cables.tally(family, host -> host.byLabel().keySet());
            Set<String> usual = Cables.commonest(kinds);
            int comparable = (int) family.stream()
                    .filter(host -> usual.containsAll(host.byLabel().keySet()))
                    .count();
            if (!isPattern(kinds.getOrDefault(usual, 0), comparable)) {
                continue;
            }
            for (Ports host : family) {
                Set<String> own = host.byLabel().keySet();
                if (own.size() < usual.size() && 2 * own.size() > usual.size() && usual.containsAll(own)) {
                    List<String> lacking = usual.stream()
                            .filter(label -> !own.contains(label) && !mayBeNameless(host, label))
                            .toList();
                    double gbps = Cables.usualGbps(List.copyOf(host.byLabel().values()));
                    if (!lacking.isEmpty()) {
                        found.add(new ShortHost(host.host(), lacking, usual.size(), lacking.size() * gbps));
                    }
                }
            }
        }
        return found;
    }

    private void findModel(Node leaf, String railName) {
        for (Ports host : hostsByLeaf.getOrDefault(leaf, List.of())) {
            host.byLabel().forEach((label, port) -> {
                if (Cables.far(port).equals(leaf)
                        && Rails.nameOf(host.host(), port).equals(railName)) {
                    rails.merge(
                            leaf,
                            new Rail(label, host.byLabel().keySet()),
                            (one, other) -> other.labels().size() > one.labels().size() ? other : one);
                }
            });
        }
    }

    /** The switch on which most of the hosts that share a leaf with this one have the port of a label. */
    private @Nullable Node home(Ports host, String label) {
        Map<Node, Integer> votes = new LinkedHashMap<>();
        for (Port own : host.byLabel().values()) {
            for (Ports neighbour : hostsByLeaf.getOrDefault(Cables.far(own), List.of())) {
                Port port = neighbour.byLabel().get(label);
                if (port != null) {
                    votes.merge(Cables.far(port), 1, Integer::sum);
                }
            }
        }
        return votes.isEmpty() ? null : Cables.commonest(votes);
    }

    /** An adapter that still has its factory description counts as a host of its own. */
    private boolean mayBeNameless(Ports host, String label) {
        Node leaf = home(host, label);
        return leaf != null
                && Cables.toHosts(leaf).stream()
                        .anyMatch(port -> Role.of(port.peer()).device().contains(" "));
    }

    private static boolean isPattern(int alike, int all) {
        return alike >= FEWEST_ALIKE && 4 * alike >= 3 * all;
    }
}
