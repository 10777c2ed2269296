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
    final ScheduledFault fault;
    final List<String> killed = new ArrayList<>();
    long times;
    boolean holds;

    /** The time for which some workload's rate could be compared with an earlier one. */
    long comparedPs;

    double lostBytes;

    /** The waits that a skipped stretch would have had too. */
    private final Ledger.Tally recurringPs;

    private long singlePs;

    /** The waits that are over and that one still open may overlap, merged: their ends by their starts. */
    private final TreeMap<Long, Long> recent = new TreeMap<>();

    private long longestPs;
    private int openWaits;

    Account(ScheduledFault fault, Ledger ledger) {
        this.fault = fault;
        recurringPs = ledger.tally();
    }

    boolean hasOpenWaits() {
        return openWaits > 0;
    }

    void waitBegan() {
        openWaits++;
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
        if (isMadeGood && fault.is(ScheduledFault.Action.CORRUPT)) {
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
                (singlePs + recurringPs.get()) / Time.NANOSECOND,
                longestPs / Time.NANOSECOND,
                comparedPs == 0
                        ? null
                        : new FaultResult.Loss(
                                Math.round(lostBytes),
                                comparedPs / Time.NANOSECOND,
                                Workload.gbps(lostBytes, comparedPs)),
                killed);
    }
}
