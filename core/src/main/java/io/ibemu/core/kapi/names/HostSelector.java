package io.ibemu.core.kapi.names;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.internal.text.Descriptions;
import io.ibemu.core.internal.text.Guids;
import io.ibemu.core.kapi.text.Hostlist;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the hosts that a workload names: a hostlist of host names, adapter descriptions and GUIDs. A host name may
 * be followed by {@code :ADAPTER} (a device name, or a number from 1) and by {@code /PORT}.
 */
public final class HostSelector {
    /** How much of a host a name covers. */
    public enum Scope {
        HOST,
        ADAPTER,
        PORT
    }

    /** A host, and the port that it is to use unless a program chooses another within the scope. */
    public record Endpoint(Host host, Port port, Scope scope) {
        public static Endpoint of(Host host) {
            return new Endpoint(host, host.defaultPort(), Scope.HOST);
        }

        /** All the cabled ports within the scope. */
        public List<Port> ports() {
            return switch (scope) {
                case HOST ->
                    host.adapters().stream()
                            .flatMap(adapter -> adapter.cabledPorts().stream())
                            .toList();
                case ADAPTER -> port.node().cabledPorts();
                case PORT -> List.of(port);
            };
        }

        /**
         * The port that a program asks for.
         *
         * @param device such as {@code mlx5_1}; empty for the usual one
         * @param portNumber 0 for the device's first cabled port
         * @throws InputException if there is none within the scope
         */
        public Port on(String device, int portNumber, Origin origin) {
            String name = device.isEmpty() ? host.deviceName(port.node()) : device;
            for (Port candidate : ports()) {
                if (host.answersTo(candidate.node(), name) && (portNumber == 0 || candidate.number() == portNumber)) {
                    return candidate;
                }
            }
            List<String> choices = ports().stream()
                    .map(choice -> host.deviceName(choice.node()) + " port " + choice.number())
                    .toList();
            throw new InputException(
                    origin,
                    host.name() + " has no " + name + (portNumber == 0 ? "" : " port " + portNumber)
                            + (scope == Scope.HOST ? " in this fabric" : " among the ports that the workload names")
                            + "; choose from " + String.join(", ", choices));
        }
    }

    private final Topology topology;
    private final NodeNames nodeNames;

    // Each is made on first use.
    private @Nullable Map<String, Host> hostsByName;
    private @Nullable Map<Node, Host> hostsByAdapter;

    public HostSelector(Topology topology) {
        this(topology, new NodeNames(topology));
    }

    HostSelector(Topology topology, NodeNames nodeNames) {
        this.topology = topology;
        this.nodeNames = nodeNames;
    }

    /** At least one endpoint, in the order written and with any repeats. */
    public List<Endpoint> select(String text, Origin origin) {
        String whole = text.strip();
        List<String> names = isKnown(whole) ? List.of(whole) : Hostlist.expand(whole, origin, this::startsWithName);
        return names.stream().map(name -> endpoint(name, origin)).toList();
    }

    /** Whether a text is the name of one host or adapter. */
    public boolean isKnown(String name) {
        return hosts().containsKey(name) || nodeNames.isName(name);
    }

    /** Whether a text is a name, with or without an adapter or a port after it. */
    boolean startsWithName(String text) {
        int end = Math.max(text.lastIndexOf('/'), text.lastIndexOf(':'));
        return isKnown(text) || (end > text.lastIndexOf(' ') && startsWithName(text.substring(0, end)));
    }

    Endpoint endpoint(String name, Origin origin) {
        Host host = hosts().get(name);
        if (host != null) {
            return Endpoint.of(host);
        }
        if (nodeNames.isName(name) || Guids.parse(name) != 0) {
            List<Port> ports = nodeNames.ports(name, origin);
            return at(ports.get(0), ports.size() > 1 ? Scope.ADAPTER : Scope.PORT, origin);
        }
        int slash = name.lastIndexOf('/');
        Node adapter = adapter(slash < 0 ? name : name.substring(0, slash), origin);
        return at(
                slash < 0
                        ? adapter.cabledPorts().get(0)
                        : NodeNames.cabledPort(adapter, name.substring(slash + 1), origin),
                slash < 0 ? Scope.ADAPTER : Scope.PORT,
                origin);
    }

    private Node adapter(String name, Origin origin) {
        if (!hosts().containsKey(name) && (nodeNames.isName(name) || Guids.parse(name) != 0)) {
            return nodeNames.node(name, origin);
        }
        int colon = hosts().containsKey(name) ? -1 : name.lastIndexOf(':');
        Host host = host(colon < 0 ? name : name.substring(0, colon), origin);
        if (colon < 0) {
            return host.adapters().get(0);
        }
        String wanted = name.substring(colon + 1);
        List<String> choices = new ArrayList<>();
        for (Node adapter : host.adapters()) {
            String number = Integer.toString(choices.size() + 1);
            String device = Descriptions.deviceName(adapter.description());
            if (wanted.equals(number) || (!device.isEmpty() && host.answersTo(adapter, wanted))) {
                return adapter;
            }
            choices.add(device.isEmpty() ? number : device);
        }
        throw new InputException(
                origin, host.name() + " has no adapter '" + wanted + "'; choose from " + String.join(", ", choices));
    }

    private Host host(String name, Origin origin) {
        Host host = hosts().get(name);
        if (host == null) {
            throw new InputException(
                    origin,
                    "no host '" + name + "' in the topology; "
                            + (topology.hosts().isEmpty() ? "it has none" : Spelling.advice(name, hosts().keySet())));
        }
        return host;
    }

    private Endpoint at(Port port, Scope scope, Origin origin) {
        Host host = hostOf(port.node());
        if (host == null) {
            throw new InputException(
                    origin,
                    "'" + port.node() + "' is " + (port.node().isSwitch() ? "a switch" : "an aggregation node")
                            + ", where no workload can run; name a host");
        }
        return new Endpoint(host, port, scope);
    }

    private @Nullable Host hostOf(Node node) {
        if (hostsByAdapter == null) {
            hostsByAdapter = new HashMap<>();
            for (Host host : topology.hosts()) {
                for (Node adapter : host.adapters()) {
                    hostsByAdapter.put(adapter, host);
                }
            }
        }
        return hostsByAdapter.get(node);
    }

    private Map<String, Host> hosts() {
        if (hostsByName == null) {
            hostsByName = byName(topology);
        }
        return hostsByName;
    }

    /** A host also answers to its name without the domain, unless another does. */
    private static Map<String, Host> byName(Topology topology) {
        Map<String, Host> hosts = new LinkedHashMap<>();
        Map<String, List<Host>> byShortName = new LinkedHashMap<>();
        for (Host host : topology.hosts()) {
            hosts.put(host.name(), host);
            int dot = host.name().indexOf('.');
            if (dot > 0) {
                byShortName
                        .computeIfAbsent(host.name().substring(0, dot), name -> new ArrayList<>())
                        .add(host);
            }
        }
        byShortName.forEach((name, namesakes) -> {
            if (namesakes.size() == 1) {
                hosts.putIfAbsent(name, namesakes.get(0));
            }
        });
        return hosts;
    }
}
