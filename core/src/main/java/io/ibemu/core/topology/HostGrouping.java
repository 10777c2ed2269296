package io.ibemu.core.topology;

import io.ibemu.core.internal.text.Descriptions;
import io.ibemu.core.internal.text.Guids;
import io.ibemu.core.internal.text.LineCursor;
import io.ibemu.core.internal.text.NaturalOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Works out which adapters sit in one computer, from descriptions such as {@code node1 mlx5_0}. */
final class HostGrouping {

    /** Words in the descriptions that adapters leave the factory with. */
    private static final List<String> FACTORY_WORDS =
            List.of("mellanox", "connectx", "infinihost", "infiniband", "infinipath", "qlogic", "omni-path", "nvidia");

    /** Stands for the host name of an adapter whose description has none. */
    private static final String NAMELESS = "ca";

    private HostGrouping() {}

    /** The hosts in natural order of name, whatever the order of the nodes. */
    static List<Host> hostsOf(List<Node> nodes) {
        Map<String, List<Node>> byName = new LinkedHashMap<>(2 * nodes.size());
        for (Node node : nodes) {
            if (!node.isSwitch() && !node.isAggregationNode() && node.firstCabledPort() != null) {
                List<Node> alone = new ArrayList<>(1);
                List<Node> known = byName.putIfAbsent(hostName(node.description()), alone);
                (known == null ? alone : known).add(node);
            }
        }
        List<Host> hosts = new ArrayList<>(byName.size());
        for (Map.Entry<String, List<Node>> group : byName.entrySet()) {
            if (group.getValue().size() > 1) {
                CardGrouping.findCards(group.getValue());
            }
            if (isOneComputer(group.getKey(), group.getValue())) {
                hosts.add(new Host(group.getKey(), inOrder(group.getValue())));
                continue;
            }
            for (Node adapter : group.getValue()) {
                List<Node> card = adapter.card().adapters();
                if (!card.get(0).equals(adapter)) {
                    continue;
                }
                String name = group.getKey() + "-" + Guids.digits(adapter.guid());
                while (byName.containsKey(name)) {
                    name += "+";
                }
                hosts.add(new Host(name, card));
            }
        }
        hosts.sort(new ByName());
        return List.copyOf(hosts);
    }

    private static String hostName(String description) {
        if (description.indexOf(' ') < 0) {
            return description.isEmpty() ? NAMELESS : description;
        }
        if (!Descriptions.deviceName(description).isEmpty()) {
            return new LineCursor(description, 0).word();
        }
        String lowerCase = description.toLowerCase(Locale.ROOT);
        for (String word : FACTORY_WORDS) {
            if (lowerCase.contains(word)) {
                return NAMELESS;
            }
        }
        return description;
    }

    /** One computer has no two devices of one name, though a port list shows each port of a device on its own. */
    private static boolean isOneComputer(String name, List<Node> adapters) {
        if (name.equals(NAMELESS) || Descriptions.isDefaultHostName(name)) {
            return false;
        }
        if (adapters.size() == 1) {
            return true;
        }
        Set<String> seen = new HashSet<>();
        for (Node adapter : adapters) {
            for (Port port : adapter.cabledPorts()) {
                if (Descriptions.deviceName(adapter.description()).isEmpty() || !seen.add(port.toString())) {
                    return false;
                }
            }
        }
        return true;
    }

    static List<Node> inOrder(List<Node> adapters) {
        if (adapters.size() > 1) {
            adapters.sort(Comparator.comparing(Node::description, NaturalOrder::compare)
                    .thenComparingInt(adapter -> adapter.cabledPorts().get(0).number())
                    .thenComparingLong(Node::guid));
        }
        return adapters;
    }

    /** A class, since linking a lambda takes a cold JVM longer than the sort. */
    private static final class ByName implements Comparator<Host> {
        @Override
        public int compare(Host a, Host b) {
            return NaturalOrder.compare(a.name(), b.name());
        }
    }
}
