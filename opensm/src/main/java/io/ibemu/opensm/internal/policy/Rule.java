package io.ibemu.opensm.internal.policy;

import io.ibemu.core.topology.Port;
import io.ibemu.opensm.PathFilter;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a level to the queries that meet all its criteria. An empty one is always met; any other only if the query has that component. */
record Rule(
        List<Predicate<Port>> sources,
        List<Predicate<Port>> destinations,
        Ranges serviceIds,
        Ranges qosClasses,
        Ranges pkeys,
        Level level) {
    static Rule always(Level level) {
        return new Rule(List.of(), List.of(), Ranges.NONE, Ranges.NONE, Ranges.NONE, level);
    }

    boolean matches(Port source, Port destination, PathFilter query) {
        Integer pkey = query.pkey();
        return admits(serviceIds, query.serviceId())
                && admits(qosClasses, query.qosClass())
                && (pkeys.isEmpty() || (pkey != null && pkeys.containsPkey(pkey)))
                && admits(sources, source)
                && admits(destinations, destination);
    }

    private static boolean admits(Ranges criterion, @Nullable Number asked) {
        return criterion.isEmpty() || (asked != null && criterion.contains(asked.longValue()));
    }

    private static boolean admits(List<Predicate<Port>> groups, Port port) {
        return groups.isEmpty() || groups.stream().anyMatch(group -> group.test(port));
    }
}
