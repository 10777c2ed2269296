package io.ibemu.harness.internal.workloads.pattern;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a pattern is, whatever carries it.
 *
 * @param target that of an incast, if the table names one
 * @param sizeBytes of each flow
 * @param membersOrigin where a lack of hosts is reported
 */
record PatternPlan(TrafficPattern pattern, List<Port> target, HostList members, int sizeBytes, Origin membersOrigin) {
    static PatternPlan read(TrafficPattern pattern, WorkloadTable table) {
        Section section = table.section();
        boolean incast = pattern == TrafficPattern.INCAST;
        List<Port> target = incast ? table.hosts("to").named() : List.of();
        if (target.size() > 1) {
            throw new InputException(section.origin("to"), "an incast has one target; name one host");
        }
        HostList members = table.hosts(incast && section.has("from") ? "from" : "on");
        long size = section.bytes("size", 256 << 10);
        if (size < 1 || size > Integer.MAX_VALUE) {
            throw section.require("size").mustBe("at least 1 byte and below 2GiB; use 'rounds' to send more");
        }
        return new PatternPlan(pattern, target, members, (int) size, section.origin("on"));
    }

    /** The hosts that take part, at least two. The target of an incast comes first. */
    List<Port> ports(WorkloadContext context) {
        Set<Port> ports = new LinkedHashSet<>(target);
        ports.addAll(context.ports(members));
        if (ports.size() < 2) {
            throw new InputException(
                    membersOrigin,
                    "a pattern needs at least two hosts, and there " + (ports.isEmpty() ? "are none" : "is one")
                            + "; use a larger fabric or list");
        }
        return List.copyOf(ports);
    }
}
