package io.ibemu.opensm.internal.check;

import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.internal.tables.RouteTree;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The first of the routes that do not arrive, in order of their source, and where each is lost. */
final class Gaps {
    /** A destination that the host ports on a switch cannot reach, and the switch at which their packets are lost. */
    record Gap(Node from, Port destination, Node lostAt, String cause) {}

    /** @param sl one that its packets have, if the tables lead there; else {@link #UNROUTED} */
    private record Route(int rank, Node from, Port destination, int dlid, int sl) {}

    static final int UNROUTED = -1;

    private static final int MOST_KEPT = 10_000;
    private static final Comparator<Route> ORDER =
            Comparator.comparingInt(Route::rank).thenComparingInt(Route::dlid);

    private final Subnet subnet;
    private final PriorityQueue<Route> lastFirst = new PriorityQueue<>(ORDER.reversed());

    /** No source of this rank or above is among the first. */
    private int endRank = Integer.MAX_VALUE;

    Gaps(Subnet subnet) {
        this.subnet = subnet;
    }

    /** LIDs must come in rising order. The rank is the source's place in the order of the list. */
    void add(int rank, Node from, Port destination, int dlid, int sl) {
        if (rank < endRank) {
            lastFirst.add(new Route(rank, from, destination, dlid, sl));
            if (lastFirst.size() > MOST_KEPT) {
                lastFirst.remove();
                endRank = lastFirst.element().rank();
            }
        }
    }

    /** Call it after the last {@link #add}. */
    void addAll(Gaps other) {
        lastFirst.addAll(other.lastFirst);
    }

    List<Gap> list() {
        return lastFirst.stream()
                .sorted(ORDER)
                .limit(MOST_KEPT)
                .map(this::follow)
                .toList();
    }

    private Gap follow(Route route) {
        Node at = route.from();
        for (int hops = 0; hops < RouteTree.MOST_SWITCHES; hops++) {
            byte[] table = subnet.forwardingTable(at);
            int number = route.dlid() < table.length ? table[route.dlid()] & 0xFF : Subnet.NO_ROUTE;
            if (number > at.portCount()) {
                return gap(route, at, "has no route");
            }
            Port exit = at.port(number);
            if (route.sl() != UNROUTED && subnet.qos(exit).vlBySl().get(route.sl()) == PortQos.VL15) {
                return gap(route, at, "maps SL " + route.sl() + " to VL15");
            }
            if (!RouteSurvey.leadsToSwitch(exit)) {
                return gap(route, at, "routes to a dead end, port " + number);
            }
            at = exit.peer().node();
        }
        return gap(route, at, "is on a route that circles or passes " + RouteTree.MOST_SWITCHES + " switches");
    }

    private static Gap gap(Route route, Node lostAt, String cause) {
        return new Gap(route.from(), route.destination(), lostAt, cause);
    }
}
