package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.text.Quantities;
import java.util.Optional;

/** How much a job does: its sizes, offsets, counts and times. */
final class Extents {
    private static final int MAX_FILES = 1 << 20;

    private final JobOptions options;
    private final long deviceBytes;
    private final int blockBytes;

    /** {@code blockBytes} is the job's smallest block. */
    Extents(JobOptions options, long deviceBytes, int blockBytes) {
        this.options = options;
        this.deviceBytes = deviceBytes;
        this.blockBytes = blockBytes;
    }

    /** Whether only its runtime ends it. */
    static boolean isTimeBased(JobOptions options) {
        return options.flag("time_based") && options.picos("runtime", Time.SECOND) > 0;
    }

    FioJob.Extent make(int clones, boolean readsBack) {
        long rampPs = options.picos("ramp_time", Time.SECOND);
        long runtimePs = options.picos("runtime", Time.SECOND);
        if (runtimePs == 0 && options.flag("time_based")) {
            options.note("has time_based and no runtime, so it ends at its size, as in fio");
        }
        Optional<Long> givenBytes = givenBytes();
        long stepBytes = givenBytes.isPresent() ? 0 : bytes("offset_increment", deviceBytes);
        long regionBytes = givenBytes.orElseGet(() -> deviceBytes - bytes("offset", deviceBytes));
        if ((double) regionBytes - (double) stepBytes * (clones - 1) < blockBytes) {
            throw options.refused("has less than one block of " + Quantities.formatBytes(blockBytes)
                    + " to work on; raise its size, or the workload's device_size");
        }
        long ioBytes = bytes("io_size", regionBytes);
        regionBytes -= regionBytes % blockBytes;
        long passBytes = ioBytes > 0 ? ioBytes : regionBytes;
        int loops = Math.max(1, options.integer("loops", 1, 0, Integer.MAX_VALUE));
        long passIos = options.amount("number_ios");
        if (isTimeBased(options)) {
            return new FioJob.Extent(
                    rampPs, runtimePs, regionBytes, readsBack ? passBytes : FioJob.UNLIMITED, 0, 1, FioJob.UNLIMITED);
        }
        return new FioJob.Extent(
                rampPs,
                runtimePs == 0 ? FioJob.UNLIMITED : runtimePs,
                regionBytes,
                passBytes,
                ioBytes > 0 ? 0 : stepBytes,
                loops,
                passIos == 0 ? FioJob.UNLIMITED : (long) ((double) passIos * loops));
    }

    /** The smaller of {@code size} and of what its files hold. As in fio, 0 is the same as nothing. */
    private Optional<Long> givenBytes() {
        int files = options.integer("nrfiles", 1, 1, MAX_FILES);
        Optional<Long> inFiles = options.find("filesize").map(value -> (long) (files
                * value.split("[-:]").stream()
                        .mapToLong(FioValue::amount)
                        .average()
                        .orElseThrow()));
        long sizeBytes = bytes("size", inFiles.orElse(deviceBytes));
        return sizeBytes == 0 ? inFiles : Optional.of(Math.min(sizeBytes, inFiles.orElse(sizeBytes)));
    }

    private long bytes(String key, long wholeBytes) {
        return options.find(key).map(value -> value.amountOrShareOf(wholeBytes)).orElse(0L);
    }
}
