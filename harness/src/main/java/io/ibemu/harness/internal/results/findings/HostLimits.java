package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the hosts' components report at one moment. A host's shares are of the time for which it has had work. */
final class HostLimits {
    private final Testbed testbed;
    private final List<Span> spans;
    private final Map<Node, List<Limit>> byAdapter = new HashMap<>();

    /** The spans are in order of their start. */
    HostLimits(Testbed testbed, List<Span> spans) {
        this.testbed = testbed;
        this.spans = spans;
    }

    /** The limits of an adapter and of the host around it, but not those of the host's other adapters. */
    List<Limit> of(Node adapter) {
        List<Limit> limits = byAdapter.get(adapter);
        if (limits == null) {
            limits = read(testbed.host(adapter));
            limits.removeIf(limit -> !serves(limit.place(), adapter));
            byAdapter.put(adapter, limits);
        }
        return limits;
    }

    /** Of every host, for a workload that failed before it had flows. */
    List<Limit> everywhere(FindingKind kind) {
        return testbed.hostsInUse().stream()
                .flatMap(host -> read(host).stream())
                .filter(limit -> limit.kind() == kind)
                .toList();
    }

    private List<Limit> read(IbHost host) {
        return HostEvidence.judge(host.machine(), host.settings().revisions(), activePs(host.topologyHost()));
    }

    private static boolean serves(Readings part, Node adapter) {
        Node only = part.adapter();
        return only == null || only.index() == adapter.index();
    }

    private long activePs(Host host) {
        long nowPs = testbed.kernel().nowPs();
        long activePs = 0;
        long coveredPs = 0;
        for (int i = 0; i < spans.size() && coveredPs < nowPs; i++) {
            Span span = spans.get(i);
            long endPs = Math.min(span.endPs, nowPs);
            if (endPs > coveredPs && span.uses(host)) {
                activePs += endPs - Math.max(coveredPs, span.startPs);
                coveredPs = endPs;
            }
        }
        return activePs == 0 ? nowPs : activePs;
    }
}
