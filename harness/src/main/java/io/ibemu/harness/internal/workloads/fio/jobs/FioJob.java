package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Time;
import java.math.BigDecimal;
import java.util.List;

/** One job section, with its defaults filled in. */
public record FioJob(
        String name, Origin origin, Threads threads, Mix mix, Pacing pacing, Extent extent, Reporting reporting) {
    /** Stands for a limit that is not set. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** The buffers that its clones would need. */
    public long bufferBytes() {
        return (long) threads.clones()
                * threads.depth()
                * Math.max(
                        mix.reads().sizes().largestBytes(), mix.writes().sizes().largestBytes());
    }

    /**
     * Who does its I/O.
     *
     * @param clones {@code numjobs}
     * @param cores where they may run; empty for anywhere
     * @param polled {@code hipri}
     */
    public record Threads(int clones, int depth, List<Integer> cores, boolean polled) {}

    /** What I/O they do. {@code readPercent} is the share of the I/Os that are reads. */
    public record Mix(int readPercent, Direction reads, Direction writes) {}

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
    public record Pacing(boolean stonewall, long startDelayPs, boolean poisson, long thinkPs) {}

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
