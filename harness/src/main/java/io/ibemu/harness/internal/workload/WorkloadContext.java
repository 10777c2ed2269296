package io.ibemu.harness.internal.workload;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.names.HostSelector;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.scenario.Section;
import io.ibemu.harness.internal.scenario.Setting;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a workload is made from. Its maker reads the keys that it knows from {@code section}; any other key is then refused.
 *
 * @param selector resolves the names of hosts
 */
public record WorkloadContext(String name, Section section, Testbed testbed, HostSelector selector) {
    /** A host that sends, and the host that it sends to. */
    public record Pair(IbDevice client, IbDevice server) {}

    public Notes notes() {
        return testbed.notes();
    }

    /** A stream of this workload's own. */
    public RandomStream random(String purpose) {
        return new RandomStream(testbed.seed(), "workload " + name + " " + purpose);
    }

    /** The ports that a key such as {@code on} names or, without the key, those of all hosts that the subnet manager reaches. */
    public List<Port> ports(String key) {
        Optional<Setting> hosts = hostlist(key);
        if (hosts.isPresent()) {
            return selector.select(hosts.get().text(), hosts.get().origin()).stream()
                    .map(HostSelector.Endpoint::port)
                    .toList();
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
                            section.origin(),
                            "workload " + name + " leaves out " + (all.size() - reached.size())
                                    + " hosts that the subnet manager cannot reach");
        }
        return reached;
    }

    /**
     * The clients in {@code from} with the servers in {@code to}. Lists of one length are paired in order, and a single
     * host serves or calls all on the other side. Where a key is left out, the first other host stands in.
     */
    public List<Pair> pairs() {
        List<Port> from = ports("from");
        List<Port> to = ports("to");
        if (!section.has("from")) {
            from = firstNotIn(from, section.has("to") ? to : List.of());
        }
        if (!section.has("to")) {
            to = firstNotIn(to, from);
        }
        if (from.size() != to.size() && from.size() != 1 && to.size() != 1) {
            throw new InputException(
                    section.origin("to"),
                    "'from' has " + from.size() + " hosts and 'to' has " + to.size()
                            + "; give one host on one side, or as many on both");
        }
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < Math.max(from.size(), to.size()); i++) {
            pairs.add(new Pair(testbed.device(from.get(i % from.size())), testbed.device(to.get(i % to.size()))));
        }
        return pairs;
    }

    private Optional<Setting> hostlist(String key) {
        List<Setting> parts = section.list(key);
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        Setting first = parts.get(0);
        return Optional.of(new Setting(
                key, String.join(",", parts.stream().map(Setting::text).toList()), first.origin(), first.folder()));
    }

    private List<Port> firstNotIn(List<Port> candidates, List<Port> taken) {
        Set<Port> used = new HashSet<>(taken);
        return List.of(candidates.stream()
                .filter(port -> !used.contains(port))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        section.origin(),
                        "workload " + name + " needs another host; name its hosts with 'from' and 'to'")));
    }
}
