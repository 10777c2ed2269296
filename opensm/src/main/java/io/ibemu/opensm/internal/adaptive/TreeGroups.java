package io.ibemu.opensm.internal.adaptive;

import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.opensm.internal.minhop.UpDownExits;
import io.ibemu.opensm.routing.Routes;
import io.ibemu.opensm.routing.SwitchGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The groups of a tree: every port on a shortest way that does not go up after it has gone down. */
final class TreeGroups {

    private TreeGroups() {}

    static Routes write(SwitchGraph graph, UpDownExits exits, Routes routes) {
        PortGroups.Exit[] byNumber = IntStream.range(0, Subnet.NO_ROUTE)
                .mapToObj(number -> new PortGroups.Exit(number, 0, false))
                .toArray(PortGroups.Exit[]::new);
        return new GroupWriter(graph).write(routes, (sw, target) -> group(graph, exits, byNumber, sw, target), null);
    }

    /** A switch cannot tell whether a packet has come down to it. So where ways up and down are as short, it goes down. */
    private static List<PortGroups.Exit> group(
            SwitchGraph graph, UpDownExits exits, PortGroups.Exit[] byNumber, int sw, int target) {
        int[] ports = graph.linkPorts(sw);
        byte[] links = new byte[ports.length];
        int count = exits.list(sw, target, links);
        List<PortGroups.Exit> up = new ArrayList<>(count);
        List<PortGroups.Exit> down = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int link = Byte.toUnsignedInt(links[i]);
            (exits.leadsUp(sw, link) ? up : down).add(byNumber[ports[link]]);
        }
        return down.isEmpty() ? up : down;
    }
}
