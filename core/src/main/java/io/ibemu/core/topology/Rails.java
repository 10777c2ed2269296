package io.ibemu.core.topology;

import io.ibemu.core.internal.text.NaturalOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The rails of a fabric. A rail is the leaves to which hosts with several ports cable their port of one name, as each GPU
 * server does its {@code mlx5_0}. A fabric has two or more, or none. Immutable.
 */
public final class Rails {
    /** Fewer hosts than this make no pattern on a leaf, and nor do fewer than three in four. */
    private static final int FEWEST_ALIKE = 3;

    /**
     * One rail.
     *
     * @param number its place in {@link #all()}
     * @param name that of its hosts' device, such as {@code mlx5_0}; {@code mlx5_0:2} for a second port
     * @param leaves in the topology's order
     * @param ports all the host ports on those leaves, whatever they are called, in the order of their hosts
     */
    public record Rail(int number, String name, List<Node> leaves, List<Port> ports) {
        public Rail {
            leaves = List.copyOf(leaves);
            ports = List.copyOf(ports);
        }
    }

    /** A host's port, and the names of all that host's ports. */
    private record End(Port port, String name, Set<String> namesOfHost) {}

    private final List<Rail> all = new ArrayList<>();
    private final Map<Integer, Rail> byNodeIndex = new HashMap<>();
    private final Map<Integer, Rail> byPortIndex = new HashMap<>();

    private Rails(List<End> ends, Map<Node, String> nameByLeaf) {
        Map<String, List<Node>> leavesByName = new TreeMap<>(NaturalOrder::compare);
        nameByLeaf.keySet().stream()
                .sorted(Comparator.comparingInt(Node::index))
                .forEach(leaf -> leavesByName
                        .computeIfAbsent(nameByLeaf.getOrDefault(leaf, ""), name -> new ArrayList<>())
                        .add(leaf));
        leavesByName.forEach((name, leaves) -> {
            List<Port> ports = ends.stream()
                    .map(End::port)
                    .filter(port -> name.equals(nameByLeaf.get(port.peer().node())))
                    .toList();
            Rail rail = new Rail(all.size(), name, leaves, ports);
            all.add(rail);
            leaves.forEach(leaf -> byNodeIndex.put(leaf.index(), rail));
            ports.forEach(port -> byPortIndex.put(port.index(), rail));
        });
    }

    /** Recognises the rails from the cables and the adapters' descriptions. A few cables in the wrong place do not hide them. */
    public static Rails of(Topology topology) {
        List<End> ends = new ArrayList<>();
        topology.hosts().forEach(host -> addEnds(host, ends));
        Map<Node, List<End>> byLeaf = new LinkedHashMap<>();
        for (End end : ends) {
            byLeaf.computeIfAbsent(end.port().peer().node(), leaf -> new ArrayList<>())
                    .add(end);
        }
        byLeaf.keySet().removeIf(node -> !node.isSwitch());
        Map<Node, String> nameByLeaf = new HashMap<>();
        byLeaf.forEach((leaf, own) -> usualName(own).ifPresent(name -> nameByLeaf.put(leaf, name)));
        Set<String> evident = Set.copyOf(nameByLeaf.values());
        byLeaf.forEach((leaf, own) -> onlyName(own, evident).ifPresent(name -> nameByLeaf.put(leaf, name)));
        // With no pattern on any leaf, the fabric is tiny, and every port must bear the rails out.
        List<End> witnesses = evident.isEmpty() ? ends : ofSeveral(ends);
        long agreeing = witnesses.stream()
                .filter(end ->
                        end.name().equals(nameByLeaf.get(end.port().peer().node())))
                .count();
        boolean hasRails = Set.copyOf(nameByLeaf.values()).size() > 1
                && (evident.isEmpty() ? agreeing : 2 * agreeing) >= witnesses.size();
        return new Rails(ends, hasRails ? nameByLeaf : Map.of());
    }

    /** The name of the rail that a host's port belongs on, if the fabric has such a rail. */
    public static String nameOf(Host host, Port port) {
        String device = host.deviceName(port.node());
        return port.number() == 1 ? device : device + ":" + port.number();
    }

    /** In natural order of name. */
    public List<Rail> all() {
        return Collections.unmodifiableList(all);
    }

    /** The rail to which a host's port is cabled. A port of any edited copy of the topology will do. */
    public Optional<Rail> railOf(Port port) {
        return Optional.ofNullable(byPortIndex.get(port.index()));
    }

    /** The rail that a leaf belongs to. */
    public Optional<Rail> railOf(Node leaf) {
        return Optional.ofNullable(byNodeIndex.get(leaf.index()));
    }

    private static void addEnds(Host host, List<End> ends) {
        Set<String> names = new HashSet<>();
        for (Node adapter : host.adapters()) {
            for (Port port : adapter.cabledPorts()) {
                String name = nameOf(host, port);
                names.add(name);
                ends.add(new End(port, name, names));
            }
        }
    }

    /** A host with one port says nothing of rails. */
    private static List<End> ofSeveral(List<End> ends) {
        return ends.stream().filter(end -> end.namesOfHost().size() > 1).toList();
    }

    private static Optional<String> usualName(List<End> onLeaf) {
        List<End> telling = ofSeveral(onLeaf);
        Map<String, Integer> counts = new HashMap<>();
        telling.forEach(end -> counts.merge(end.name(), 1, Integer::sum));
        return counts.entrySet().stream()
                .filter(count -> count.getValue() >= FEWEST_ALIKE && 4 * count.getValue() >= 3 * telling.size())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** A leaf of a last, small unit has nothing but ports of one name, from hosts that are on all the evident rails. */
    private static Optional<String> onlyName(List<End> onLeaf, Set<String> evident) {
        String name = onLeaf.get(0).name();
        boolean fits = (evident.isEmpty() || evident.contains(name))
                && onLeaf.stream()
                        .allMatch(end -> end.name().equals(name)
                                && end.namesOfHost().size() > 1
                                && end.namesOfHost().containsAll(evident));
        return fits ? Optional.of(name) : Optional.empty();
    }
}
