package io.ibemu.harness.internal.workloads.pattern;

import io.ibemu.core.kapi.names.HostSelector.Endpoint;
import io.ibemu.core.kapi.names.HostSelector.Scope;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.kapi.OpenSmModule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the adapters of a host that a pattern loads: all in this subnet but its slower storage or management cards. */
final class MainAdapters {
    /** What an adapter is meant to carry, and the most that its card could, in bit/s. */
    private record Kind(double link, double card) implements Comparable<Kind> {
        @Override
        public int compareTo(Kind other) {
            return link != other.link ? Double.compare(link, other.link) : Double.compare(card, other.card);
        }
    }

    private final Subnet subnet;
    private final Set<Port> degraded;

    /** The kind that has most of the fabric's bandwidth; null if the subnet has no adapter. */
    private final @Nullable Kind main;

    MainAdapters(Topology topology, Subnet subnet) {
        this.subnet = subnet;
        degraded = OpenSmModule.degradedLinks(topology);
        Map<Kind, Double> bandwidth = new HashMap<>();
        for (Host host : topology.hosts()) {
            for (Port port : reached(host)) {
                Kind kind = kind(port);
                bandwidth.merge(kind, kind.link(), Double::sum);
            }
        }
        main = bandwidth.entrySet().stream()
                .max(Map.Entry.<Kind, Double>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(null);
    }

    /** Whether an endpoint leaves any choice. Most fabrics have none that does, and are not looked at. */
    static boolean hasSeveral(Endpoint endpoint) {
        return endpoint.scope() == Scope.HOST && endpoint.host().adapters().size() > 1;
    }

    /** One port of each. A host with nothing as fast as the main kind uses its fastest. */
    List<Port> of(Endpoint endpoint) {
        List<Port> ports = reached(endpoint.host());
        if (main == null || ports.isEmpty()) {
            return List.of(endpoint.port());
        }
        Kind best = Collections.max(ports.stream().map(MainAdapters::kind).toList());
        Kind least = Collections.min(List.of(main, best));
        // A degraded link is what a test of the fabric is there to show, so only its card can rule it out.
        ports.removeIf(port -> degraded.contains(port)
                ? kind(port).card() < least.card()
                : kind(port).compareTo(least) < 0);
        return ports;
    }

    private List<Port> reached(Host host) {
        List<Port> ports = new ArrayList<>();
        for (Node adapter : host.adapters()) {
            adapter.cabledPorts().stream()
                    .filter(port -> subnet.lid(port) != 0)
                    .findFirst()
                    .ifPresent(ports::add);
        }
        return ports;
    }

    private static Kind kind(Port port) {
        return new Kind(
                port.rate().dataBitsPerSecond(), port.node().card().bestRate().dataBitsPerSecond());
    }
}
