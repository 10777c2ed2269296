package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.command.Affinity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Gives a section's options the meaning that fio gives them. */
final class JobMaker {
    private static final int MAX_CLONES = 4096;
    private static final int MAX_DEPTH = 65_536;
    private static final int MAX_PERCENTILES = 20;
    private static final int SECTOR_BYTES = 512;

    /** Linux sends a request of this size at once, and holds a smaller one back to merge it with the rest of its batch. */
    private static final int UNMERGED_BYTES = 128 << 10;

    private final JobOptions options;
    private final long deviceBytes;
    private final Engine engine;

    JobMaker(JobOptions options, long deviceBytes) {
        this.options = options;
        this.deviceBytes = deviceBytes;
        engine = options.engine();
    }

    FioJob make() {
        options.checkModelled();
        FioJob.Threads threads = threads();
        FioJob.Queueing queueing = queueing();
        FioJob.Mix mix = mix();
        FioJob.Data data = data(mix);
        int blockBytes = Math.min(
                mix.hasReads() ? mix.reads().sizes().smallestBytes() : Integer.MAX_VALUE,
                mix.hasWrites() ? mix.writes().sizes().smallestBytes() : Integer.MAX_VALUE);
        if (!queueing.buffered() && blockBytes < SECTOR_BYTES) {
            throw options.refused(
                    "has blocks of " + blockBytes + " bytes, and direct I/O needs whole sectors; raise bs");
        }
        if (mix.sequential() && queueing.batches().submit() > 1 && blockBytes < UNMERGED_BYTES) {
            throw options.refused("submits neighbouring blocks in batches, which Linux would merge and ibemu does not;"
                    + " remove iodepth_batch_submit, or use random I/O or bs=128k");
        }
        FioJob.Extent extent = new Extents(options, deviceBytes, blockBytes).make(threads.clones(), data.readsBack());
        return new FioJob(
                options.name(),
                options.origin(),
                threads,
                queueing,
                new FioJob.Load(mix, data, flushing(mix)),
                new FioJob.Timing(start(), thinking(), extent),
                reporting(queueing));
    }

    private FioJob.Start start() {
        List<Long> delaysPs = options.find("startdelay")
                .map(value -> value.split("(?<=.)[-:,]").stream()
                        .map(end -> end.picos(Time.SECOND))
                        .sorted()
                        .toList())
                .orElse(List.of(0L));
        return new FioJob.Start(
                options.flag("stonewall"),
                delaysPs.get(0),
                delaysPs.get(delaysPs.size() - 1) - delaysPs.get(0),
                options.find("wait_for").map(FioValue::text).orElse(null),
                options.flag("exitall"));
    }

    private FioJob.Threads threads() {
        return new FioJob.Threads(
                options.integer("numjobs", 1, 1, MAX_CLONES),
                options.find("cpus_allowed")
                        .map(value -> value.setting().key().equals("cpumask")
                                ? Affinity.ofMask(value.with(Long.toHexString(value.amount()))
                                        .setting())
                                : Affinity.ofList(value.expanded()))
                        .orElse(Affinity.ANY),
                options.oneOf("cpus_allowed_policy", "shared", "split").equals("split"));
    }

    /** The C library runs one request of a file at a time, and libaio waits for the page cache. */
    private FioJob.Queueing queueing() {
        int depth = options.integer("iodepth", 1, 1, MAX_DEPTH);
        if (depth > 1 && (engine.isSynchronous() || engine == Engine.POSIXAIO)) {
            options.note("keeps one I/O in flight, as fio does with its default engine, psync, and others that wait;"
                    + " iodepth=" + depth + " needs ioengine=libaio or io_uring");
        }
        if (engine == Engine.PVSYNC2 && options.flag("hipri")) {
            options.note("does not poll, since Linux 5.19 and later poll only for io_uring");
        }
        depth = engine.isSynchronous() ? 1 : depth;
        boolean buffered = !options.flag("direct") && engine != Engine.IO_URING_CMD;
        return new FioJob.Queueing(
                depth,
                batches(depth),
                engine.isSynchronous() || engine == Engine.POSIXAIO || buffered,
                buffered,
                engine.isRing() && options.flag("hipri"),
                options.flag("fixedbufs"));
    }

    /** With neither a least nor a most to reap, fio waits for an I/O after each that it submits. */
    private FioJob.Batches batches(int depth) {
        int least = options.integer("iodepth_batch_complete_min", 1, 0, Integer.MAX_VALUE);
        int most = Math.max(least, options.integer("iodepth_batch_complete_max", 0, 0, Integer.MAX_VALUE));
        int fullAt = most == 0 ? 1 : depth;
        return new FioJob.Batches(
                upTo(fullAt, options.integer("iodepth_batch", 1, 0, Integer.MAX_VALUE)),
                Math.max(1, least),
                Math.max(1, most),
                fullAt,
                Math.min(fullAt - 1, upTo(depth, options.integer("iodepth_low", 0, 0, Integer.MAX_VALUE))));
    }

    private static int upTo(int depth, int given) {
        return given == 0 ? depth : Math.min(given, depth);
    }

    /** Offsets make no difference to the devices modelled, so a stride is dropped. */
    private FioJob.Mix mix() {
        Optional<FioValue> given =
                options.find("rw").map(value -> value.split(":").get(0));
        if (given.isPresent() && given.get().text().matches("(rand)?trim(write)?")) {
            throw given.get().refused("needs trim, and the target has only read, write and flush; use another rw");
        }
        String rw = given.map(
                        value -> value.oneOf("read", "write", "randread", "randwrite", "rw", "readwrite", "randrw"))
                .orElse("read");
        int readPercent = switch (rw) {
            case "read", "randread" -> 100;
            case "write", "randwrite" -> 0;
            default -> options.integer("rwmixread", 50, 0, 100);
        };
        boolean poisson = options.oneOf("rate_process", "linear", "poisson").equals("poisson");
        if (isCapped("rate") && isCapped("rate_iops")) {
            throw options.refused("has both rate and rate_iops, which fio refuses; keep one");
        }
        return new FioJob.Mix(
                readPercent, !rw.startsWith("rand"), poisson, direction(false, poisson), direction(true, poisson));
    }

