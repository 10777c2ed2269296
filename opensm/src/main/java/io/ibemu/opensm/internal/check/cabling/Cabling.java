package io.ibemu.opensm.internal.check.cabling;

import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Where a fabric departs from its own pattern. What is the same throughout is taken to be meant, however odd. */
public record Cabling(List<Shortage> shortages, List<ShortHost> shortHosts, List<Stray> strays) {
    /** So many hosts of a family must be on leaves for each that is not, before those stand out. */
    private static final int ON_LEAVES_PER_STRAY = 3;

    /** More hosts than this did not get there by a slip. */
    private static final int MOST_STRAYS_ON_A_SPINE = 2;

    public static Cabling of(Topology topology) {
        if (topology.links().stream().anyMatch(link -> link.rate().isUnlimited())) {
            // The file did not give the cables.
            return new Cabling(List.of(), List.of(), List.of());
        }
        List<Shortage> shortages = new ArrayList<>();
        List<Stray> strays = new ArrayList<>();
        Tree tree = Tree.of(topology).orElse(null);
        if (tree == null) {
            shortages.addAll(DirectNetwork.shortages(topology));
        } else {
            TreeFaults faults = new TreeFaults(tree);
            shortages.addAll(faults.shortages);
            strays.addAll(faults.strays);
            strays.addAll(hostsOnSpines(tree));
        }
        for (Port link : topology.links()) {
            if (link.node().isSwitch() && Cables.far(link).equals(link.node())) {
                strays.add(new Stray(Stray.Kind.LOOPBACK, link, null));
            }
        }
        HostCabling hosts = new HostCabling(topology);
        strays.addAll(hosts.strays());
        return new Cabling(shortages, hosts.shortHosts(), strays);
    }

    public boolean isSound() {
        return shortages.isEmpty() && shortHosts.isEmpty() && strays.isEmpty();
    }

    /** The same fabric after some cables have failed, which puts none in a wrong place. */
    public Cabling withShortagesOf(Topology damaged) {
        return new Cabling(of(damaged).shortages(), shortHosts, strays);
    }

    /** Storage and management hosts are put on spines on purpose. One whose namesakes are all on leaves is not. */
    private static List<Stray> hostsOnSpines(Tree tree) {
        List<Stray> strays = new ArrayList<>();
        Map<String, Integer> onLeaves = Map.of();
        for (Tree.Level level : tree.levels()) {
            List<Port> ports = level.switches().stream()
                    .flatMap(node -> Cables.toHosts(node).stream())
                    .map(Port::peer)
                    .toList();
            Map<String, Integer> here =
                    Cables.tally(ports, port -> Role.of(port).family());
            List<Node> withHosts = ports.stream().map(Cables::far).distinct().toList();
            if (onLeaves.isEmpty()) {
                onLeaves = here;
            } else if (withHosts.size() == 1
                    || 2 * withHosts.size() <= level.switches().size()) {
                for (Port port : ports) {
                    String family = Role.of(port).family();
                    Node spine = Cables.far(port);
                    if (tree.isUpper(spine)
                            && Cables.toHosts(spine).size() <= MOST_STRAYS_ON_A_SPINE
                            && onLeaves.getOrDefault(family, 0) >= ON_LEAVES_PER_STRAY * here.getOrDefault(family, 0)) {
                        strays.add(new Stray(Stray.Kind.HOST_ON_SPINE, port, null));
                    }
                }
            }
        }
        return strays;
    }
}
