package io.ibemu.harness.internal.workloads.skipping;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.Optional;
import org.agrona.collections.MutableLong;
import org.jspecify.annotations.Nullable;

/**
 * Congestion control over a stretch that is to stand for more. A sender's index falls by one step at a time, and marks may
 * be rare, so rates can look steady while they are on their way to others.
 */
final class Throttling {

    /** With fewer, their pace over the whole time would be a guess. */
    private static final int LEAST_MARKS = 100;

    private record Counts(long congestedPackets, long markedPackets, long throttledPs) {}

    private final Testbed testbed;

    /** How long an index takes to fall through its whole table. */
    private final long fallPs;

    /** Null without congestion control. */
    private final @Nullable Counts before;

    Throttling(Testbed testbed) {
        this.testbed = testbed;
        Optional<CongestionControl.Throttling> settings =
                testbed.wire().subnet().congestionControl().map(CongestionControl::throttling);
        before = settings.isPresent() ? count() : null;
        fallPs = settings.map(each -> each.table().size()
                        * each.levels().stream()
                                .mapToLong(CongestionControl.Level::timerPs)
                                .max()
                                .orElse(0))
                .orElse(0L);
    }

    /** Whether it did nothing since this was made, or has had the time to show all that it will do. */
    boolean isKnown(long lengthPs) {
        if (before == null) {
            return true;
        }
        Counts now = count();
        boolean congested = now.congestedPackets > before.congestedPackets;
        return (!congested && now.throttledPs == before.throttledPs)
                || (lengthPs >= fallPs && (!congested || now.markedPackets - before.markedPackets >= LEAST_MARKS));
    }

    private Counts count() {
        long congested = 0;
        long marked = 0;
        for (Node node : testbed.wire().topology().switches()) {
            for (Port port : node.cabledPorts()) {
                PortCounters counters = testbed.wire().counters(port);
                congested += counters.congestedPackets;
                marked += counters.markedPackets;
            }
        }
        MutableLong throttledPs = new MutableLong();
        for (IbHost host : testbed.hostsInUse()) {
            host.machine()
                    .counters(part -> part.forEachTotal(
                            (metric, value) -> throttledPs.getAndAdd(metric == Metric.THROTTLED ? value : 0)));
        }
        return new Counts(congested, marked, throttledPs.get());
    }
}
