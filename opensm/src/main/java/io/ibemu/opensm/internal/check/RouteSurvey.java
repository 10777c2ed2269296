package io.ibemu.opensm.internal.check;

import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.BroadcastGroup;
import io.ibemu.opensm.SubnetManager;
import io.ibemu.opensm.internal.tables.RouteTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Follows the routes between all host ports. For each destination, what the sources send is poured down the tree of its
 * routes, so the time is that of reading the tables.
 */
final class RouteSurvey {
    /** The SLs that any of some sources may use towards a LID, one bit each. */
    interface ServiceLevels {
        int mask(int[] slids, int dlid);
    }

    /** Loads are summed in whole units of this, so that links which carry the same have the same. */
    private static final double UNIT_BITS_PER_SECOND = 1e3;

    private static final int ALL_SLS = -1;

    private final SubnetManager subnet;
    private final Topology topology;
    private final ServiceLevels levels;
    private final List<Port> hostPorts = new ArrayList<>();
    private final Map<Node, List<Port>> sourcesBySwitch = new LinkedHashMap<>();
    private final RouteTree tree;
    private final Lanes lanes;
    private final Dependencies dependencies;
    private final Gaps gaps;
    private long unreachablePairs;

    // By leaf: a switch with host ports. An offer is the sum of their rates, each up to that of a destination.
    private final Node[] leaves;
    private final int[] switchOfLeaf;
    private final int[] sourceCounts;
    private final int[][] slids;
    private final Map<Long, long[]> offersByRate = new HashMap<>();

    /** The last destination to which a leaf had no more routes to follow. */
    private final int[] doneWith;

    // By switch, for one LID: the SLs that its exit lets through, those that get from it to the
    // destination, and the SLs and the load that come to it.
    private final int[] openSls;
    private final int[] arrivingSls;
    private final int[] carriedSls;
    private final long[] carried;

    /** By port index. */
    private final long[] offered;

    RouteSurvey(SubnetManager subnet, ServiceLevels levels) {
        this.subnet = subnet;
        this.levels = levels;
        topology = subnet.topology();
        topology.hosts().forEach(this::addPorts);
        List<Node> switches = topology.switches();
        tree = new RouteTree(subnet, switches);
        lanes = new Lanes(subnet, switches);
        dependencies = new Dependencies(topology, lanes);
        gaps = new Gaps(subnet);
        leaves = sourcesBySwitch.keySet().toArray(Node[]::new);
        switchOfLeaf = Arrays.stream(leaves).mapToInt(tree::switchOf).toArray();
        sourceCounts = sourcesBySwitch.values().stream().mapToInt(List::size).toArray();
        slids = sourcesBySwitch.values().stream().map(this::lids).toArray(int[][]::new);
        doneWith = new int[leaves.length];
        openSls = new int[switches.size()];
        arrivingSls = new int[tree.places()];
        carriedSls = new int[tree.places()];
        carried = new long[tree.places()];
        offered = new long[topology.ports().size()];
        hostPorts.stream().sorted(Comparator.comparingInt(subnet::lid)).forEach(this::followTo);
    }

    /** With the SLs that the administrator gives, in the default partition and in each that has IPoIB. */
    static RouteSurvey of(SubnetManager sm) {
        int[] partitionSls = IntStream.concat(
                        IntStream.of(0), sm.broadcastGroups().stream().mapToInt(BroadcastGroup::sl))
                .distinct()
                .toArray();
        if (!sm.enginePicksSls()) {
            int mask = Arrays.stream(partitionSls).map(sl -> 1 << sl).sum();
            return new RouteSurvey(sm, (slids, dlid) -> mask);
        }
        return new RouteSurvey(sm, (slids, dlid) -> {
            int mask = 0;
            for (int slid : slids) {
                for (int sl : partitionSls) {
                    mask |= 1 << sm.sl(slid, dlid, sl);
                }
            }
            return mask;
        });
    }

    static boolean leadsToSwitch(Port port) {
        return port.isCabled() && port.peer().node().isSwitch();
    }

    /** The ports of hosts that the last sweep reached. */
    List<Port> hostPorts() {
        return hostPorts;
    }

    Map<Node, List<Port>> sourcesBySwitch() {
        return sourcesBySwitch;
    }

    Dependencies dependencies() {
        return dependencies;
    }

    /** Ordered pairs of host ports. */
    long unreachablePairs() {
        return unreachablePairs;
    }

    /** The first of the gaps behind those pairs. */
    List<Gaps.Gap> gaps() {
        return gaps.list();
    }

