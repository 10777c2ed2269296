package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What waiting for PIO credits has cost one workload. It is judged row by row, since only a few sizes suffer, and a mean over
 * all would hide them. A wait costs only as far as it leaves the bus idle, and nothing else at the flow's ends is full.
 */
final class PioStalls {
    /** A stall is time taken straight from the sender, so a small share is worth a finding. */
    private static final double NOTABLE_COST = 0.1;

    /** In a round trip the stalls of both ends add up, though the receiver's work hides a part of each. */
    private static final double NOTABLE_COST_OF_A_TURN = 0.075;

    /** The worst stall of a row, and the share of the row's rate that it cost. */
    private record Loss(PioPort.Stall stall, double cost, long sizeBytes) {}

    private final Testbed testbed;
    private final Ledger ledger;
    private final Workload workload;
    private final List<Workload.Flow> flows = new ArrayList<>();
    private final Map<Port, PioPort> ports = new HashMap<>();
    private final List<Loss> losses = new ArrayList<>();
    private final Set<Long> sizesBytes = new HashSet<>();
    private long rowStartPs;

    PioStalls(Testbed testbed, Ledger ledger, Workload workload) {
        this.testbed = testbed;
        this.ledger = ledger;
        this.workload = workload;
        rowStartPs = ledger.nowPs();
    }

    void add(Workload.Flow flow) {
        if (Hfi1Module.drives(testbed.device(flow.from()))) {
            flows.add(flow);
            for (Port end : List.of(flow.from(), flow.to())) {
                ports.computeIfAbsent(
                        end, port -> new PioPort(ledger, testbed.device(port).machine(), port));
            }
        }
    }

    /** Of rows that end together, the first stands for all. */
    void rowEnded(long sizeBytes) {
        long rowPs = ledger.nowPs() - rowStartPs;
        if (rowPs == 0) {
            return;
        }
        rowStartPs += rowPs;
        sizesBytes.add(sizeBytes);
        Map<Port, PioPort.Reading> readings = new HashMap<>();
        ports.forEach((port, end) -> readings.put(port, end.read(rowPs)));
        double notableCost = workload.measuresLatency() ? NOTABLE_COST_OF_A_TURN : NOTABLE_COST;
        Map<String, Loss> byContext = new LinkedHashMap<>();
        for (Workload.Flow flow : flows) {
            PioPort.Reading from = Objects.requireNonNull(readings.get(flow.from()));
            PioPort.Reading to = Objects.requireNonNull(readings.get(flow.to()));
            double headroom = Math.min(from.headroom(), to.headroom());
            for (PioPort.Reading end : List.of(from, to)) {
                for (PioPort.Stall stall : end.stalls()) {
                    double cost = Math.min(stall.starved(), headroom);
                    if (cost >= notableCost) {
                        byContext.putIfAbsent(stall.context().where(), new Loss(stall, cost, sizeBytes));
                    }
                }
            }
        }
        losses.addAll(byContext.values());
    }

    /** One for each context, by its worst row. Call it as the workload ends. */
    List<Limit> limits() {
        if (sizesBytes.isEmpty()) {
            rowEnded(0);
        }
        return losses.stream()
                .collect(Collectors.groupingBy(
                        loss -> loss.stall().context().where(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(this::limit)
                .toList();
    }

    private Limit limit(List<Loss> ofContext) {
        Loss worst = Collections.max(ofContext, Comparator.comparingDouble(Loss::cost));
        Readings context = worst.stall().context();
        String others = ofContext.stream()
                .map(Loss::sizeBytes)
                .filter(size -> size != worst.sizeBytes())
                .distinct()
                .map(Quantities::formatBytes)
                .collect(Collectors.joining(", "));
        return new Limit(
                FindingKind.PIO_CREDITS,
                context,
                worst.cost(),
                (sizesBytes.size() > 1 ? "at " + Quantities.formatBytes(worst.sizeBytes()) + ", " : "")
                        + "senders waited for this context's " + context.get(Metric.PIO_CREDITS) + " credits, returned "
                        + context.get(Metric.PIO_RETURN_THRESHOLD) + " at a time, "
                        + Share.percent(worst.stall().waited()) + " of the time, which cost about "
                        + Share.percent(worst.cost()) + " of the rate"
                        + (others.isEmpty() ? "" : " (and less at " + others + ")") + "; "
                        + PioAdvice.of(worst.stall()));
    }
}
