package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.subnet.PortGroups;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2ObjectHashMap;

/** The paths that spread packets can take under one set of tables: a graph for each last switch, built as far as it is asked for. */
final class Forks {
    private final Tables tables;
    private final Long2ObjectHashMap<Fork> known = new Long2ObjectHashMap<>();
    private final Int2ObjectHashMap<List<Fork>> byNode = new Int2ObjectHashMap<>();

    /** Those on the way to the one in hand. Half-written tables can lead back to them. */
    private final Set<Fork> unfinished = new HashSet<>();

    Forks(Tables tables) {
        this.tables = tables;
    }

    /** Gives a way its forks, if its first switch has a group for it. */
    void add(Way way, List<Port> exits) {
        if (exits.size() < 3 || exits.get(exits.size() - 1).peer().index() != way.toPort) {
            return;
        }
        Node first = exits.get(1).node();
        Node target = exits.get(exits.size() - 1).node();
        int dlid = tables.lid(way.flow.to());
        if (!tables.group(first, dlid, false).isEmpty()) {
            way.firstFork = at(first, target, dlid, false);
            way.firstFork.ways.add(way);
            way.lastFork = at(target, target, dlid, false);
            way.lastFork.ways.add(way);
        }
    }

    /** The counterpart of a flow's first fork under other tables. */
    Fork like(Fork first) {
        return at(first.node, first.target, first.dlid, false);
    }

    List<Fork> of(Node node) {
        return byNode.getOrDefault(node.index(), List.of());
    }

    private Fork at(Node node, Node target, int dlid, boolean isOnDetour) {
        boolean detours = isOnDetour && node.index() != target.index();
        long key = (long) target.index() << Integer.SIZE | (long) node.index() << 1 | (detours ? 1 : 0);
        Fork fork = known.get(key);
        if (fork == null) {
            fork = new Fork(node, target, dlid);
            known.put(key, fork);
            byNode.computeIfAbsent(node.index(), unused -> new ArrayList<>()).add(fork);
            if (!fork.isTarget()) {
                branchOut(fork, detours);
            }
        }
        return fork;
    }

    private void branchOut(Fork fork, boolean isOnDetour) {
        unfinished.add(fork);
        List<PortGroups.Exit> group = tables.group(fork.node, fork.dlid, isOnDetour);
        for (PortGroups.Exit exit : group) {
            join(fork, fork.node.port(exit.port()), exit.detours());
        }
        Port usual = group.isEmpty() ? tables.exit(fork.node, fork.dlid) : null;
        if (usual != null) {
            join(fork, usual, false);
        }
        unfinished.remove(fork);
    }

    private void join(Fork from, Port exit, boolean detours) {
        if (exit.isCabled() && exit.peer().node().isSwitch()) {
            Fork to = at(exit.peer().node(), from.target, from.dlid, detours);
            if (!unfinished.contains(to)) {
                Fork.Branch branch = new Fork.Branch(from, exit.index(), to);
                from.branches.add(branch);
                to.feeders.add(branch);
            }
        }
    }
}
