package io.ibemu.harness.internal.workloads;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.HostList;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The cluster as one workload sees it.
 *
 * @param origin where the workload's table starts
 */
public record WorkloadContext(String name, Origin origin, Testbed testbed) {
    /** A host that sends, and the host that it sends to. */
    public record Pair(IbDevice client, IbDevice server) {}

    public Notes notes() {
        return testbed.notes();
    }

    /** A stream of this workload's own. */
    public RandomStream random(String purpose) {
        return new RandomStream(testbed.seed(), "workload " + name + " " + purpose);
    }

    /** The ports that a list names or, if it is left out, those of all hosts that the subnet manager reaches. */
    public List<Port> ports(HostList hosts) {
        if (hosts.isGiven()) {
            return hosts.named();
        }
        Subnet subnet = testbed.wire().subnet();
        List<Host> all = testbed.wire().topology().hosts();
        List<Port> reached = new ArrayList<>();
        for (Host host : all) {
            if (subnet.lid(host.defaultPort()) != 0) {
                reached.add(host.defaultPort());
            }
        }
        if (reached.size() < all.size()) {
            notes().add(
                            origin,
                            "workload " + name + " leaves out " + (all.size() - reached.size())
                                    + " hosts that the subnet manager cannot reach");
        }
        return reached;
    }

    /**
     * The clients in {@code from} with the servers in {@code to}. Lists of one length are paired in order, and a single
     * host serves or calls all on the other side. Where a key is left out, the first other host stands in.
     */
    public List<Pair> pairs(HostList.Pairs hosts) {
        List<Port> from = ports(hosts.from());
        List<Port> to = ports(hosts.to());
        if (!hosts.from().isGiven()) {
            from = firstNotIn(from, hosts.to().isGiven() ? to : List.of());
        }
        if (!hosts.to().isGiven()) {
            to = firstNotIn(to, from);
        }
        if (from.size() != to.size() && from.size() != 1 && to.size() != 1) {
            throw new InputException(
                    hosts.to().origin(),
                    "'from' has " + from.size() + " hosts and 'to' has " + to.size()
                            + "; give one host on one side, or as many on both");
        }
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < Math.max(from.size(), to.size()); i++) {
            pairs.add(new Pair(testbed.device(from.get(i % from.size())), testbed.device(to.get(i % to.size()))));
        }
        return pairs;
    }

    private List<Port> firstNotIn(List<Port> candidates, List<Port> taken) {
        Set<Port> used = new HashSet<>(taken);
        return List.of(candidates.stream()
                .filter(port -> !used.contains(port))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        origin, "workload " + name + " needs another host; name its hosts with 'from' and 'to'")));
    }
}
