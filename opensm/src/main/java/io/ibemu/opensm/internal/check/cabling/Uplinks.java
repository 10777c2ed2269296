package io.ibemu.opensm.internal.check.cabling;

import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The cables of one switch of a tree that do not lead down.
 *
 * @param cablesTo how many of them lead to each switch
 * @param downlinks how many lead down: to hosts from a leaf, and to lower switches from any other
 */
record Uplinks(Node node, List<Port> ports, Map<Node, Integer> cablesTo, int downlinks) {
    /** @param lower the switches of all levels below this one's */
    static Uplinks of(Node node, Set<Node> lower) {
        List<Port> up = Cables.toSwitches(node);
        int links = up.size();
        up.removeIf(port -> lower.contains(Cables.far(port)));
        int down = lower.isEmpty() ? Cables.toHosts(node).size() : links - up.size();
        return new Uplinks(node, up, Cables.tally(up, Cables::far), down);
    }

    /** How the cables are bundled, wherever they go: 3, 3, 2, 2. */
    static List<Integer> shape(Map<Node, Integer> cablesTo) {
        return cablesTo.values().stream().sorted(Comparator.reverseOrder()).toList();
    }

    List<Integer> shape() {
        return shape(cablesTo);
    }

    int count() {
        return ports.size();
    }

    int to(Node upper) {
        return cablesTo.getOrDefault(upper, 0);
    }

    /** Whether it looks meant to have fewer uplinks than switches with these usual numbers of cables. */
    boolean isThinByDesign(List<Integer> usualShape, int usualDownlinks) {
        int usual = usualShape.stream().mapToInt(Integer::intValue).sum();
        int lacking = usual - count();
        boolean halved = 2 * count() <= usual;
        boolean evenly = cablesTo.size() == usualShape.size()
                && cablesTo.size() >= (halved ? 2 : 3)
                && Set.copyOf(cablesTo.values()).size() == 1
                && usualShape.get(usualShape.size() - 1) > count() / cablesTo.size();
        boolean inProportion = lacking >= 2 && 4 * lacking >= usual && downlinks * usual <= usualDownlinks * count();
        boolean portsWentDown = Cables.isFull(node) && downlinks > usualDownlinks;
        return evenly || inProportion || portsWentDown || (halved && !servesAsMany(usualDownlinks));
    }

    boolean servesAsMany(int usualDownlinks) {
        return 4 * downlinks >= 3 * usualDownlinks;
    }
}
