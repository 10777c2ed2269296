package io.ibemu.harness.internal.results.impact;

import io.ibemu.harness.internal.workloads.Workload;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How far one workload's rate falls short under faults. The run is cut into stretches, each under one set of faults. The
 * fault that began last is charged with the fall from the rate that the workload has had under the one before it, or under none.
 */
final class Shortfall {
    /** The key of the stretches without any fault. */
    private static final String HEALTHY = "healthy";

    /** The stretches in which one fault was the last to have begun. */
    private static final class Sample {
        long bytes;
        long lengthPs;
    }

    private final Workload workload;
    private final Map<Object, Sample> samples = new HashMap<>();
    private final Map<Account, Double> lostBytes = new LinkedHashMap<>();
    private long readBytes;

    Shortfall(Workload workload) {
        this.workload = workload;
    }

    /**
     * Ends a stretch.
     *
     * @param open the faults that it was under, in the order in which they began
     * @param compared takes those for which there was a rate to compare with
     */
    void cut(long lengthPs, List<Account> open, Set<Account> compared) {
        long bytes = workload.deliveredBytes() - readBytes;
        readBytes += bytes;
        double without = bytesPerPs(HEALTHY);
        for (int i = 0; i < open.size(); i++) {
            double with = i == open.size() - 1 ? (double) bytes / (double) lengthPs : bytesPerPs(open.get(i));
            if (!Double.isNaN(with)) {
                if (without > 0) {
                    lostBytes.merge(open.get(i), (without - with) * (double) lengthPs, Double::sum);
                    compared.add(open.get(i));
                }
                without = with;
            }
        }
        Sample sample =
                samples.computeIfAbsent(open.isEmpty() ? HEALTHY : open.get(open.size() - 1), unused -> new Sample());
        sample.bytes += bytes;
        sample.lengthPs += lengthPs;
    }

    /** Another workload starts, so its rates so far no longer tell what it would get. */
    void forgetRates() {
        samples.clear();
    }

    /** Charges the faults, once it has ended. What it gained by one makes up for no other workload's loss. */
    void settle() {
        lostBytes.forEach((account, bytes) -> account.lostBytes += Math.max(0, bytes));
    }

    private double bytesPerPs(Object key) {
        Sample sample = samples.get(key);
        return sample == null ? Double.NaN : (double) sample.bytes / (double) sample.lengthPs;
    }
}
