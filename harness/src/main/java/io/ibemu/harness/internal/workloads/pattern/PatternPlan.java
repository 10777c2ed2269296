package io.ibemu.harness.internal.workloads.pattern;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.names.HostSelector.Endpoint;
import io.ibemu.core.kapi.names.HostSelector.Scope;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a pattern is, whatever carries it.
 *
 * @param target that of an incast; it may name none
 * @param namesSenders whether the members are the senders of an incast, and so not its target
 * @param sizeBytes of each flow
 * @param membersOrigin where a lack of hosts is reported
 */
record PatternPlan(
        TrafficPattern pattern,
        HostList target,
        HostList members,
        boolean namesSenders,
        int sizeBytes,
        Origin membersOrigin) {
    /** The ports that take part, and how they are spread over hosts. */
    record Cast(List<Port> ports, Members members) {}

    static PatternPlan read(TrafficPattern pattern, WorkloadTable table) {
        Section section = table.section();
        boolean incast = pattern == TrafficPattern.INCAST;
        HostList target = incast ? table.hosts("to") : new HostList(List.of(), section.origin("on"));
        if (target.endpoints().size() > 1) {
            throw new InputException(section.origin("to"), "an incast has one target; name one host");
        }
        boolean namesSenders = incast && section.has("from");
        HostList members = table.hosts(namesSenders ? "from" : "on");
        long size = section.bytes("size", 256 << 10);
        if (size < 1 || size > Integer.MAX_VALUE) {
            throw section.require("size").mustBe("at least 1 byte and below 2GiB; use 'rounds' to send more");
        }
        return new PatternPlan(pattern, target, members, namesSenders, (int) size, section.origin("on"));
    }

    /** Ports of at least two hosts, host by host. The target of an incast comes first. */
    Cast cast(WorkloadContext context) {
        List<Endpoint> endpoints = new ArrayList<>(context.endpoints(members));
        Optional<Endpoint> sink = sink(context, endpoints);
        sink.ifPresent(first -> {
            endpoints.removeIf(sender -> overlap(sender, first));
            endpoints.add(0, first);
        });
        List<List<Port>> hosts = portsByHost(endpoints, sink, context.testbed().wire());
        if (hosts.size() < 2) {
            throw new InputException(
                    membersOrigin,
                    "a pattern needs at least two hosts, and there " + (hosts.isEmpty() ? "are none" : "is one")
                            + "; use a larger fabric or list");
        }
        int count = 0;
        for (List<Port> ofHost : hosts) {
            count += ofHost.size();
        }
        List<Port> ports = new ArrayList<>(count);
        int[] countByHost = new int[hosts.size()];
        for (int host = 0; host < countByHost.length; host++) {
            List<Port> own = hosts.get(host);
            int partners = count - own.size();
            if (pattern == TrafficPattern.PERMUTATION && own.size() > partners) {
                context.notes()
                        .add(
                                context.origin(),
                                "workload " + context.name() + " leaves " + own.get(partners)
                                        + " and any later adapters of its host idle, since the other hosts have only "
                                        + partners + " to pair with");
                own = own.subList(0, partners);
            }
            countByHost[host] = own.size();
            ports.addAll(own);
        }
        return new Cast(ports, new Members(countByHost));
    }

    /** The target of an incast, unless it is just the first member. */
    private Optional<Endpoint> sink(WorkloadContext context, List<Endpoint> senders) {
        if (!target.isGiven() && !namesSenders) {
            return Optional.empty();
        }
        Set<String> sending =
                senders.stream().map(sender -> sender.host().name()).collect(Collectors.toSet());
        return context.endpoints(target).stream()
                .filter(candidate ->
                        target.isGiven() || !sending.contains(candidate.host().name()))
                .findFirst();
    }

    private static boolean overlap(Endpoint a, Endpoint b) {
        return a.host().name().equals(b.host().name()) && !Collections.disjoint(a.ports(), b.ports());
    }

    /** An incast's target counts as a host of its own, and so does each adapter if those of only one host are named. */
    private static List<List<Port>> portsByHost(List<Endpoint> endpoints, Optional<Endpoint> sink, Wire wire) {
        boolean withinHost = endpoints.stream()
                .allMatch(endpoint -> endpoint.scope() != Scope.HOST
                        && endpoint.host().name().equals(endpoints.get(0).host().name()));
        Map<Object, List<Port>> byHost = new LinkedHashMap<>(2 * endpoints.size());
        MainAdapters main = null;
        for (Endpoint endpoint : endpoints) {
            List<Port> ports = List.of(endpoint.port());
            if (MainAdapters.hasSeveral(endpoint)) {
                main = main == null ? new MainAdapters(wire.topology(), wire.subnet()) : main;
                ports = main.of(endpoint);
            }
            boolean isApart = withinHost || (sink.isPresent() && byHost.isEmpty());
            byHost.merge(
                    isApart ? endpoint.port() : endpoint.host().name(),
                    ports,
                    (earlier, more) -> Stream.concat(earlier.stream(), more.stream())
                            .distinct()
                            .toList());
        }
        return new ArrayList<>(byHost.values());
    }
}
