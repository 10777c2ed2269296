package io.ibemu.harness.internal.workload.storage.fio;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Time;
import java.math.BigDecimal;
import java.util.List;

/**
 * One job section, with its defaults filled in.
 *
 * @param clones {@code numjobs}
 * @param readPercent the share of its I/Os that are reads
 * @param cores where its clones may run; empty for anywhere
 * @param polled {@code hipri}
 */
public record FioJob(
        String name,
        Origin origin,
        int clones,
        int depth,
        int readPercent,
        Direction reads,
        Direction writes,
        Pacing pacing,
        Extent extent,
        Reporting reporting,
        boolean stonewall,
        List<Integer> cores,
        boolean polled) {
    /** Stands for a limit that is not set. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** The buffers that its clones would need. */
    public long bufferBytes() {
        return (long) clones
                * depth
                * Math.max(reads.sizes().largestBytes(), writes.sizes().largestBytes());
    }

    /**
     * The reads or the writes.
     *
     * @param iops each clone's cap, or 0
     * @param bytesPerSecond likewise
     */
    public record Direction(BlockSizes sizes, long iops, long bytesPerSecond) {
        /** The time that the caps allow for one I/O. */
        public long intervalPs(int bytes) {
            return Math.max(
                    iops == 0 ? 0 : Time.SECOND / iops,
                    bytesPerSecond == 0
                            ? 0
                            : (long) Math.min(
                                    (double) bytes * Time.SECOND / (double) bytesPerSecond, FioValues.LONGEST_PS));
        }
    }

    /** When a clone may issue. {@code thinkPs} follows each I/O. */
    public record Pacing(long startDelayPs, boolean poisson, long thinkPs) {}

    /** A clone ends at the first of these limits, which count from the end of its ramp. */
    public record Extent(long rampPs, long runtimePs, long bytes, long ios) {}

    /**
     * What is printed.
     *
     * @param totalLatency whether latency counts from the start of the submission, and not from its end
     * @param percentiles those that {@code percentile_list} asks for
     */
    public record Reporting(boolean grouped, boolean newGroup, boolean totalLatency, List<BigDecimal> percentiles) {}
}
