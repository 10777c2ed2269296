package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.topology.Node;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the hosts' components report. A host's shares are of the time for which it has had work. */
final class HostLimits {
    /** What is known of one adapter. */
    private static final class Adapter {
        final IbHost host;

        /** All adapters of a host have the same one. */
        final HostTime time;

        List<Limit> limits = List.of();

        @Nullable
        Span readFor;

        Adapter(IbHost host, HostTime time) {
            this.host = host;
            this.time = time;
        }
    }

    private final Testbed testbed;
    private final Ledger ledger;
    private final @Nullable Adapter[] byNode;
    private boolean stopped;
    private @Nullable List<Limit> lastRefusals;

    HostLimits(Testbed testbed, Ledger ledger) {
        this.ledger = ledger;
        this.testbed = testbed;
        byNode = new Adapter[testbed.wire().topology().nodes().size()];
    }

    /** The hosts at the ends of a flow have work for as long as its workload runs. */
    void add(Way way) {
        adapter(way.fromNode).time.add(way.span);
        adapter(way.toNode).time.add(way.span);
    }

    /**
     * The limits of the adapter with a node index and of the host around it, but not those of the host's other adapters. They are read once
     * for each workload that ends.
     */
    List<Limit> of(int node, Span ended) {
        Adapter adapter = adapter(node);
        if (adapter.readFor != ended) {
            adapter.readFor = ended;
            adapter.limits = read(adapter);
            if (!adapter.limits.isEmpty()) {
                adapter.limits.removeIf(limit -> !serves(limit.place(), node));
            }
        }
        return adapter.limits;
    }

    /** The run is over, so no host can join a group or be refused any more. */
    void stop() {
        stopped = true;
    }

    /** Those of every host, for a workload that may have failed before it had flows. */
    List<Limit> refusedJoins() {
        if (lastRefusals != null) {
            return lastRefusals;
        }
        List<Limit> found = new ArrayList<>();
        for (IbHost host : testbed.hostsInUse()) {
            for (Limit limit :
                    read(adapter(host.topologyHost().adapters().get(0).index()))) {
                if (limit.kind() == FindingKind.IPOIB_JOIN) {
                    found.add(limit);
                }
            }
        }
        lastRefusals = stopped ? found : null;
        return found;
    }

    private Adapter adapter(int node) {
        Adapter adapter = byNode[node];
        if (adapter == null) {
            IbHost host = testbed.host(testbed.wire().topology().nodes().get(node));
            int first = host.topologyHost().adapters().get(0).index();
            adapter = new Adapter(host, first == node ? new HostTime() : adapter(first).time);
            byNode[node] = adapter;
        }
        return adapter;
    }

    private List<Limit> read(Adapter adapter) {
        long nowPs = ledger.nowPs();
        long activePs = adapter.time.activePs(nowPs);
        return HostEvidence.judge(
                ledger.counters(adapter.host.machine()),
                adapter.host.settings().revisions(),
                activePs == 0 ? nowPs : activePs);
    }

    static boolean serves(Readings part, int node) {
        Node only = part.adapter();
        return only == null || only.index() == node;
    }
}
