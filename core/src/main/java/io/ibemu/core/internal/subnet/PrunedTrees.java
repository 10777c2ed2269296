package io.ibemu.core.internal.subnet;

import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Multicast trees that lead to every port that may join, less the branches on which none has joined yet. */
final class PrunedTrees {
    private final SwitchTables whole;
    private final Map<Integer, Group> groups = new HashMap<>();

    PrunedTrees(SwitchTables whole) {
        this.whole = whole;
    }

    void setMember(Port port, int mlid, boolean member) {
        groups.computeIfAbsent(mlid, Group::new).setMember(port, member);
    }

    int[] ports(Node node, int mlid) {
        return groups.computeIfAbsent(mlid, Group::new).ports(node);
    }

    private final class Group {
        private final int mlid;
        private final Set<Port> members = new HashSet<>();

        /** For each port of a switch, the members to whom it leads. */
        private final Map<Port, Integer> membersBeyond = new HashMap<>();

        Group(int mlid) {
            this.mlid = mlid;
        }

        /** Walks the tree away from the port: each port by which the walk enters a switch leads back to it. */
        void setMember(Port port, boolean member) {
            if (!(member ? members.add(port) : members.remove(port))) {
                return;
            }
            Set<Port> seen = new HashSet<>();
            Deque<Port> entries = new ArrayDeque<>(List.of(port.peer()));
            while (!entries.isEmpty()) {
                Port entry = entries.remove();
                if (entry.node().isSwitch() && seen.add(entry)) {
                    membersBeyond.merge(entry, member ? 1 : -1, Integer::sum);
                    for (int number : whole.multicastPorts(entry.node().index(), mlid)) {
                        Port exit = entry.node().port(number);
                        if (number != entry.number() && exit.isCabled()) {
                            entries.add(exit.peer());
                        }
                    }
                }
            }
        }

        int[] ports(Node node) {
            return Arrays.stream(whole.multicastPorts(node.index(), mlid))
                    .filter(number -> membersBeyond.getOrDefault(node.port(number), 0) > 0)
                    .toArray();
        }
    }
}
