package io.ibemu.harness.internal.results.impact;

import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How far one workload's rate falls short under faults. The run is cut into stretches, each under one set of faults. In
 * each, the newest fault that can matter is charged with the shortfall, less what the others were costing before.
 */
final class Shortfall {

    /** A rate that moves by more than this part of the healthy one as another workload starts or ends has been moved by that. */
    private static final double UNMOVED = 0.05;

    /** Less than this part of the workload's time so far is too short to show a rate. */
    private static final double TELLING = 0.01;

    private record Sample(double bytes, long lengthPs) {
        static final Sample NONE = new Sample(0, 0);

        Sample plus(Sample other) {
            return new Sample(bytes + other.bytes, lengthPs + other.lengthPs);
        }

        double bytesPerPs() {
            return lengthPs == 0 ? 0 : bytes / (double) lengthPs;
        }
    }

    private final Workload workload;
    private final Map<Account, Double> lostBytes = new LinkedHashMap<>();

    /** What each fault has cost since it last began, or its connections last stopped waiting. */
    private final Map<Account, Sample> costs = new HashMap<>();

    /** The faults that it was under when it first showed a rate. They are a part of that rate, so what they cost is not known. */
    private List<Account> given = List.of();

    // Without any other fault: since the company of other workloads last changed, and before that.
    private Sample healthy = Sample.NONE;
    private Sample healthyBefore = Sample.NONE;

    // The same under the present faults, until one of them changes.
    private Sample faulty = Sample.NONE;
    private Sample faultyBefore = Sample.NONE;

    private long readBytes;
    private long elapsedPs;

    Shortfall(Workload workload) {
        this.workload = workload;
    }

    /**
     * Ends a stretch, and returns the faults for which there was a rate to compare it with.
     *
     * @param open the faults that it was under, in the order in which they began
     */
    List<Account> cut(long lengthPs, List<Account> open) {
        Sample stretch = new Sample((double) (workload.deliveredBytes() - readBytes), lengthPs);
        readBytes = workload.deliveredBytes();
        elapsedPs += lengthPs;
        faulty = faulty.plus(stretch);
        if (!open.containsAll(given) || (open.size() > given.size() && wasMovedByCompany())) {
            forgetRates();
        }
        if (baseline().lengthPs == 0) {
            given = List.copyOf(open);
        }
        List<Account> later =
                open.stream().filter(account -> !given.contains(account)).toList();
        if (later.isEmpty()) {
            healthy = healthy.plus(stretch);
        }
        double dueBytes = baseline().bytesPerPs() * (double) lengthPs;
        if (later.isEmpty() || dueBytes == 0 || workload.countsLostBytes()) {
            return List.of();
        }
        charge(new Sample(dueBytes - stretch.bytes, lengthPs), later);
        return later;
    }

    /** A fault has begun, or its connections have stopped waiting. What it cost before tells nothing now. */
    void restart(Account account) {
        costs.remove(account);
        if (given.contains(account)) {
            forgetRates();
        }
        faultsChanged();
    }

    void faultsChanged() {
        faulty = Sample.NONE;
        faultyBefore = Sample.NONE;
    }

    /** Another workload has started or ended. Newer rates count once there are any. */
    void companyChanged() {
        healthyBefore = baseline();
        healthy = Sample.NONE;
        faultyBefore = tells(faulty) ? faulty : faultyBefore;
        faulty = Sample.NONE;
    }

    /** Its rates so far no longer tell what it would get, as when it turns to another size of message. */
    void forgetRates() {
        healthy = Sample.NONE;
        healthyBefore = Sample.NONE;
        costs.clear();
    }

    /** Charges the faults, once it has ended. What it gained by one makes up for no other workload's loss. */
    void settle() {
        lostBytes.forEach((account, bytes) -> account.lostBytes += Math.max(0, bytes));
    }

    private void charge(Sample shortfall, List<Account> open) {
        Account suspect = suspect(open);
        double leftBytes = shortfall.bytes;
        for (Account other : open) {
            if (!other.equals(suspect)) {
                double bytes = costs.getOrDefault(other, Sample.NONE).bytesPerPs() * (double) shortfall.lengthPs;
                lostBytes.merge(other, bytes, Double::sum);
                leftBytes -= bytes;
            }
        }
        lostBytes.merge(suspect, leftBytes, Double::sum);
        costs.merge(suspect, new Sample(leftBytes, shortfall.lengthPs), Sample::plus);
    }

    /** A cable that has carried nothing is the last to be suspected. Of faults that began together, one at its own port is first. */
    private Account suspect(List<Account> open) {
        if (open.size() == 1) {
            return open.get(0);
        }
        Collection<Port> own = workload.ports();
        return Collections.max(
                open,
                Comparator.comparing(Account::hasCarriedTraffic)
                        .thenComparingLong(account -> account.beganPs)
                        .thenComparing(account -> account.touches(own::contains)));
    }

    private boolean wasMovedByCompany() {
        return tells(faulty)
                && tells(faultyBefore)
                && Math.abs(faulty.bytesPerPs() - faultyBefore.bytesPerPs())
                        > UNMOVED * baseline().bytesPerPs();
    }

    private Sample baseline() {
        return tells(healthy) ? healthy : healthyBefore.plus(healthy);
    }

    private boolean tells(Sample sample) {
        return sample.lengthPs > 0 && (double) sample.lengthPs >= TELLING * (double) elapsedPs;
    }
}
