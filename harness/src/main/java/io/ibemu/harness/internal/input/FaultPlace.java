package io.ibemu.harness.internal.input;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.names.HostSelector;
import io.ibemu.core.kapi.names.PortSelector;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a fault befalls.
 *
 * @param text as the scenario names it
 * @param nodes the switch, or one adapter of each host or card; none for links
 * @param ports one end of each cable that it breaks or harms; none for slots
 */
public record FaultPlace(Kind kind, String text, List<Node> nodes, List<Port> ports) {
    /** Each is the key that names such a place. */
    public enum Kind {
        LINK,
        SWITCH,
        HOST,
        ADAPTER,
        SLOT;

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Empty unless the table names exactly one kind. */
    static Optional<FaultPlace> read(Section section, PortSelector ports, HostSelector hosts) {
        List<Kind> named =
                Stream.of(Kind.values()).filter(kind -> section.has(kind.key())).toList();
        if (named.size() != 1) {
            return Optional.empty();
        }
        Kind kind = named.get(0);
        String text = section.list(kind.key()).stream().map(Setting::text).collect(Collectors.joining(","));
        return Optional.of(
                switch (kind) {
                    case LINK ->
                        new FaultPlace(kind, text, List.of(), oneEndOfEach(PortTables.select(section, "link", ports)));
                    case SWITCH -> {
                        Setting name = section.require("switch");
                        Node node = ports.node(name.text(), name.origin());
                        yield new FaultPlace(kind, text, List.of(node), node.cabledPorts());
                    }
                    case HOST, ADAPTER, SLOT -> inHosts(kind, text, endpoints(section, kind.key(), hosts));
                });
    }

    /** Whether what is taken down here never comes back. */
    public boolean dies() {
        return kind == Kind.HOST || kind == Kind.ADAPTER;
    }

    @Override
    public String toString() {
        return kind.key() + " " + text;
    }

    private static List<HostSelector.Endpoint> endpoints(Section section, String key, HostSelector hosts) {
        List<HostSelector.Endpoint> named = section.list(key).stream()
                .flatMap(name -> hosts.select(name.text(), name.origin()).stream())
                .toList();
        if (named.isEmpty()) {
            throw new InputException(section.origin(key), "the list is empty; name a host, as in \"node3\"");
        }
        return named;
    }

    private static FaultPlace inHosts(Kind kind, String text, List<HostSelector.Endpoint> named) {
        List<List<Node>> units = named.stream()
                .flatMap(endpoint -> kind == Kind.HOST
                        ? Stream.of(endpoint.host().adapters())
                        : endpoint.ports().stream()
                                .map(port -> port.node().card().adapters()))
                .distinct()
                .toList();
        List<Port> ports = units.stream()
                .flatMap(List::stream)
                .flatMap(adapter -> adapter.cabledPorts().stream())
                .toList();
        return new FaultPlace(
                kind, text, units.stream().map(unit -> unit.get(0)).toList(), kind == Kind.SLOT ? List.of() : ports);
    }

    private static List<Port> oneEndOfEach(List<Port> ports) {
        Set<Port> cables = new HashSet<>();
        return ports.stream().filter(port -> cables.add(PortTables.cable(port))).toList();
    }
}
