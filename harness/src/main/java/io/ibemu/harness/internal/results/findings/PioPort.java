package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.Share;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;

/** An Omni-Path port and its host, read at the end of each row of a workload. */
final class PioPort {
    /** The shares of a row for which a context's senders waited for credits, and for which that left the bus idle. */
    record Stall(Readings context, double waited, double starved) {}

    /** @param headroom the share of the row for which even the busiest core, bus or cable had nothing to do */
    record Reading(List<Stall> stalls, double headroom) {}

    private final Ledger ledger;
    private final Machine host;
    private final Port port;
    private final Map<List<Object>, Long> earlierPs = new HashMap<>();

    PioPort(Ledger ledger, Machine host, Port port) {
        this.ledger = ledger;
        this.host = host;
        this.port = port;
        read(0);
    }

    /** What has happened since the reading before, which lies so long back. */
    Reading read(long rowPs) {
        List<Stall> stalls = new ArrayList<>();
        LongSummaryStatistics busyPs = new LongSummaryStatistics();
        ledger.counters(host).counters(part -> {
            if (!HostLimits.serves(part, port.node().index())) {
                return;
            }
            switch (part.part()) {
                case CORE -> busyPs.accept(growthPs(part, Metric.BUSY));
                case PCIE -> {
                    busyPs.accept(growthPs(part, Metric.PCIE_STORES_BUSY));
                    busyPs.accept(growthPs(part, Metric.PCIE_TO_DEVICE_BUSY));
                    busyPs.accept(growthPs(part, Metric.PCIE_TO_HOST_BUSY));
                }
                case KERNEL_SEND_CONTEXT, USER_SEND_CONTEXT ->
                    stalls.add(new Stall(
                            part,
                            Share.of(growthPs(part, Metric.PIO_STALL), rowPs),
                            Share.of(growthPs(part, Metric.PIO_STARVED), rowPs)));
                default -> {}
            }
        });
        for (Port sender : List.of(port, port.peer())) {
            PortCounters cable = ledger.counters(sender);
            busyPs.accept(growthPs(List.of(sender), cable.busyPs + cable.xmitWaitPs));
        }
        return new Reading(stalls, 1 - Share.of(busyPs.getMax(), rowPs));
    }

    private long growthPs(Readings part, Metric total) {
        return growthPs(List.of(part.where(), total), part.get(total));
    }

    private long growthPs(List<Object> key, long totalPs) {
        return totalPs - Objects.requireNonNullElse(earlierPs.put(key, totalPs), 0L);
    }
}
