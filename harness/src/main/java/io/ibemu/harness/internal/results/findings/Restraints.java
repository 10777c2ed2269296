package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What congestion control has done to the senders of one workload. */
final class Restraints {
    /** A sender that was throttled for less of the time lost little by it. */
    private static final double NOTABLE = 0.2;

    /** A port's counters when its first flow began, and its flows. */
    private record Sender(Counts before, List<Way> ways) {}

    private record Counts(long throttledPs, long becns) {}

    private final Testbed testbed;
    private final Ledger ledger;
    private final @Nullable CongestionControl settings;
    private final Map<Port, Sender> senders = new HashMap<>();

    Restraints(Testbed testbed, Ledger ledger) {
        this.testbed = testbed;
        this.ledger = ledger;
        settings = testbed.wire().subnet().congestionControl().orElse(null);
    }

    void add(Way way) {
        if (settings != null) {
            senders.computeIfAbsent(way.flow.from(), port -> new Sender(counts(port), new ArrayList<>()))
                    .ways()
                    .add(way);
        }
    }

    /** The senders that were held back while the link that marked them had room. */
    Map<Port, Restraint> find(Span span, Traffic traffic) {
        if (settings == null) {
            return Map.of();
        }
        Map<Port, Restraint> found = new HashMap<>();
        for (Map.Entry<Port, Sender> entry : senders.entrySet()) {
            Port port = entry.getKey();
            Counts now = counts(port);
            Counts before = entry.getValue().before();
            double share = Share.of(now.throttledPs() - before.throttledPs(), span.endPs - span.startPs);
            if (share < NOTABLE) {
                continue;
            }
            long becns = now.becns() - before.becns();
            Link link = becns == 0
                    ? traffic.link(port.index())
                    : marker(entry.getValue().ways(), traffic);

            // Even if the link did all of its work while the sender was throttled, it was not full then.
            if (link != null && link.pressure() < Link.FULL * share) {
                found.put(port, new Restraint(port, share, becns, link, settings));
            }
        }
        return found;
    }

    private static @Nullable Link marker(List<Way> ways, Traffic traffic) {
        Link marker = null;
        for (Way way : ways) {
            marker = Link.withMoreMarks(marker, traffic.marker(way));
        }
        return marker;
    }

    /** An adapter without congestion control reports neither. */
    private Counts counts(Port port) {
        IbDevice device = testbed.device(port);
        Map<Metric, Long> totals = new EnumMap<>(Metric.class);
        ledger.counters(device.machine()).counters(part -> {
            if (part.part() == Part.TRANSPORT && part.where().equals(device.name())) {
                part.forEachTotal(totals::put);
            }
        });
        return new Counts(totals.getOrDefault(Metric.THROTTLED, 0L), totals.getOrDefault(Metric.BECNS_RECEIVED, 0L));
    }
}
