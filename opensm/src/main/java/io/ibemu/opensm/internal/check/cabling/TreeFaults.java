package io.ibemu.opensm.internal.check.cabling;

import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Holds each switch of a tree against its peers or, where they tell nothing, against its whole level. */
final class TreeFaults {
    /** How many of a switch's uplinks may be misplaced, however few it has, before it is taken for another design. */
    private static final int MOST_SLIPS = 2;

    final List<Shortage> shortages = new ArrayList<>();
    final List<Stray> strays = new ArrayList<>();

    private final Tree tree;

    /** Both ends of the stray cables within a level. */
    private final Set<Port> sideways;

    private final Set<Port> reported = new HashSet<>();
    private final Set<Node> judged = new HashSet<>();

    /** The ends of the cables found missing. One between two switches of a level is missed from both. */
    private final Set<List<Node>> missing = new HashSet<>();

    TreeFaults(Tree tree) {
        this.tree = tree;
        sideways = SidewaysCables.of(tree);
        for (Tree.Level level : tree.levels()) {
            List<Uplinks> all = level.groups().stream()
                    .flatMap(peers -> peers.members().stream())
                    .toList();
            // What hangs on a few switches of the top level is no level above it.
            if (2 * all.size() > level.switches().size()) {
                level.groups().stream().filter(Peers::isEstablished).forEach(this::holdAgainstPeers);
                holdAgainstLevel(level, all);
            }
        }
        sideways.stream()
                .filter(port ->
                        !reported.contains(port) && port.index() < port.peer().index())
                .forEach(port -> strays.add(new Stray(Stray.Kind.SAME_LEVEL, port, null)));
    }

    private void holdAgainstPeers(Peers peers) {
        for (Uplinks member : peers.members()) {
            List<Node> lacking = new ArrayList<>();
            peers.pattern().forEach((upper, cables) -> {
                for (int cable = member.to(upper); cable < cables; cable++) {
                    lacking.add(upper);
                }
            });
            if (!lacking.isEmpty()) {
                judged.add(member.node());
                if (!peers.hasCompany(member)
                        && !Collections.disjoint(
                                member.cablesTo().keySet(), peers.pattern().keySet())) {
                    explain(member, peers, lacking);
                }
            }
        }
    }

    /** Each cable that the pattern does not have stands for one that it lacks. The rest of those are missing. */
    private void explain(Uplinks member, Peers peers, List<Node> lacking) {
        int usual =
                peers.pattern().values().stream().mapToInt(Integer::intValue).sum();
        List<Port> extra = extra(member, peers);
        // Far more cables than are lacking have a purpose of their own.
        int moved = extra.size() > lacking.size() + MOST_SLIPS ? 0 : Math.min(extra.size(), lacking.size());
        if (moved > Math.max(MOST_SLIPS, usual / 4)) {
            return;
        }
        Map<Node, Integer> gaps = Cables.tally(lacking, upper -> upper);
        lacking.sort(Comparator.comparingInt(upper -> -gaps.getOrDefault(upper, 0)));
        for (Port port : extra.subList(0, moved)) {
            Node home = lacking.remove(0);
            if (sideways.contains(port)) {
                if (reported.add(port) && reported.add(port.peer())) {
                    strays.add(new Stray(Stray.Kind.SAME_LEVEL, port, home));
                }
            } else if (isSlip(member, Cables.far(port), peers)) {
                strays.add(new Stray(Stray.Kind.WRONG_UPLINK, port, home));
            }
        }
        lacking.removeIf(upper -> hasNoRoom(upper, peers) || missing.contains(List.of(upper, member.node())));
        if (!lacking.isEmpty() && !member.isThinByDesign(Uplinks.shape(peers.pattern()), peers.usualDownlinks())) {
            add(member, usual - lacking.size(), usual, lacking);
        }
    }

    /** A whole bundle that goes to another switch was put there on purpose. */
    private boolean isSlip(Uplinks member, Node far, Peers peers) {
        return peers.pattern().containsKey(far) || (tree.isAboveOthers(far, peers) && member.to(far) <= MOST_SLIPS);
    }

    /** The cables beyond the pattern, but for those to a switch that hangs on this one. Of a bundle, the oddest. */
    private List<Port> extra(Uplinks member, Peers peers) {
        List<Port> extra = new ArrayList<>();
        member.cablesTo().forEach((far, cables) -> {
            int surplus = cables - peers.pattern().getOrDefault(far, 0);
            if (surplus > 0) {
                member.ports().stream()
                        .filter(port -> Cables.far(port).equals(far))
                        .filter(port -> sideways.contains(port)
                                || tree.isUpper(far)
                                || Cables.toHosts(far).isEmpty())
                        .sorted(Comparator.comparingLong(peers::agreeingWith))
                        .limit(surplus)
                        .forEach(extra::add);
            }
        });
        return extra;
    }

    /** The last leaf of a design may get no port on a spine that the others have filled. */
    private static boolean hasNoRoom(Node upper, Peers peers) {
        int cables = upper.cabledPorts().size();
        return Cables.isFull(upper)
                && peers.pattern().keySet().stream()
                        .allMatch(other -> other.cabledPorts().size() <= cables);
    }

    private void holdAgainstLevel(Tree.Level level, List<Uplinks> all) {
        Map<List<Integer>, Integer> shapes = Cables.tally(all, Uplinks::shape);
        List<Integer> shape = Cables.commonest(shapes);
        List<Uplinks> usual =
                all.stream().filter(one -> one.shape().equals(shape)).toList();
        if (usual.size() < 3 || 3 * usual.size() < 2 * all.size()) {
            return;
        }
        int downlinks = Cables.median(usual, Uplinks::downlinks);
        int switchLinks =
                Cables.median(usual, one -> Cables.toSwitches(one.node()).size());
        for (Peers peers : level.groups()) {
            // A whole group that is cabled more thinly is a design, unless it lacks just one switch above.
            boolean lacksOne = Uplinks.shape(peers.pattern()).equals(shape.subList(0, shape.size() - 1));
            for (Uplinks member : peers.members()) {
                if ((peers.isEstablished() ? lacksOne : !peers.hasCompany(member))
                        && isPartOf(member.shape(), shape)
                        && !judged.contains(member.node())
                        && !hasAllItsGlobalLinks(member)
                        && member.servesAsMany(downlinks)
                        && Cables.toSwitches(member.node()).size() < switchLinks
                        && !member.isThinByDesign(shape, downlinks)) {
                    add(member, member.count(), usual.get(0).count(), List.of());
                }
            }
        }
    }

    /** The links between the groups of a dragonfly need not divide evenly, and a spine with no free port has lost none. */
    private boolean hasAllItsGlobalLinks(Uplinks member) {
        return Cables.isFull(member.node())
                && member.cablesTo().keySet().stream().allMatch(far -> tree.level(far) == tree.level(member.node()));
    }

    private static boolean isPartOf(List<Integer> shape, List<Integer> whole) {
        return !shape.equals(whole)
                && shape.size() <= whole.size()
                && IntStream.range(0, shape.size()).allMatch(i -> shape.get(i) <= whole.get(i));
    }

    private void add(Uplinks member, int cables, int usual, List<Node> lacking) {
        double lostGbps = (usual - cables) * Cables.usualGbps(member.ports());
        lacking.forEach(upper -> missing.add(List.of(member.node(), upper)));
        shortages.add(new Shortage(member.node(), cables, usual, lostGbps, List.copyOf(lacking)));
    }
}
