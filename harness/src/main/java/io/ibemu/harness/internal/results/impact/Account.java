package io.ibemu.harness.internal.results.impact;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.input.ScheduledFault;
import io.ibemu.harness.internal.results.FaultResult;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What one fault has cost so far. */
final class Account {
    /** A loss that leaves out less than this part of the workloads' time is whole, and one that covers less is not known. */
    private static final double NEGLIGIBLE = 0.05;

    final ScheduledFault fault;
    final List<String> killed = new ArrayList<>();
    long times;
    boolean holds;
    long beganPs;

    /** The time for which some workload's rate could be compared with an earlier one. */
    private long comparedPs;

    // Summed over the workloads: the time that they ran under it, and the part of that which could be compared.
    private double exposurePs;
    private double comparedExposurePs;

    private final Ledger ledger;

    double lostBytes;

    /** The waits that a skipped stretch would have had too. */
    private final Ledger.Tally recurringPs;

    private long singlePs;

    /** Waits so brief that a window may hold their ends and not their losses. They recur as often as losses do. */
    private long briefPs;

    private final Ledger.Tally allWaits;
    private long playedWaits;

    /** The waits that are over and that one still open may overlap, merged: their ends by their starts. */
    private final TreeMap<Long, Long> recent = new TreeMap<>();

    private long longestPs;
    private int openWaits;

    Account(ScheduledFault fault, Ledger ledger) {
        this.fault = fault;
        this.ledger = ledger;
        recurringPs = ledger.tally();
        allWaits = ledger.tally();
    }

    /** A stretch has passed under it, in which so many workloads ran. */
    void pass(long lengthPs, int compared, int running) {
        comparedPs += compared > 0 ? lengthPs : 0;
        exposurePs += (double) lengthPs * running;
        comparedExposurePs += (double) lengthPs * compared;
    }

    boolean hasCarriedTraffic() {
        Predicate<Port> hasSent = port -> ledger.counters(port).xmitPackets > 0;
        return touches(hasSent)
                || fault.place().nodes().stream()
                        .flatMap(node -> node.cabledPorts().stream())
                        .anyMatch(hasSent);
    }

    boolean hasOpenWaits() {
        return openWaits > 0;
    }

    void waitBegan() {
        openWaits++;
        playedWaits++;
        allWaits.add(1);
    }

    /** Time for which several connections wait counts once. Only corruption that is made good recurs in a steady run. */
    void waitEnded(long fromPs, long toPs, boolean isMadeGood) {
        long addedPs = 0;
        longestPs = Math.max(longestPs, toPs - fromPs);
        long startPs = fromPs;
        long endPs = toPs;
        for (Map.Entry<Long, Long> other = recent.floorEntry(endPs);
                other != null && other.getValue() >= startPs;
                other = recent.floorEntry(endPs)) {
            recent.remove(other.getKey());
            addedPs -= other.getValue() - other.getKey();
            startPs = Math.min(startPs, other.getKey());
            endPs = Math.max(endPs, other.getValue());
        }
        addedPs += endPs - startPs;
        boolean recurs = isMadeGood && fault.is(ScheduledFault.Action.CORRUPT);
        if (recurs && toPs - fromPs < Stalls.IN_FLIGHT_PS) {
            briefPs += addedPs;
        } else if (recurs) {
            recurringPs.add(addedPs);
        } else {
            singlePs += addedPs;
        }
        recent.put(startPs, endPs);
        if (--openWaits == 0) {
            recent.clear();
        }
    }

    /** Whether it takes links down. */
    boolean breaksLinks() {
        return fault.is(ScheduledFault.Action.DOWN) || fault.effect().retrains();
    }

    /** Whether an end of one of its cables passes a test. */
    boolean touches(Predicate<Port> test) {
        for (Port port : fault.place().ports()) {
            if (test.test(port) || test.test(port.peer())) {
                return true;
            }
        }
        return false;
    }

    FaultResult result() {
        return new FaultResult(
                fault.name(),
                fault.place() + " " + fault.effect().action().label(),
                times,
                (singlePs
                                + recurringPs.get()
                                + Math.round(
                                        (double) briefPs * (double) allWaits.get() / (double) Math.max(1, playedWaits)))
                        / Time.NANOSECOND,
                longestPs / Time.NANOSECOND,
                comparedExposurePs <= NEGLIGIBLE * exposurePs
                        ? null
                        : new FaultResult.Loss(
                                Math.round(lostBytes),
                                comparedPs / Time.NANOSECOND,
                                Workload.gbps(lostBytes, comparedPs),
                                comparedExposurePs < (1 - NEGLIGIBLE) * exposurePs),
                killed);
    }
}
