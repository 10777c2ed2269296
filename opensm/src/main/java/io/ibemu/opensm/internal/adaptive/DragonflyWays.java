package io.ibemu.opensm.internal.adaptive;

import io.ibemu.core.subnet.PortGroups;
import io.ibemu.opensm.internal.minhop.Exits;
import io.ibemu.opensm.routing.SwitchGraph;
import io.ibemu.opensm.routing.Unroutable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** The ways that {@link DragonflyPlus} allows towards each leaf. As {@link Exits}, the shortest of them. */
final class DragonflyWays implements Exits {

    private static final int FAR = Byte.MAX_VALUE;

    /** The steps of a way, in the order in which it may take them. */
    private enum Step {
        UP(true, false, false),
        DETOUR_ACROSS(false, false, true),
        DETOUR_DOWN(false, true, true),
        DETOUR_UP(true, false, true),
        ACROSS(false, false, false),
        DOWN(false, true, false);

        final boolean fromLeaf;
        final boolean toLeaf;
        final boolean detours;

        Step(boolean fromLeaf, boolean toLeaf, boolean detours) {
            this.fromLeaf = fromLeaf;
            this.toLeaf = toLeaf;
            this.detours = detours;
        }

        List<Step> followers() {
            return switch (this) {
                case UP -> List.of(DOWN, ACROSS, DETOUR_ACROSS);
                case DETOUR_ACROSS -> List.of(DOWN, ACROSS, DETOUR_DOWN);
                case DETOUR_DOWN -> List.of(DETOUR_UP);
                case DETOUR_UP -> List.of(DOWN, ACROSS);
                case ACROSS -> List.of(DOWN);
                case DOWN -> List.of();
            };
        }
    }

    private final SwitchGraph graph;
    private final BitSet leaves;
    private final boolean mayDetour;
    private final Exits shortest;

    /** By target, step and switch: the links that are left after that step has led to it. */
    private final byte[][][] hopsLeft;

    DragonflyWays(SwitchGraph graph, BitSet leaves, boolean mayDetour) {
        this.graph = graph;
        this.leaves = leaves;
        this.mayDetour = mayDetour;
        shortest = new Exits.Shortest(graph);
        hopsLeft = new byte[graph.size()][][];
        leaves.stream().parallel().forEach(this::measure);
    }

    void requireConnected() throws Unroutable {
        for (int sw = 0; sw < graph.size(); sw++) {
            if (!leaves.get(sw) && TreeRoots.hostPorts(graph, sw) > TreeRoots.MOST_ON_A_SPINE) {
                throw new Unroutable("this is no Dragonfly+: switch " + graph.node(sw) + " has "
                        + TreeRoots.hostPorts(graph, sw) + " adapters, and is cabled to another leaf");
            }
        }
        int[] used =
                leaves.stream().filter(sw -> TreeRoots.hostPorts(graph, sw) > 0).toArray();
        for (int target : used) {
            for (int sw : used) {
                if (sw != target && fresh(sw, target).isEmpty()) {
                    throw new Unroutable("this is no Dragonfly+: no way leads from switch " + graph.node(sw) + " to "
                            + graph.node(target)
                            + (mayDetour
                                    ? " through at most one other group"
                                    : " without a detour, which needs two VLs"));
                }
            }
        }
    }

    /** For a packet that has just come from its adapter, or on its SL's own VL. Next to its target it goes there. */
    List<PortGroups.Exit> fresh(int sw, int target) {
        if (!leaves.get(target)) {
            return List.of();
        }
        if (!leaves.get(sw)) {
            return hopsLeft[target][Step.ACROSS.ordinal()][sw] == 1
                    ? exits(sw, target, Step.DOWN)
                    : exits(sw, target, Step.ACROSS, Step.DETOUR_ACROSS);
        }
        List<PortGroups.Exit> all = exits(sw, target, Step.UP);
        boolean isOwnGroup = graph.distances()[sw][target] == 2;
        return all.stream().filter(exit -> !isOwnGroup || exit.extraHops() == 0).toList();
    }

    /** A detour ends as soon as it can. */
    List<PortGroups.Exit> onDetour(int sw, int target) {
        if (!leaves.get(target)) {
            return List.of();
        }
        List<PortGroups.Exit> all = leaves.get(sw)
                ? exits(sw, target, Step.DETOUR_UP)
                : exits(sw, target, Step.DOWN, Step.ACROSS, Step.DETOUR_DOWN);
        return all.stream().filter(exit -> exit.extraHops() == 0).toList();
    }

    /**
     * A table has one port for both kinds of packet. A spine that has no global link to the target's group sends it
     * down, unless its own leaves have no shorter way than a detour from it. Other switches and hosts on spines are
     * reached by any shortest way.
     */
    @Override
    public int list(int sw, int target, byte[] links) {
        boolean carriesFresh =
                leaves.get(target) && (leaves.get(sw) || hopsLeft[target][Step.DETOUR_ACROSS.ordinal()][sw] == FAR);
        List<PortGroups.Exit> group = carriesFresh ? fresh(sw, target) : onDetour(sw, target);
        int[] best = group.stream()
                .filter(exit -> exit.extraHops() == 0)
                .mapToInt(exit -> Arrays.binarySearch(graph.linkPorts(sw), exit.port()))
                .sorted()
                .toArray();
        for (int i = 0; i < best.length; i++) {
            links[i] = (byte) best[i];
        }
        return best.length > 0 ? best.length : shortest.list(sw, target, links);
    }

    /** Each link counts under the first of the steps by which it leads to the target. */
    private List<PortGroups.Exit> exits(int sw, int target, Step... steps) {
        List<PortGroups.Exit> found = new ArrayList<>();
        int[] neighbours = graph.neighbours(sw);
        for (int link = 0; link < neighbours.length; link++) {
            for (Step step : steps) {
                int hops = hopsAfter(step, sw, neighbours[link], hopsLeft[target]);
                if (hops < FAR) {
                    found.add(new PortGroups.Exit(graph.linkPorts(sw)[link], hops, step.detours));
                    break;
                }
            }
        }
        found.sort(Comparator.comparingInt(PortGroups.Exit::extraHops));
        return found.stream()
                .map(exit -> new PortGroups.Exit(
                        exit.port(), exit.extraHops() - found.get(0).extraHops(), exit.detours()))
                .toList();
    }

    /** Works backwards through the steps, since each is followed only by later ones. */
    private void measure(int target) {
        Step[] steps = Step.values();
        byte[][] left = new byte[steps.length][graph.size()];
        for (int i = steps.length - 1; i >= 0; i--) {
            List<Step> followers = steps[i].followers();
            for (int sw = 0; sw < graph.size(); sw++) {
                int fewest = steps[i] == Step.DOWN && sw == target ? 0 : FAR;
                for (Step next : followers) {
                    for (int neighbour : graph.neighbours(sw)) {
                        fewest = Math.min(fewest, 1 + hopsAfter(next, sw, neighbour, left));
                    }
                }
                left[i][sw] = (byte) fewest;
            }
        }
        hopsLeft[target] = left;
    }

    private int hopsAfter(Step step, int from, int to, byte[][] left) {
        boolean fits =
                leaves.get(from) == step.fromLeaf && leaves.get(to) == step.toLeaf && (mayDetour || !step.detours);
        return fits ? left[step.ordinal()][to] : FAR;
    }
}