    /** What a port between switches is offered when every host port sends evenly to all others, over its rate. */
    double load(Port port) {
        return (double) offered[port.index()] / ((double) Math.max(1, hostPorts.size() - 1) * (double) rate(port));
    }

    Optional<Port> busiestLink() {
        Port busiest = null;
        for (Port port : topology.ports()) {
            if (offered[port.index()] > 0
                    && !port.rate().isUnlimited()
                    && (busiest == null || load(port) > load(busiest))) {
                busiest = port;
            }
        }
        return Optional.ofNullable(busiest);
    }

    private void addPorts(Host host) {
        for (Node adapter : host.adapters()) {
            for (Port port : adapter.cabledPorts()) {
                if (subnet.port(subnet.lid(port)).isEmpty()) {
                    continue;
                }
                hostPorts.add(port);
                if (leadsToSwitch(port)) {
                    sourcesBySwitch
                            .computeIfAbsent(port.peer().node(), node -> new ArrayList<>())
                            .add(port);
                }
            }
        }
    }

    private void followTo(Port destination) {
        int baseLid = subnet.lid(destination);
        long[] offers = offersByRate.computeIfAbsent(rate(destination), this::offers);
        for (int dlid = baseLid; dlid < baseLid + (1 << subnet.lmc(destination)); dlid++) {
            tree.plant(dlid, destination);
            Arrays.fill(carriedSls, 0);
            Arrays.fill(carried, 0);
            findOpenSls();
            fillLeaves(destination, baseLid, dlid, offers);
            pour();
            addToPorts();
        }
    }

    private void findOpenSls() {
        for (int sw = 0; sw < openSls.length; sw++) {
            openSls[sw] = lanes.openSls(tree.exit(sw));
        }
        Arrays.fill(arrivingSls, ALL_SLS);
        for (int rank = tree.size() - 1; rank >= 0; rank--) {
            int sw = tree.switchAt(rank);
            arrivingSls[sw] = openSls[sw] & arrivingSls[tree.next(sw)];
        }
    }

    /** A pair is unreachable if any LID of the destination is. Only the base LID gets load. */
    private void fillLeaves(Port destination, int baseLid, int dlid, long[] offers) {
        int home = tree.switchOf(destination.peer().node());
        for (int leaf = 0; leaf < leaves.length; leaf++) {
            int sw = switchOfLeaf[leaf];
            int senders = sourceCounts[leaf] - (sw == home ? 1 : 0);
            if (senders == 0 || doneWith[leaf] == baseLid) {
                continue;
            }
            int sls = tree.length(sw) == 0 ? 0 : levels.mask(slids[leaf], dlid);
            carriedSls[sw] = sls;
            if ((sls & arrivingSls[sw]) == 0) {
                int highestSl = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(sls);
                gaps.add(leaf, leaves[leaf], destination, dlid, sls == 0 ? Gaps.UNROUTED : highestSl);
                unreachablePairs += senders;
                doneWith[leaf] = baseLid;
            } else if (dlid == baseLid) {
                carried[sw] = offers[leaf];
            }
        }
    }

    private void pour() {
        for (int rank = 0; rank < tree.size(); rank++) {
            int sw = tree.switchAt(rank);
            carried[tree.next(sw)] += carried[sw];
            carriedSls[tree.next(sw)] |= carriedSls[sw] & openSls[sw];
        }
    }

    /** In order of the switches, which is that of their ports in memory. The link to the destination does not count. */
    private void addToPorts() {
        for (int sw = 0; sw < openSls.length; sw++) {
            if (carriedSls[sw] != 0 && tree.length(sw) > 1) {
                offered[tree.exit(sw)] += carried[sw];
                if (tree.length(sw) > 2) {
                    int next = tree.next(sw);
                    dependencies.add(tree.exit(sw), tree.number(next), carriedSls[sw] & openSls[sw] & openSls[next]);
                }
            }
        }
    }

    private long[] offers(long destinationRate) {
        long[] offers = new long[leaves.length];
        int leaf = 0;
        for (List<Port> sources : sourcesBySwitch.values()) {
            for (Port source : sources) {
                offers[leaf] += Math.min(rate(source), destinationRate);
            }
            leaf++;
        }
        return offers;
    }

    private int[] lids(List<Port> ports) {
        IntStream.Builder lids = IntStream.builder();
        for (Port port : ports) {
            for (int offset = 0; offset < 1 << subnet.lmc(port); offset++) {
                lids.add(subnet.lid(port) + offset);
            }
        }
        return lids.build().toArray();
    }

    private static long rate(Port port) {
        return Math.round(port.rate().dataBitsPerSecond() / UNIT_BITS_PER_SECOND);
    }
}
