package io.ibemu.harness.internal.studies.accuracy;

import org.jspecify.annotations.Nullable;

/**
 * The errors that a kind of comparison should stay within, as shares.
 *
 * @param largeMedianError of its points at 1 MiB and above; null where the host, not the link or PCIe, is their limit
 * @param worstError of any point; null where only the medians count
 */
record Aim(
        double medianError,
        @Nullable Double largeMedianError,
        @Nullable Double worstError) {
    /** For perftest and OSU. */
    static final Aim BENCHMARK = new Aim(0.10, 0.03, null);

    /** For those where a core limits even large messages. */
    static final Aim HOST_BOUND_BENCHMARK = new Aim(0.10, null, null);

    /** For IPoIB and NVMe-oF, where a whole kernel stack lies on the path. */
    static final Aim KERNEL_STACK = new Aim(0.25, null, null);

    /** For the effect of moderation, which shows at one size of three, and so never in a median. */
    static final Aim EVERY_POINT = new Aim(0.15, null, 0.15);

    boolean isMetBy(double median, @Nullable Double largeMedian, double worst) {
        return median <= medianError
                && (worstError == null || worst <= worstError)
                && (largeMedianError == null || largeMedian == null || largeMedian <= largeMedianError);
    }
}
