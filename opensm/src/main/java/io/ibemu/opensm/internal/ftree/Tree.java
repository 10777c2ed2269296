package io.ibemu.opensm.internal.ftree;

import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.opensm.Options;
import io.ibemu.opensm.internal.files.GuidFile;
import io.ibemu.opensm.internal.options.Key;
import io.ibemu.opensm.routing.SwitchGraph;
import io.ibemu.opensm.routing.Unroutable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A fabric seen as a fat tree: its switches ranked and indexed, and its adapters sorted into compute nodes and others. */
final class Tree {
    private static final int MAX_LEVELS = 8;
    private static final String NAME_THE_ROOTS = "name the top switches in a root_guid_file";

    /** By their number in the graph. */
    final List<TreeSwitch> switches = new ArrayList<>();

    /** By index, from the first with compute nodes to the last. */
    final List<TreeSwitch> leaves;

    /** The adapter ports that are not compute nodes. */
    final List<Port> otherPorts = new ArrayList<>();

    private final SwitchGraph graph;
    private final Predicate<Port> shapesTree;
    private final Set<Long> ioGuids;

    Tree(SwitchGraph graph, Options options, Predicate<Port> shapesTree) throws Unroutable {
        this.shapesTree = shapesTree;
        this.graph = graph;
        Set<Long> rootGuids = GuidFile.guids(options, Key.ROOT_GUID_FILE).orElse(null);
        Set<Long> computeGuids = nonEmpty(options, Key.CN_GUID_FILE);
        ioGuids = nonEmpty(options, Key.IO_GUID_FILE);
        List<Port> ports = adapterPorts();
        require(graph.lmc() == 0, "it works only with lmc 0");
        require(graph.size() > 1, "the fabric has only one switch");
        require(ports.stream().map(Port::node).distinct().count() > 1, "the fabric has fewer than two adapters");

        int[] rank = rank(rootGuids == null ? Set.of() : rootGuids);
        int lowestRank = Arrays.stream(rank).max().orElseThrow();
        require(
                lowestRank > 0,
                rootGuids != null
                        ? "every switch counts as a root; list only the top switches in root_guid_file"
                        : "every switch has an adapter on it, so none stands out as a root; " + NAME_THE_ROOTS);
        link(rank);

        List<Port> computePorts = new ArrayList<>();
        for (Port port : ports) {
            boolean computes =
                    computeGuids.isEmpty() ? !isIo(port) && shapesTree.test(port) : computeGuids.contains(port.guid());
            (computes ? computePorts : otherPorts).add(port);
        }
        require(
                !computePorts.isEmpty(),
                "cn_guid_file and io_guid_file leave no compute node; they need port GUIDs of this fabric");
        int leafRank = rootGuids == null ? lowestRank : rank[graph.switchAt(computePorts.get(0))];
        require(
                leafRank > 0 && leafRank < MAX_LEVELS,
                "the hosts are on level " + (leafRank + 1) + " from the top, and a fat tree has 2 to " + MAX_LEVELS
                        + " levels");
        attach(computePorts, leafRank);

        Indexer indexer = new Indexer(leafRank);
        if (options.flag("quasi_ftree_indexing")) {
            indexer.indexFromRoots(switches);
        } else {
            indexer.indexFrom(switches.stream()
                    .filter(sw -> !sw.computePorts.isEmpty())
                    .findFirst()
                    .orElseThrow());
        }
        leaves = leaves(leafRank);
        if (rootGuids == null) {
            requireRegular(leafRank);
        }
    }

    boolean isIo(Port port) {
        return ioGuids.contains(port.guid());
    }

    private static Set<Long> nonEmpty(Options options, Key key) throws Unroutable {
        Optional<Set<Long>> guids = GuidFile.guids(options, key);
        require(guids.isEmpty() || !guids.get().isEmpty(), key + " holds no GUID");
        return guids.orElse(Set.of());
    }

    /** In table order of the adapters' node GUIDs. */
    private List<Port> adapterPorts() {
        return IntStream.range(0, graph.size())
                .boxed()
                .flatMap(sw -> graph.adapterPorts(sw).stream())
                .sorted(Comparator.<Port, Long>comparing(
                                port -> Long.reverseBytes(port.node().guid()), Long::compareUnsigned)
                        .thenComparingInt(Port::number))
                .toList();
    }