    private boolean isCapped(String key) {
        return cap(key, false) > 0 || cap(key, true) > 0;
    }

    private double cap(String key, boolean write) {
        return options.find(key, write).map(FioValue::amount).orElse(0L).doubleValue();
    }

    /** fio turns {@code rate_iops} into bytes by the smallest size, so a {@code bsrange} gets fewer I/Os than it names. */
    private FioJob.Direction direction(boolean write, boolean poisson) {
        BlockSizes sizes = BlockSizes.of(options, write);
        double iops = cap("rate_iops", write);
        return new FioJob.Direction(
                sizes,
                iops > 0 ? iops * sizes.smallestBytes() : cap("rate", write),
                poisson || (iops > 0 && !sizes.shares().isEmpty()));
    }

    private FioJob.Thinking thinking() {
        long pausePs = options.picos("thinktime", Time.MICROSECOND);
        long afterPs = options.picos("thinktime_iotime", Time.SECOND);
        return new FioJob.Thinking(
                pausePs,
                Math.min(pausePs, options.picos("thinktime_spin", Time.MICROSECOND)),
                options.find("thinktime_blocks").map(FioValue::amount).orElse(afterPs > 0 ? FioJob.UNLIMITED : 1),
                options.oneOf("thinktime_blocks_type", "complete", "issue").equals("issue"),
                afterPs > 0 ? afterPs : FioJob.UNLIMITED,
                options.flag("rate_ignore_thinktime"));
    }

    /** A job of a synchronous engine that only its runtime ends never comes to verify. */
    private FioJob.Data data(FioJob.Mix mix) {
        FioJob.Checksum checksum = checksum();
        boolean verifies = checksum != FioJob.Checksum.NONE;
        boolean rereads = verifies && mix.hasWrites() && options.flag("do_verify", true);
        long backlog = rereads ? options.amount("verify_backlog") : 0;
        boolean readsBack = rereads && backlog == 0 && !(engine.isSynchronous() && Extents.isTimeBased(options));
        if (readsBack && mix.hasReads()) {
            throw options.refused("would add a pass that verifies to its own reads, which is not modelled;"
                    + " add verify_backlog or do_verify=0");
        }
        long batch = options.amount("verify_backlog_batch");

        int compressible = options.integer("buffer_compress_percentage", 0, 0, 100);
        return new FioJob.Data(
                checksum,
                readsBack,
                readsBack && Extents.isTimeBased(options),
                backlog,
                batch > 0 ? batch : backlog,
                options.flag("refill_buffers", verifies || compressible % 100 != 0));
    }

    private FioJob.Flushing flushing(FioJob.Mix mix) {
        long afterWrites = options.amount("fsync");
        return new FioJob.Flushing(
                !options.oneOf("sync", "none", "0", "sync", "1", "dsync").matches("none|0"),
                afterWrites > 0 ? afterWrites : options.amount("fdatasync"),
                mix.hasWrites() && (options.flag("end_fsync") || options.flag("fsync_on_close")));
    }

    private FioJob.Checksum checksum() {
        String names = "0 null meta pattern pattern_hdr crc32c crc32c-intel crc7 crc16 crc32 crc64 xxhash md5 sha1"
                + " sha256 sha512 sha3-224 sha3-256 sha3-384 sha3-512";
        if (options.find("verify").isEmpty() && options.find("verify_pattern").isPresent()) {
            return FioJob.Checksum.PATTERN;
        }
        return switch (options.oneOf("verify", names.split(" ", -1))) {
            case "0" -> FioJob.Checksum.NONE;
            case "null", "meta", "pattern", "pattern_hdr" -> FioJob.Checksum.PATTERN;
            case "crc32c", "crc32c-intel" -> FioJob.Checksum.CRC32C;
            case "crc7", "crc16", "crc32", "crc64" -> FioJob.Checksum.CRC;
            case "xxhash" -> FioJob.Checksum.XXHASH;
            case "md5" -> FioJob.Checksum.MD5;
            case "sha1" -> FioJob.Checksum.SHA1;
            case "sha256" -> FioJob.Checksum.SHA256;
            case "sha512" -> FioJob.Checksum.SHA512;
            default -> throw options.find("verify").orElseThrow().refused("has no known cost; use sha512 or crc32c");
        };
    }

    private FioJob.Reporting reporting(FioJob.Queueing queueing) {
        String unified = options.oneOf("unified_rw_reporting", "none", "0", "mixed", "1", "both", "2");
        return new FioJob.Reporting(
                options.flag("stats", true),
                options.flag("group_reporting"),
                options.flag("new_group"),
                !unified.equals("mixed") && !unified.equals("1"),
                !unified.equals("none") && !unified.equals("0"),
                options.flag("lat_percentiles") || queueing.blocking(),
                options.find("percentile_list").map(JobMaker::percentiles).orElse(List.of()));
    }

    private static List<BigDecimal> percentiles(FioValue list) {
        List<FioValue> parts = list.split(":");
        if (parts.size() > MAX_PERCENTILES) {
            throw list.setting().mustBe("at most " + MAX_PERCENTILES + " percentiles");
        }
        return parts.stream()
                .map(part ->
                        BigDecimal.valueOf(part.expanded().decimal(1e-6, 100)).stripTrailingZeros())
                .distinct()
                .sorted()
                .toList();
    }
}
