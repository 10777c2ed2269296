package io.ibemu.harness.internal.workloads.fio.jobs;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Gives a section's options the meaning that fio gives them. */
final class JobMaker {
    private static final int MAX_CLONES = 4096;
    private static final int MAX_DEPTH = 65_536;
    private static final int MAX_CORE = 4095;
    private static final int MAX_PERCENTILES = 20;
    private static final Set<String> SYNCHRONOUS_ENGINES =
            Set.of("sync", "psync", "vsync", "pvsync", "pvsync2", "mmap");
    private static final Set<String> ASYNCHRONOUS_ENGINES = Set.of("libaio", "io_uring", "io_uring_cmd", "posixaio");

    private enum Rw {
        READ,
        WRITE,
        RANDREAD,
        RANDWRITE,
        RW,
        READWRITE,
        RANDRW
    }

    private enum RateProcess {
        LINEAR,
        POISSON
    }

    private final JobOptions options;
    private final long deviceBytes;
    private final Notes notes;
    private final FioValues values;

    JobMaker(JobOptions options, long deviceBytes, Notes notes) {
        this.options = options;
        this.deviceBytes = deviceBytes;
        this.notes = notes;
        this.values = new FioValues(kbBase(options) == 1024, notes);
    }

    FioJob make() {
        return new FioJob(
                options.name(),
                options.origin(),
                new FioJob.Threads(
                        options.integer("numjobs", 1, 1, MAX_CLONES), depth(), cores(), options.flag("hipri")),
                new FioJob.Mix(readPercent(), direction(0), direction(1)),
                new FioJob.Pacing(
                        options.flag("stonewall"),
                        options.picos("startdelay", Time.SECOND),
                        options.find("rate_process")
                                .filter(value -> value.choice(RateProcess.class) == RateProcess.POISSON)
                                .isPresent(),
                        options.picos("thinktime", Time.MICROSECOND)),
                extent(),
                new FioJob.Reporting(
                        options.flag("group_reporting"),
                        options.flag("new_group"),
                        options.flag("lat_percentiles"),
                        percentiles()));
    }

    private static int kbBase(JobOptions options) {
        int base = options.integer("kb_base", 1024, 1000, 1024);
        if (base != 1000 && base != 1024) {
            throw options.find("kb_base").orElseThrow().mustBe("1000 or 1024");
        }
        return base;
    }

    private int depth() {
        int depth = options.integer("iodepth", 1, 1, MAX_DEPTH);
        Optional<Setting> engine = options.find("ioengine");
        if (engine.isEmpty()) {
            if (depth > 1) {
                notes.add(
                        options.origin(),
                        "job " + options.name()
                                + " names no ioengine, so libaio is assumed; fio's default, psync, would keep one I/O in flight");
            }
            return depth;
        }
        String name = engine.get().text().toLowerCase(Locale.ROOT);
        if (SYNCHRONOUS_ENGINES.contains(name)) {
            if (depth > 1) {
                notes.add(engine.get().origin(), "ioengine=" + name + " is synchronous, so iodepth is 1, as in fio");
            }
            return 1;
        }
        if (!ASYNCHRONOUS_ENGINES.contains(name)) {
            notes.add(engine.get().origin(), "ioengine=" + name + " is not modelled; libaio stands in");
        }
        return depth;
    }

    /** Offsets make no difference to the devices modelled, so random and sequential are alike, and a stride is dropped. */
    private int readPercent() {
        int mix = options.integer("rwmixread", 100 - options.integer("rwmixwrite", 50, 0, 100), 0, 100);
        return switch (options.find("rw")
                .map(value -> FioValues.split(value, ":").get(0).choice(Rw.class))
                .orElse(Rw.READ)) {
            case READ, RANDREAD -> 100;
            case WRITE, RANDWRITE -> 0;
            case RW, READWRITE, RANDRW -> mix;
        };
    }