    /** The roots are those listed, or else the switches farthest from any adapter. */
    private int[] rank(Set<Long> rootGuids) {
        IntPredicate listed = sw -> rootGuids.contains(graph.node(sw).guid());
        if (IntStream.range(0, graph.size()).anyMatch(listed)) {
            return graph.distancesFrom(listed);
        }
        int[] height = graph.distancesFrom(sw -> graph.adapterPorts(sw).stream().anyMatch(shapesTree));
        int top = Arrays.stream(height).max().orElseThrow();
        return graph.distancesFrom(sw -> height[sw] == top);
    }

    private void link(int[] rank) {
        for (int sw = 0; sw < graph.size(); sw++) {
            int own = rank[sw];
            int[] byStep = new int[3];
            Arrays.stream(graph.neighbours(sw)).distinct().forEach(far -> byStep[rank[far] - own + 1]++);
            switches.add(new TreeSwitch(
                    sw,
                    graph.node(sw),
                    own,
                    byStep[0],
                    byStep[2] + graph.adapterPorts(sw).size(),
                    byStep[1]));
        }
        switches.forEach(this::bundle);
    }

    private void bundle(TreeSwitch sw) {
        // An adapter's port stands for itself, and a switch's port 0 for the switch.
        Map<Port, List<Port>> peers = new LinkedHashMap<>();
        for (Port port : sw.node.cabledPorts()) {
            Node far = port.peer().node();
            if (!far.equals(sw.node)) {
                peers.computeIfAbsent(far.isSwitch() ? far.port(0) : port.peer(), key -> new ArrayList<>())
                        .add(port.peer());
            }
        }
        Bundle[][] sides = {sw.up, sw.across, sw.down};
        int[] filled = new int[sides.length];
        peers.forEach((end, ports) -> {
            TreeSwitch far = end.node().isSwitch() ? switches.get(graph.numberOf(end.node())) : null;
            int side = far == null ? 2 : far.rank - sw.rank + 1;
            sides[side][filled[side]++] =
                    new Bundle(far, ports.stream().mapToInt(Port::number).toArray());
        });
    }

    private void attach(List<Port> computePorts, int leafRank) throws Unroutable {
        for (Port port : computePorts) {
            TreeSwitch sw = switches.get(graph.switchAt(port));
            if (sw.rank != leafRank) {
                throw new Unroutable(
                        "hosts must all hang off one level, but '%s' is on switch %s at level %d from the top, and the leaves are at level %d; list the compute nodes in a cn_guid_file and %s"
                                .formatted(port.node(), sw, sw.rank + 1, leafRank + 1, NAME_THE_ROOTS));
            }
            sw.computePorts.add(port);
        }
        switches.forEach(sw ->
                sw.computePorts.sort(Comparator.comparingInt(port -> port.peer().number())));
    }

    private List<TreeSwitch> leaves(int leafRank) throws Unroutable {
        List<TreeSwitch> level = switches.stream()
                .filter(sw -> sw.rank == leafRank)
                .sorted(Comparator.comparingLong(sw -> sw.index))
                .toList();
        int[] used = IntStream.range(0, level.size())
                .filter(i -> !level.get(i).computePorts.isEmpty())
                .toArray();
        require(used.length > 1, "all hosts are on one switch");
        return level.subList(used[0], used[used.length - 1] + 1);
    }

    /** Holds each switch against the first of its level. */
    private void requireRegular(int leafRank) throws Unroutable {
        TreeSwitch[] models = new TreeSwitch[leafRank + 1];
        for (TreeSwitch sw : switches) {
            TreeSwitch model = models[sw.rank];
            if (model == null) {
                models[sw.rank] = sw;
                continue;
            }
            requireAlike("switches above it", sw, sw.up.length, model, model.up.length);
            for (Bundle bundle : sw.up) {
                requireAlike("links to one switch above", sw, bundle.width(), model, model.up[0].width());
            }
            if (sw.rank < leafRank) {
                requireAlike("neighbours below it", sw, sw.down.length, model, model.down.length);
                if (sw.down.length > 0) {
                    requireAlike("links to one switch below", sw, sw.down[0].width(), model, model.down[0].width());
                }
            }
        }
    }

    private static void requireAlike(String what, TreeSwitch sw, int count, TreeSwitch model, int modelCount)
            throws Unroutable {
        if (count != modelCount) {
            throw new Unroutable(
                    "the tree is not regular: switch %s has %d %s, and %s on the same level has %d; look for a missing cable, or %s"
                            .formatted(sw, count, what, model, modelCount, NAME_THE_ROOTS));
        }
    }

    private static void require(boolean met, String otherwise) throws Unroutable {
        if (!met) {
            throw new Unroutable(otherwise);
        }
    }
}
