package io.ibemu.core.internal.topology;

import io.ibemu.core.topology.Node;

/**
 * Generates the two levels of a GPU cluster. Hosts fill units in order, and a unit has one leaf for each rail. Every
 * leaf has as many cables to every spine.
 */
final class RailTree {
    private static final int USUAL_RAILS = 8;
    private static final int MOST_RAILS = 16;
    private static final int USUAL_RADIX = 64;

    private final int hosts;
    private final int rails;
    private final int radix;
    private final int hostsPerUnit;
    private final int leafCount;
    private final int uplinks;

    RailTree(ShapeSpec spec) {
        spec.allowOnly("hosts", "rails", "radix", "oversubscription");
        hosts = spec.number("hosts", 1, Limits.UNICAST_LIDS);
        rails = spec.numberOr(USUAL_RAILS, "rails", 1, MOST_RAILS);
        radix = spec.numberOr(USUAL_RADIX, "radix", 2, Limits.PORTS_PER_NODE);
        int ratio = spec.oversubscription();
        if (radix <= ratio) {
            throw spec.error(
                    "a leaf's " + radix + " ports do not split " + ratio + ":1; make radix at least " + (ratio + 1));
        }
        hostsPerUnit = radix / (ratio + 1) * ratio;
        leafCount = rails * divideUp(hosts, hostsPerUnit);
        uplinks = divideUp(Math.min(hosts, hostsPerUnit), ratio);
        if (leafCount > radix) {
            throw spec.error("it needs " + leafCount + " leaves, and a spine has " + radix + " ports; raise radix"
                    + (radix < rails ? "" : ", or make hosts at most " + radix / rails * hostsPerUnit));
        }
    }

    void addTo(Parts parts) {
        Node[] leaves = new Node[leafCount];
        for (int l = 0; l < leafCount; l++) {
            leaves[l] = parts.addSwitch("leaf", l, radix);
        }
        for (int host = 0; host < hosts; host++) {
            for (int rail = 0; rail < rails; rail++) {
                Node adapter = parts.addAdapter(Parts.hostName(host) + " mlx5_" + rail, 1);
                parts.cable(adapter.port(1), leaves[host / hostsPerUnit * rails + rail].port(1 + host % hostsPerUnit));
            }
        }
        int bundle = widestBundle();
        for (int s = 0; s < uplinks / bundle; s++) {
            Node spine = parts.addSwitch("spine", s, radix);
            for (int cable = 0; cable < leafCount * bundle; cable++) {
                int uplink = s * bundle + cable % bundle;
                parts.cable(leaves[cable / bundle].port(1 + hostsPerUnit + uplink), spine.port(1 + cable));
            }
        }
    }

    /** The cables from a leaf to a spine that make for the fewest spines. */
    private int widestBundle() {
        int bundle = Math.min(uplinks, radix / leafCount);
        while (uplinks % bundle != 0) {
            bundle--;
        }
        return bundle;
    }

    private static int divideUp(int dividend, int divisor) {
        return (dividend + divisor - 1) / divisor;
    }
}
