package io.ibemu.core.internal.topology;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Topology;
import java.util.List;

/** Builds regular fabrics. On each switch, the ports that lead down come first. */
public final class Generators {
    private static final List<String> SHAPES = List.of("star", "fat-tree", "rail", "dragonfly+", "ring", "torus");
    private static final int MOST_PORTS = Limits.PORTS_PER_NODE;
    private static final int USUAL_GROUPS = 5;
    private static final int USUAL_LEAVES = 4;

    private final ShapeSpec spec;
    private final int adaptersPerHost;
    private final int portsPerAdapter;
    private final Parts parts;
    private int hosts;

    private Generators(ShapeSpec spec, LinkRate rate) {
        this.spec = spec;
        parts = new Parts(rate, spec.origin());
        adaptersPerHost = spec.numberOr(1, "adapters", 1, 16);
        portsPerAdapter = spec.numberOr(1, "ports", 1, 2);
    }

    public static Topology generate(String text, LinkRate rate, Origin origin) {
        ShapeSpec spec = new ShapeSpec(text, origin);
        Generators generator = new Generators(spec, rate);
        switch (spec.shape()) {
            case "star" -> generator.star();
            case "fat-tree" -> generator.fatTree();
            case "rail" -> new RailTree(spec).addTo(generator.parts);
            case "dragonfly+", "dragonfly-plus" -> generator.dragonflyPlus();
            case "ring" -> generator.ring();
            case "torus" -> generator.torus();
            default -> throw spec.error("no shape '" + spec.shape() + "'; " + Spelling.advice(spec.shape(), SHAPES));
        }
        return generator.parts.build();
    }

    private void star() {
        spec.allow("hosts");
        switchWithHosts("switch", 0, spec.number("hosts", 1, MOST_PORTS), 0);
    }

    private void fatTree() {
        if (spec.has("leaves") || spec.has("spines") || spec.has("hosts_per_leaf")) {
            spec.allow("leaves", "spines", "hosts_per_leaf");
            twoLevels(
                    spec.number("leaves", 1, MOST_PORTS),
                    spec.number("spines", 1, MOST_PORTS),
                    spec.number("hosts_per_leaf", 1, MOST_PORTS));
            return;
        }
        spec.allow("k", "levels", "oversubscription", "leaves", "spines", "hosts_per_leaf");
        int k = spec.number("k", 2, MOST_PORTS);
        int levels = spec.numberOr(3, "levels", 2, 3);
        int ratio = spec.oversubscription();
        if (k % 2 != 0 && (levels == 3 || ratio == 1)) {
            throw spec.error("k is a switch's number of ports, half up and half down; give an even one");
        }
        if (k % (ratio + 1) != 0) {
            throw spec.error(
                    "a leaf's " + k + " ports do not split " + ratio + ":1; make k a multiple of " + (ratio + 1));
        }
        int uplinks = k / (ratio + 1);
        if (levels == 2) {
            twoLevels(k, uplinks, k - uplinks);
        } else {
            checkLids(k, ratio);
            threeLevels(k, uplinks);
        }
    }

    /** Refuses three levels that a subnet cannot address, and names the largest that it can. */
    private void checkLids(int k, int ratio) {
        int largest = k;
        while (largest % 2 != 0
                || largest % (ratio + 1) != 0
                || lidsOfThreeLevels(largest, ratio) > Limits.UNICAST_LIDS) {
            largest--;
        }
        if (largest < k) {
            throw spec.error("it needs more than the " + Limits.UNICAST_LIDS + " LIDs that one subnet has; "
                    + (largest > 0 ? "make k at most " + largest + ", or " : "") + "use levels=2");
        }
    }

    private long lidsOfThreeLevels(long k, int ratio) {
        long uplinks = k / (ratio + 1);
        long leaves = k * k / 2;
        return leaves * (k - uplinks) * adaptersPerHost * portsPerAdapter + leaves + k * uplinks + uplinks * k / 2;
    }

    private void twoLevels(int leafCount, int spineCount, int hostsPerLeaf) {
        Node[] leaves = switchesWithHosts("leaf", leafCount, hostsPerLeaf, spineCount);
        for (int s = 0; s < spineCount; s++) {
            Node spine = parts.addSwitch("spine", s, leafCount);
            for (int l = 0; l < leafCount; l++) {
                cableUp(leaves[l], s, spineCount, spine, l);
            }
        }
    }

    /** k pods, each of k/2 leaves and as many spines as a leaf has uplinks. Spine i of every pod shares k/2 cores. */
    private void threeLevels(int k, int uplinks) {
        int half = k / 2;
        Node[] leaves = switchesWithHosts("leaf", k * half, k - uplinks, uplinks);
        Node[] spines = new Node[k * uplinks];
        for (int s = 0; s < spines.length; s++) {
            spines[s] = parts.addSwitch("spine", s, k);
            for (int l = 0; l < half; l++) {
                cableUp(leaves[s / uplinks * half + l], s % uplinks, uplinks, spines[s], l);
            }
        }
        for (int c = 0; c < uplinks * half; c++) {
            Node core = parts.addSwitch("core", c, k);
            for (int pod = 0; pod < k; pod++) {
                cableUp(spines[pod * uplinks + c / half], c % half, half, core, pod);
            }
        }
    }

