package io.ibemu.opensm.internal.policy;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.internal.options.CNumber;
import io.ibemu.opensm.internal.partitions.Partitions;
import io.ibemu.opensm.internal.sweep.Island;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** Finds the ports that a policy names. OpenSM passes over a name that fits none in silence, and this leaves a note. */
final class Members {
    /** The order of OpenSM's table of nodes. */
    private static final Comparator<Node> BY_SWAPPED_GUID =
            (a, b) -> Long.compareUnsigned(Long.reverseBytes(a.guid()), Long.reverseBytes(b.guid()));

    private final Island island;
    private final Partitions partitions;
    private final Notes notes;
    private final List<Port> endPorts;
    private final NavigableSet<Long> portGuids = new TreeSet<>(Long::compareUnsigned);
    private final Map<String, Node> byDescription = new HashMap<>();
    private final Map<String, String> descriptionsWithoutBlanks = new HashMap<>();

    Members(Island island, Partitions partitions, Notes notes) {
        this.island = island;
        this.partitions = partitions;
        this.notes = notes;
        endPorts = island.topology().ports().stream()
                .filter(port -> port.node().isSwitch() ? port.number() == 0 : port.isCabled())
                .toList();
        for (Port port : endPorts) {
            String description = port.node().description();
            portGuids.add(port.guid());
            byDescription.merge(description, port.node(), BinaryOperator.minBy(BY_SWAPPED_GUID));
            descriptionsWithoutBlanks.put(description.replace(" ", ""), description);
        }
    }

    /** Those of a {@code port-group}. */
    Predicate<Port> of(Block group) throws Rejection {
        Set<Long> guids = new HashSet<>();
        Set<Integer> keys = new HashSet<>();
        Set<String> types = new HashSet<>();
        for (Field field : group.fields()) {
            switch (field.keyword()) {
                case "port-guid:" -> guids.addAll(guids(field));
                case "port-name:" -> guids.addAll(named(field));
                case "partition:" -> keys.addAll(keysOfNames(field));
                case "pkey:" -> {
                    Ranges ranges = field.ranges().asPkeys();
                    partitions.keys().filter(ranges::contains).forEach(keys::add);
                }
                case "node-type:" -> types.addAll(field.names());
                default -> {}
            }
        }
        if (types.contains("SELF")) {
            guids.add(island.smPort().guid());
        }
        boolean adapters = types.contains("CA") || types.contains("ALL");
        boolean switches = types.contains("SWITCH") || types.contains("ALL");
        return port -> (port.node().isSwitch() ? switches : adapters)
                || guids.contains(port.guid())
                || keys.stream().anyMatch(key -> partitions.isMember(port, key));
    }

    /** The GUIDs of ports among a field's ranges. */
    Set<Long> guids(Field field) {
        Set<Long> found = new HashSet<>();
        for (Ranges.Range range : field.ranges().parts()) {
            Set<Long> within = portGuids.subSet(range.low(), true, range.high(), true);
            if (within.isEmpty()) {
                notes.add(
                        field.origin(),
                        "no port has the GUID 0x%016x%s; it must be a port's, not its adapter's"
                                .formatted(range.low(), range.low() == range.high() ? "" : " or another of its range"));
            }
            found.addAll(within);
        }
        return found;
    }

    /** OpenSM takes a rule for IPoIB only if each of its partitions could carry that. */
    void requireIpoib(Ranges pkeys, Origin origin) throws Rejection {
        for (Ranges.Range range : pkeys.parts()) {
            for (int key = (int) range.low(); key <= range.high(); key++) {
                int pkey = key | Partitions.FULL_MEMBER;
                long fullMembers = endPorts.stream()
                        .filter(port ->
                                island.contains(port) && partitions.pkeys(port).contains(pkey))
                        .limit(2)
                        .count();
                if (fullMembers < 2) {
                    throw new Rejection(
                            origin,
                            "IPoIB's partition 0x%04x is missing, or has fewer than two full members; give it some in partition_config_file, or remove this line"
                                    .formatted(key));
                }
            }
        }
    }

    private List<Integer> keysOfNames(Field field) {
        List<Integer> keys = new ArrayList<>();
        for (String name : field.names()) {
            OptionalInt key = partitions.keyOf(name);
            key.ifPresent(keys::add);
            if (key.isEmpty()) {
                notes.add(field.origin(), "no partition is called '" + name + "', so it adds no port");
            }
        }
        return keys;
    }

    private List<Long> named(Field field) throws Rejection {
        List<Long> guids = new ArrayList<>();
        for (String name : field.names()) {
            int slash = name.lastIndexOf('/');
            long number = slash >= 0 && name.regionMatches(true, slash, "/P", 0, 2)
                    ? CNumber.at(name, slash + 2).value()
                    : 0;
            if (number == 0) {
                throw new Rejection(field.origin(), "'" + name + "' names no port; write \"node1 HCA-1/P1\"");
            }
            String description = name.substring(0, slash);
            Node node = byDescription.get(description);
            if (node == null) {
                String meant = descriptionsWithoutBlanks.get(description);
                notes.add(
                        field.origin(),
                        "no node is described as '" + description + "', so it adds no port"
                                + (meant == null
                                        ? ""
                                        : "; OpenSM drops blanks outside quotes, so write \"" + meant
                                                + name.substring(slash) + "\""));
            } else if (number < 0
                    || number > node.portCount()
                    || !(node.isSwitch() || node.port((int) number).isCabled())) {
                throw new Rejection(field.origin(), "'" + name + "' is not a port with a cable; correct its number");
            } else {
                guids.add(node.port((int) number).guid());
            }
        }
        return guids;
    }
}
