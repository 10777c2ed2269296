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

/**
 * Resolves the hosts that a workload names: a hostlist of host names, adapter descriptions and GUIDs. A host name may
 * be followed by {@code :ADAPTER} (a device name, or a number from 1) and by {@code /PORT}.
 */
public final class HostSelector {
    /** A host, and the port that it is to use. */
    public record Endpoint(Host host, Port port) {}

    private final Topology topology;
    private final Map<String, Host> hosts = new LinkedHashMap<>();
    private final Map<Node, Host> hostsByAdapter = new HashMap<>();
    private final NodeNames nodeNames;

    public HostSelector(Topology topology) {
        this.topology = topology;
        nodeNames = new NodeNames(topology);
        Map<String, List<Host>> byShortName = new LinkedHashMap<>();
        for (Host host : topology.hosts()) {
            hosts.put(host.name(), host);
            host.adapters().forEach(adapter -> hostsByAdapter.put(adapter, host));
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
    }

    /** At least one endpoint, in the order written and with any repeats. */
    public List<Endpoint> select(String text, Origin origin) {
        String whole = text.strip();
        List<String> names = isKnown(whole) ? List.of(whole) : Hostlist.expand(whole, origin);
        return names.stream().map(name -> endpoint(name, origin)).toList();
    }

    private boolean isKnown(String name) {
        return hosts.containsKey(name) || nodeNames.isName(name);
    }

    private Endpoint endpoint(String name, Origin origin) {
        Host host = hosts.get(name);
        if (host != null) {
            return new Endpoint(host, host.defaultPort());
        }
        if (nodeNames.isName(name) || Guids.parse(name) != 0) {
            return at(nodeNames.ports(name, origin).get(0), origin);
        }
        int slash = name.lastIndexOf('/');
        Node adapter = adapter(slash < 0 ? name : name.substring(0, slash), origin);
        return at(
                slash < 0
                        ? adapter.cabledPorts().get(0)
                        : NodeNames.cabledPort(adapter, name.substring(slash + 1), origin),
                origin);
    }

    private Node adapter(String name, Origin origin) {
        if (!hosts.containsKey(name) && (nodeNames.isName(name) || Guids.parse(name) != 0)) {
            return nodeNames.node(name, origin);
        }
        int colon = hosts.containsKey(name) ? -1 : name.lastIndexOf(':');
        Host host = host(colon < 0 ? name : name.substring(0, colon), origin);
        if (colon < 0) {
            return host.adapters().get(0);
        }
        String wanted = name.substring(colon + 1);
        List<String> choices = new ArrayList<>();
        for (Node adapter : host.adapters()) {
            String number = Integer.toString(choices.size() + 1);
            String device = Descriptions.deviceName(adapter.description());
            if (wanted.equals(number) || (!device.isEmpty() && wanted.equalsIgnoreCase(device))) {
                return adapter;
            }
            choices.add(device.isEmpty() ? number : device);
        }
        throw new InputException(
                origin, host.name() + " has no adapter '" + wanted + "'; choose from " + String.join(", ", choices));
    }

    private Host host(String name, Origin origin) {
        Host host = hosts.get(name);
        if (host == null) {
            throw new InputException(
                    origin,
                    "no host '" + name + "' in the topology; "
                            + (topology.hosts().isEmpty() ? "it has none" : Spelling.advice(name, hosts.keySet())));
        }
        return host;
    }

    private Endpoint at(Port port, Origin origin) {
        Host host = hostsByAdapter.get(port.node());
        if (host == null) {
            throw new InputException(
                    origin,
                    "'" + port.node() + "' is " + (port.node().isSwitch() ? "a switch" : "an aggregation node")
                            + ", where no workload can run; name a host");
        }
        return new Endpoint(host, port);
    }
}
