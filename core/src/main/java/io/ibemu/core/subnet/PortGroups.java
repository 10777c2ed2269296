package io.ibemu.core.subnet;

import java.util.List;

/**
 * What a switch needs to route adaptively: for each destination a group of ports, of which it picks one for each packet
 * that may be reordered. Any other packet takes the port of the forwarding table, if that is in the group, and
 * else always the same one that is. Switches share the arrays, so nobody
 * may change them.
 *
 * @param groupByLid an index into the lists of groups. A LID past the end has none. LIDs should share an index only if
 *     they lie behind one switch, since word of a dead end holds for all of them
 * @param groups for a packet that is not on a detour
 * @param detourGroups for one that came on a detour's VL; empty if no route takes a detour
 */
@SuppressWarnings("ArrayRecordComponent")
public record PortGroups(char[] groupByLid, List<Group> groups, List<Group> detourGroups) {

    public static final PortGroups NONE = new PortGroups(new char[0], List.of(), List.of());

    /**
     * One port of a group.
     *
     * @param extraHops how many more links the way through it has than the shortest
     * @param detours whether a packet leaves it on the detour's VL, and not on that of its SL
     */
    public record Exit(int port, int extraHops, boolean detours) {}

    /** The ports that lead to one destination, the shortest ways first. Where there are none, the forwarding table decides. */
    public record Group(List<Exit> exits) {

        public static final Group EMPTY = new Group(List.of());

        public Group {
            exits = List.copyOf(exits);
        }
    }

    public PortGroups {
        groups = List.copyOf(groups);
        detourGroups = List.copyOf(detourGroups);
    }

    /** Whether a LID has a group, be it an empty one. */
    public boolean covers(int dlid) {
        return dlid < groupByLid.length && groupByLid[dlid] < groups.size();
    }

    public Group to(int dlid, boolean isOnDetour) {
        List<Group> all = isOnDetour ? detourGroups : groups;
        return dlid < groupByLid.length && groupByLid[dlid] < all.size() ? all.get(groupByLid[dlid]) : Group.EMPTY;
    }
}
