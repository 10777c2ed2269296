package io.ibemu.harness.internal.studies.accuracy;

import org.jspecify.annotations.Nullable;

/**
 * The median errors that a kind of comparison should stay within, as shares.
 *
 * @param largeMedianError of its points at 1 MiB and above; null where the host, not the link or PCIe, is their limit
 */
record Aim(double medianError, @Nullable Double largeMedianError) {
    /** For perftest and OSU. */
    static final Aim BENCHMARK = new Aim(0.10, 0.03);

    /** For those where a core limits even large messages. */
    static final Aim HOST_BOUND_BENCHMARK = new Aim(0.10, null);

    /** For IPoIB and NVMe-oF, where a whole kernel stack lies on the path. */
    static final Aim KERNEL_STACK = new Aim(0.25, null);

    boolean isMetBy(double median, @Nullable Double largeMedian) {
        return median <= medianError
                && (largeMedianError == null || largeMedian == null || largeMedian <= largeMedianError);
    }
}
