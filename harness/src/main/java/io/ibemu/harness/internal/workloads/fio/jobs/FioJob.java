package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.command.Affinity;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job section, with its defaults filled in. */
public record FioJob(
        String name, Origin origin, Threads threads, Queueing queueing, Load load, Timing timing, Reporting reporting) {
    /** Stands for a limit that is not set. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    public static final int PAGE_BYTES = 4096;

    /** The device's largest command, and so the most that the page cache reads or writes at once. */
    public static final int MAX_COMMAND_BYTES = 1 << 20;

    /** Linux's default of 128 KiB, which fio's advice that it reads in sequence doubles. */
    public static final int READ_AHEAD_BYTES = 256 << 10;

    /** So many draws, times the square of their relative deviation, give a mean to 0.8%. A sample has two turns or more. */
    private static final int DRAWS_IN_TURN = 8000;

    /** Rough figures for an I/O, which give the expected length. */
    private static final long USUAL_IO_PS = 10 * Time.MICROSECOND;

    private static final long USUAL_BYTE_PS = 80;
    private static final int SLOW_DEVICE_FACTOR = 1000;

    /** The buffers that its clones would need. */
    public long bufferBytes() {
        return (long) threads.clones() * queueing.depth() * load.mix().largestBytes();
    }

    /** Whether its writes go to the page cache, which fio writes back and empties before each further pass. */
    public boolean cachesWrites() {
        return queueing.buffered() && load.mix().hasWrites();
    }

    /** Whether its writes reach the device while it runs. */
    public boolean sendsWrites() {
        Flushing flushing = load.flushing();
        return cachesWrites()
                ? flushing.eachWrite()
                        || flushing.afterWrites() > 0
                        || flushing.atEnd()
                        || timing.extent().repeats()
                : load.mix().hasWrites();
    }

    /** Whether a clone has more than one I/O in flight. */
    public boolean overlapsIos() {
        return queueing.depth() > 1 && !queueing.blocking();
    }

    /** Whether it holds itself back. */
    public boolean isPaced() {
        return timing.thinking().pausePs() > 0
                || load.mix().reads().bytesPerSecond() > 0
                || load.mix().writes().bytesPerSecond() > 0;
    }

    /**
     * The fewest I/Os after which a clone repeats itself: a queue's worth, a window of read-ahead, and its share of the
     * draws that show the mix of sizes and directions.
     */
    public long turnIos(int hosts) {
        Mix mix = load.mix();
        long windowIos = queueing.buffered() && mix.sequential() && mix.hasReads()
                ? READ_AHEAD_BYTES / mix.reads().sizes().smallestBytes()
                : 0;
        long draws = (long) (DRAWS_IN_TURN * mix.variance() / threads.clones() / hosts);
        return Math.max(queueing.depth(), Math.max(windowIos, draws));
    }

    /** A guess at how long it takes. */
    public double expectedPs() {
        Extent extent = timing.extent();
        Direction direction =
                load.mix().hasWrites() ? load.mix().writes() : load.mix().reads();
        int bytes = (int) direction.sizes().mean(size -> size);
        double ios = Math.min((double) extent.ios(), (double) extent.bytesOf(0) / bytes);
        long ioPs = Math.max(USUAL_IO_PS + USUAL_BYTE_PS * bytes, direction.intervalPs(bytes))
                + timing.thinking().pausePs() / Math.max(1, timing.thinking().afterBlocks());
        double allPs = ios * (double) ioPs * (load.data().rereads() ? 2 : 1);
        return Math.min((double) extent.longestPs(), load.data().alternates() ? Double.MAX_VALUE : allPs);
    }

    /** Time enough for it to start and end, on a slow device too. */
    public double amplePs() {
        return (double) (timing.start().delayPs() + timing.start().spreadPs())
                + Math.min((double) timing.extent().longestPs(), SLOW_DEVICE_FACTOR * expectedPs());
    }

    /** The pass that verifies what it wrote, as a job of its own. */
    public FioJob readBack() {
        Direction reads = new Direction(load.mix().writes().sizes(), 0, false);
        Load checks = new Load(
                new Mix(100, load.mix().sequential(), false, reads, reads),
                new Data(load.data().checksum(), false, false, 0, 0, false),
                new Flushing(false, 0, false));
        Timing afterwards = new Timing(
                new Start(false, 0, 0, name, timing.start().endsGroup()),
                new Thinking(0, 0, UNLIMITED, false, UNLIMITED, false),
                timing.extent().withoutRamp());
        return new FioJob(name, origin, threads, queueing, checks, afterwards, reporting);
    }

    /** What it asks of the device. */
    public record Load(Mix mix, Data data, Flushing flushing) {}

    /** When it starts, pauses and ends. */
    public record Timing(Start start, Thinking thinking, Extent extent) {}

    /**
     * When it starts, and what its end does.
     *
     * @param delayPs from the start of fio
     * @param spreadPs each clone waits up to this much longer
     * @param awaited the job that {@code wait_for} names
     * @param endsGroup {@code exitall}, which holds for every job once one has it
     */
    public record Start(
            boolean stonewall,
            long delayPs,
            long spreadPs,
            @Nullable String awaited,
            boolean endsGroup) {}

    /**
     * Who does its I/O.
     *
     * @param clones {@code numjobs}
     * @param split whether each clone gets just one of the cores
     */
    public record Threads(int clones, Affinity cores, boolean split) {}

    /**
     * How its engine hands I/O to the kernel.
     *
     * @param batches how many go or come in one system call
     * @param blocking whether a submission returns only when its I/O is done
     * @param polled {@code hipri}
     * @param pinned {@code fixedbufs}
     */
    public record Queueing(
            int depth, Batches batches, boolean blocking, boolean buffered, boolean polled, boolean pinned) {}

    /**
     * The {@code iodepth_batch} options.
     *
     * @param fullAt the I/Os in hand at which the job turns to reaping
     * @param low those left when it submits again
     */
    public record Batches(int submit, int leastReaped, int mostReaped, int fullAt, int low) {}

    /** What I/O they do. {@code readPercent} is the share of the I/Os that are reads. */
    public record Mix(int readPercent, boolean sequential, boolean poisson, Direction reads, Direction writes) {
        public boolean hasReads() {
            return readPercent > 0;
        }

        public boolean hasWrites() {
            return readPercent < 100;
        }

        /** The largest relative variance, from one I/O to the next, of the bytes that a direction gets. */
        double variance() {
            return Math.max(reads.sizes().variance(readPercent), writes.sizes().variance(100 - readPercent));
        }

        int largestBytes() {
            return Math.max(reads.sizes().largestBytes(), writes.sizes().largestBytes());
        }
    }

    /**
     * The reads or the writes.
     *
     * @param bytesPerSecond each clone's cap, or 0
     * @param capsCount whether the cap takes every I/O for one of the smallest size
     */
    public record Direction(BlockSizes sizes, double bytesPerSecond, boolean capsCount) {
        /** The time that the cap allows for one I/O. */
        public long intervalPs(int bytes) {
            double counted = capsCount ? sizes.smallestBytes() : bytes;
            return bytesPerSecond == 0
                    ? 0
                    : (long) Math.min(counted * Time.SECOND / bytesPerSecond, FioValue.LONGEST_PS);
        }
    }

    /**
     * A pause, after so many blocks or so much time.
     *
     * @param spinPs the part of it that keeps the core
     * @param countsIssues whether a block counts when it is issued, and not when it is reaped
     * @param outsideRate whether a job with a rate does not make up for it
     */
    public record Thinking(
            long pausePs, long spinPs, long afterBlocks, boolean countsIssues, long afterPs, boolean outsideRate) {}

    /**
     * A clone ends at the first of these limits. Its runtime and its count of I/Os start anew at the end of the ramp.
     *
     * @param regionBytes the part of the device that it works through
     * @param cloneStepBytes by which each clone's pass is shorter than that of the one before
     * @param ios of all passes together
     */
    public record Extent(
            long rampPs, long runtimePs, long regionBytes, long passBytes, long cloneStepBytes, int loops, long ios) {
        public long bytesOf(int clone) {
            long bytes = passBytes - clone * cloneStepBytes;
            return bytes > UNLIMITED / loops ? UNLIMITED : bytes * loops;
        }

        /** Whether it may go through its region more than once. */
        boolean repeats() {
            return bytesOf(0) > regionBytes;
        }

        Extent withoutRamp() {
            return new Extent(0, runtimePs, regionBytes, passBytes, cloneStepBytes, loops, ios);
        }

        /** The time within which it is sure to stop issuing. */
        public long longestPs() {
            return runtimePs == UNLIMITED ? UNLIMITED : rampPs + runtimePs;
        }
    }

    /** What {@code verify} computes. Each but the first has a cost of its name in the profile. */
    public enum Checksum {
        NONE,
        PATTERN,
        CRC32C,
        CRC,
        XXHASH,
        MD5,
        SHA1,
        SHA256,
        SHA512
    }

    /**
     * What it does with its data.
     *
     * @param readsBack whether a pass that verifies follows its writes
     * @param alternates whether it then writes again, and so on until its runtime is over
     * @param backlog the writes after which it verifies {@code backlogBatch} of them, or 0
     * @param refills whether each write has its buffer filled anew
     */
    public record Data(
            Checksum checksum,
            boolean readsBack,
            boolean alternates,
            long backlog,
            long backlogBatch,
            boolean refills) {
        /** Whether it reads what it has written, in either way. */
        public boolean rereads() {
            return readsBack || backlog > 0;
        }
    }

    /**
     * When it makes its writes last.
     *
     * @param eachWrite {@code sync}, which direct I/O gets from the write command itself
     * @param afterWrites those between two flushes, or 0
     */
    public record Flushing(boolean eachWrite, long afterWrites, boolean atEnd) {}

    /**
     * What is printed.
     *
     * @param grouped whether it is added to the job before it
     * @param apart whether reads and writes each have a row
     * @param together whether they have one for both
     * @param totalLatency whether latency counts from the start of the submission, and not from its end
     * @param percentiles those that {@code percentile_list} asks for
     */
    public record Reporting(
            boolean shown,
            boolean grouped,
            boolean newGroup,
            boolean apart,
            boolean together,
            boolean totalLatency,
            List<BigDecimal> percentiles) {}
}