    private FioJob.Direction direction(int place) {
        BlockSizes sizes = part("bssplit", place)
                .map(value -> BlockSizes.split(value, values))
                .or(() -> part("bsrange", place)
                        .or(() -> part("bs", place))
                        .map(value -> BlockSizes.range(value, values)))
                .orElse(new BlockSizes(List.of(new BlockSizes.Share(4096, 4096, 100))));
        return new FioJob.Direction(
                sizes,
                part("rate_iops", place).map(values::amount).orElse(0L),
                part("rate", place).map(values::amount).orElse(0L));
    }

    /** Of {@code reads,writes,trims}, the last part given also serves those after it, and an empty one is not set. */
    private Optional<Setting> part(String key, int place) {
        return options.find(key).flatMap(value -> {
            if (value.text().isEmpty()) {
                throw value.mustBe("given a value");
            }
            if (value.text().matches("[1-9]\\d{0,2}(,\\d{3})+") && value.text().contains(",0")) {
                throw value.mustBe("written without thousands separators, since a comma parts reads from writes");
            }
            List<Setting> parts = FioValues.split(value, ",");
            return Optional.of(parts.get(Math.min(place, parts.size() - 1)))
                    .filter(part -> !part.text().isEmpty());
        });
    }

    private FioJob.Extent extent() {
        long runtimePs = options.picos("runtime", Time.SECOND);
        boolean timeBased = options.flag("time_based");
        if (timeBased && runtimePs == 0) {
            notes.add(options.origin(), "time_based is ignored in job " + options.name() + ", which has no runtime");
        }
        long sizeBytes = size("size", deviceBytes)
                .or(() -> size("filesize", deviceBytes))
                .orElse(deviceBytes);
        double passBytes = (double) size("io_size", sizeBytes).orElse(sizeBytes);
        double passIos = options.find("number_ios")
                .map(values::amount)
                .filter(ios -> ios > 0)
                .map(Long::doubleValue)
                .orElse(Double.POSITIVE_INFINITY);
        int loops = options.integer("loops", 1, 1, Integer.MAX_VALUE);
        boolean endless = timeBased && runtimePs > 0;
        return new FioJob.Extent(
                options.picos("ramp_time", Time.SECOND),
                runtimePs == 0 ? FioJob.UNLIMITED : runtimePs,
                endless ? FioJob.UNLIMITED : (long) (passBytes * loops),
                (long) (passIos * loops));
    }

    /** Bytes, or a percentage of a whole. As in fio, 0 is the same as nothing. */
    private Optional<Long> size(String key, long wholeBytes) {
        return options.find(key)
                .map(value -> value.text().endsWith("%")
                        ? (long) ((double) wholeBytes
                                * (double) FioValues.split(value, "%$").get(0).integer(1, 10_000)
                                / 100)
                        : values.amount(
                                key.equals("filesize")
                                        ? FioValues.split(value, "[-:]").get(0)
                                        : value))
                .filter(bytes -> bytes > 0);
    }

    private List<BigDecimal> percentiles() {
        List<Setting> parts = options.find("percentile_list")
                .map(value -> FioValues.split(value, ":"))
                .orElse(List.of());
        if (parts.size() > MAX_PERCENTILES) {
            throw options.find("percentile_list").orElseThrow().mustBe("at most " + MAX_PERCENTILES + " percentiles");
        }
        return parts.stream()
                .map(part -> BigDecimal.valueOf(part.decimal(1e-6, 100)).stripTrailingZeros())
                .distinct()
                .sorted()
                .toList();
    }

    private List<Integer> cores() {
        BitSet cores = new BitSet();
        Optional<Setting> allowed = options.find("cpus_allowed");
        if (allowed.isEmpty()) {
            options.find("cpumask")
                    .ifPresent(mask -> cores.or(BitSet.valueOf(new long[] {mask.integer(1, Long.MAX_VALUE)})));
            return cores.stream().boxed().toList();
        }
        for (Setting range : FioValues.split(allowed.get(), ",")) {
            List<Setting> ends = FioValues.split(range, "-");
            int first = (int) ends.get(0).integer(0, MAX_CORE);
            if (ends.size() > 2) {
                throw range.mustBe("cores such as 0,2,8-15");
            }
            cores.set(first, 1 + (int) ends.get(ends.size() - 1).integer(first, MAX_CORE));
        }
        return cores.stream().boxed().toList();
    }
}
