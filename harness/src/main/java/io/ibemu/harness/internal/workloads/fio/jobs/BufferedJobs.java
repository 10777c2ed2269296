package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Time;
import java.util.HashMap;
import java.util.Map;

/**
 * Checks the jobs without {@code direct=1} between two stonewalls. They can run if they touch each block once in a pass,
 * through a cache that starts empty, and leave too little of it dirty for Linux to write back by itself.
 */
final class BufferedJobs {
    /** Linux's default {@code dirty_background_ratio}. */
    private static final double DIRTY_SHARE = 0.1;

    /** Random jobs that touch no more of their region than this find under 1% of their blocks in the cache. */
    private static final double SPARSE_SHARE = 0.02;

    private final long memoryBytes;

    /** The part of each file that the jobs so far touch, or all of it if one goes in sequence. */
    private final Map<String, Double> touchedByFile = new HashMap<>();

    private double dirtyBytes;

    BufferedJobs(long memoryBytes) {
        this.memoryBytes = memoryBytes;
    }

    void check(JobOptions options, FioJob job) {
        checkPattern(options, job);
        checkHits(options, job);
        if (job.load().mix().hasWrites()) {
            checkDirty(options, job);
        }
        options.note("has no direct=1, so it goes through the page cache, one block at a time"
                + (job.load().mix().hasWrites() && !job.sendsWrites()
                        ? ", and its writes stay in memory; add direct=1 or end_fsync=1 to have them cross the fabric"
                        : ""));
    }

    private static void checkPattern(JobOptions options, FioJob job) {
        if (options.text("rw", "").contains(":")
                || options.find("percentage_random").isPresent()
                || !options.text("fadvise_hint", "1").equals("1")) {
            throw refused(options, "only plainly sequential or random I/O is modelled");
        }
        if (options.engine().isRing()
                && (job.queueing().depth() > 1 || job.queueing().polled())) {
            throw refused(options, "io_uring is modelled only with iodepth=1");
        }
        FioJob.Mix mix = job.load().mix();
        if ((mix.hasWrites() && !isInPages(mix.writes()))
                || (mix.hasReads() && !mix.sequential() && !isInPages(mix.reads()))) {
            throw refused(options, "its blocks would share pages");
        }
    }

    private void checkHits(JobOptions options, FioJob job) {
        FioJob.Mix mix = job.load().mix();
        FioJob.Data data = job.load().data();
        if ((mix.sequential() && mix.hasReads() && mix.hasWrites()) || data.rereads()) {
            throw refused(options, "it would read what it has written");
        }
        double touched = mix.sequential()
                ? 1
                : mostBytes(job) / (double) job.timing().extent().regionBytes();
        if (options.flag("pre_read")
                || (!options.flag("invalidate", true)
                        && (mix.hasReads() || job.timing().extent().repeats()))
                || (!mix.sequential()
                        && (!options.text("random_distribution", "random").equals("random")
                                || (options.flag("norandommap") && touched > SPARSE_SHARE)))) {
            throw refused(options, "it would find blocks that were touched before");
        }
        options.find("filename").map(FioValue::text).ifPresent(file -> {
            int sharing = options.find("offset_increment").isPresent()
                    ? 1
                    : job.threads().clones();
            boolean shared = sharing > 1 || touchedByFile.containsKey(file);
            if (touchedByFile.merge(file, sharing * touched, Double::sum) > SPARSE_SHARE && shared) {
                throw refused(options, "the jobs that share " + file + " would find each other's blocks");
            }
        });
    }

    private void checkDirty(JobOptions options, FioJob job) {
        FioJob.Flushing flushing = job.load().flushing();
        long writes = flushing.eachWrite() ? 1 : flushing.afterWrites();
        double betweenSyncs = writes == 0
                ? Double.MAX_VALUE
                : (double) writes * job.load().mix().writes().sizes().largestBytes();
        double inPass = Math.min(mostBytes(job), (double) job.timing().extent().regionBytes())
                * (100 - job.load().mix().readPercent())
                / 100;
        dirtyBytes += job.threads().clones() * Math.min(betweenSyncs, inPass);
        if (dirtyBytes > DIRTY_SHARE * (double) memoryBytes) {
            throw refused(
                    options,
                    "its speed would depend on the host's memory, unless the workload's host_memory is at least "
                            + (long) Math.ceil(dirtyBytes / DIRTY_SHARE / (1 << 30)) + "GiB");
        }
    }

    /** What one clone can move in all. */
    private static double mostBytes(FioJob job) {
        FioJob.Extent extent = job.timing().extent();
        FioJob.Mix mix = job.load().mix();
        double bytesPerSecond =
                (mix.hasReads() ? mostPerSecond(mix.reads()) : 0) + (mix.hasWrites() ? mostPerSecond(mix.writes()) : 0);
        double byTime = bytesPerSecond * (double) extent.longestPs() / Time.SECOND;
        double byCount = extent.rampPs() > 0 ? Double.MAX_VALUE : (double) extent.ios() * mix.largestBytes();
        return Math.min((double) extent.bytesOf(0), Math.min(byTime, byCount));
    }

    private static double mostPerSecond(FioJob.Direction direction) {
        int bytes = direction.sizes().largestBytes();
        return (double) bytes * Time.SECOND / (double) direction.intervalPs(bytes);
    }

    private static boolean isInPages(FioJob.Direction direction) {
        return direction.sizes().smallestBytes() % FioJob.PAGE_BYTES == 0;
    }

    private static InputException refused(JobOptions options, String why) {
        return options.refused("has no direct=1, so it goes through the page cache, where " + why
                + "; add direct=1 to measure the fabric");
    }
}