    private void cableUp(Node lower, int uplink, int uplinks, Node upper, int downlink) {
        parts.cable(lower.port(lower.portCount() - uplinks + 1 + uplink), upper.port(1 + downlink));
    }

    private void dragonflyPlus() {
        spec.allow("groups", "leaves", "spines", "hosts_per_leaf", "global_links");
        int groups = spec.numberOr(USUAL_GROUPS, "groups", 2, Limits.UNICAST_LIDS);
        int leafCount = spec.numberOr(USUAL_LEAVES, "leaves", 1, MOST_PORTS);
        int spineCount = spec.numberOr(leafCount, "spines", 1, MOST_PORTS);
        int hostsPerLeaf = spec.numberOr(spineCount, "hosts_per_leaf", 1, MOST_PORTS);
        int usual = GlobalLinks.usualPerPair(groups, leafCount, spineCount);
        GlobalLinks global =
                new GlobalLinks(groups, spineCount, spec.numberOr(usual, "global_links", 1, MOST_PORTS * spineCount));
        Limits.checkPortCount(leafCount + (groups - 1L) * global.perPair() / spineCount, spec.origin());
        Limits.check((long) groups * (leafCount + spineCount), 0, spec.origin());
        Node[] leaves = switchesWithHosts("leaf", groups * leafCount, hostsPerLeaf, spineCount);
        Node[] spines = new Node[groups * spineCount];
        for (int s = 0; s < spines.length; s++) {
            spines[s] = parts.addSwitch("spine", s, leafCount + global.portsOf(s % spineCount));
            for (int l = 0; l < leafCount; l++) {
                cableUp(leaves[s / spineCount * leafCount + l], s % spineCount, spineCount, spines[s], l);
            }
        }
        for (int a = 0; a < groups; a++) {
            for (int b = a + 1; b < groups; b++) {
                for (int cable = 0; cable < global.perPair(); cable++) {
                    Node near = spines[a * spineCount + global.spine(a, b, cable)];
                    Node far = spines[b * spineCount + global.spine(b, a, cable)];
                    parts.cable(
                            near.port(1 + leafCount + global.port(a, b, cable)),
                            far.port(1 + leafCount + global.port(b, a, cable)));
                }
            }
        }
    }

    private void ring() {
        spec.allow("switches", "hosts_per_switch");
        wrapAround(new int[] {spec.number("switches", 2, Limits.UNICAST_LIDS)});
    }

    private void torus() {
        spec.allow("dims", "hosts_per_switch");
        String[] sides = spec.required("dims").split("x", -1);
        if (sides.length < 2 || sides.length > 3) {
            throw spec.error("a torus has 2 or 3 dimensions; write dims=4x4 or dims=4x4x4");
        }
        int[] lengths = new int[sides.length];
        for (int d = 0; d < sides.length; d++) {
            lengths[d] = spec.number("a side", sides[d], 2, Limits.UNICAST_LIDS);
        }
        wrapAround(lengths);
    }

    /** A ring along each dimension. The first coordinate changes fastest. */
    private void wrapAround(int[] lengths) {
        long count = 1;
        for (int length : lengths) {
            count *= length;
        }
        Limits.check(count, 0, spec.origin());
        int hostsPerSwitch = spec.numberOr(1, "hosts_per_switch", 1, MOST_PORTS);
        Node[] grid = switchesWithHosts("switch", (int) count, hostsPerSwitch, 2 * lengths.length);
        int forward = grid[0].portCount() - 2 * lengths.length + 1;
        int stride = 1;
        for (int length : lengths) {
            for (int i = 0; i < grid.length; i++) {
                int next = i / stride % length == length - 1 ? i - (length - 1) * stride : i + stride;
                parts.cable(grid[i].port(forward), grid[next].port(forward + 1));
            }
            forward += 2;
            stride *= length;
        }
    }

    private Node[] switchesWithHosts(String role, int count, int hostsEach, int otherPorts) {
        Node[] made = new Node[count];
        for (int i = 0; i < count; i++) {
            made[i] = switchWithHosts(role, i, hostsEach, otherPorts);
        }
        return made;
    }

    private Node switchWithHosts(String role, int number, int hostCount, int otherPorts) {
        Node leaf = parts.addSwitch(role, number, hostCount * adaptersPerHost * portsPerAdapter + otherPorts);
        int leafPort = 1;
        for (int end = hosts + hostCount; hosts < end; hosts++) {
            String name = Parts.hostName(hosts);
            for (int a = 0; a < adaptersPerHost; a++) {
                String description = adaptersPerHost == 1 ? name : name + " HCA-" + (a + 1);
                Node adapter = parts.addAdapter(description, portsPerAdapter);
                for (int port = 1; port <= portsPerAdapter; port++) {
                    parts.cable(adapter.port(port), leaf.port(leafPort++));
                }
            }
        }
        return leaf;
    }
}
