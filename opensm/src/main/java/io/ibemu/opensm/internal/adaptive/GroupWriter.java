package io.ibemu.opensm.internal.adaptive;

import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.SwitchGraph;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives routes their groups of ports. All LIDs on one switch have the same group, so the switches share one table from
 * LID to that target, and each keeps a group only once however many targets it serves.
 */
final class GroupWriter {

    /** A switch's exits towards a target, the shortest ways first. */
    interface Source {
        List<PortGroups.Exit> exits(int sw, int target);
    }

    private final SwitchGraph graph;

    /** The switches with adapters. Management traffic, which is all that the others receive, keeps to the tables. */
    private final int[] targets;

    private final char[] groupByLid;

    GroupWriter(SwitchGraph graph) {
        this.graph = graph;
        targets = IntStream.range(0, graph.size())
                .filter(sw -> !graph.adapterPorts(sw).isEmpty())
                .toArray();
        groupByLid = new char[graph.maxLid() + 1];
        Arrays.fill(groupByLid, (char) targets.length);
        for (int group = 0; group < targets.length; group++) {
            for (Port port : graph.adapterPorts(targets[group])) {
                Arrays.fill(groupByLid, graph.lid(port), graph.lid(port) + graph.lidCount(port), (char) group);
            }
        }
    }

    /** @param onDetour null if no way has a detour */
    Routes write(Routes routes, Source fresh, @Nullable Source onDetour) {
        List<PortGroups> all = IntStream.range(0, graph.size())
                .parallel()
                .mapToObj(sw -> new PortGroups(
                        groupByLid, groups(sw, fresh), onDetour == null ? List.of() : groups(sw, onDetour)))
                .toList();
        for (int sw = 0; sw < graph.size(); sw++) {
            routes.setGroups(sw, all.get(sw));
        }
        return routes;
    }

    private List<PortGroups.Group> groups(int sw, Source source) {
        Map<List<PortGroups.Exit>, PortGroups.Group> known = new HashMap<>();
        return Arrays.stream(targets)
                .mapToObj(target -> target == sw
                        ? PortGroups.Group.EMPTY
                        : known.computeIfAbsent(source.exits(sw, target), PortGroups.Group::new))
                .toList();
    }
}
