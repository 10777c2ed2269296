package io.ibemu.harness.internal.studies.accuracy;

import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Measurements of NVMe over Fabrics under fio. */
final class NvmeComparisons {
    /** The built-in scenario of the rdma_dim table. */
    private static final String STEADY_SCENARIO = "nvmeof-steady";

    static final String DIM_TABLE = "nvmeof-cx5-rdma_dim";
    private static final String SSD_TABLE = "nvmeof-real-ssd-randread";

    private static final int PAGE_BYTES = 4096;
    private static final double PCIE3_LANE_GBPS = 7.875;

    /** What a load gave under one policy. */
    record Figures(double iops, double p99Us) {}

    /** A line of the rdma_dim table: what it gave with moderation off and on. */
    record SteadyLoad(String operation, int bytes, Figures off, Figures on) {
        static SteadyLoad of(Published.Line line) {
            return new SteadyLoad(
                    line.text("op"),
                    line.bytes(),
                    new Figures(line.number("iops_off"), line.number("p99_us_off")),
                    new Figures(line.number("iops_on"), line.number("p99_us_on")));
        }

        String label() {
            return operation + " " + Quantities.formatBytes(bytes);
        }

        double gain() {
            return on.iops / off.iops;
        }

        /** The same load, with ibemu's figures. */
        SteadyLoad emulated() {
            return new SteadyLoad(operation, bytes, simulate(false), simulate(true));
        }

        /**
         * The source states neither jobs nor depth. Its rate at 512 bytes needs all the cores, and for larger blocks
         * its author's next table stops at the 28 of one socket. The ramp lets DIM climb, or the deep queues turn once.
         */
        private Figures simulate(boolean moderated) {
            int jobs = bytes < PAGE_BYTES ? 56 : 28;
            int rampMs = moderated && bytes == PAGE_BYTES ? 300 : 25;
            Row row = lab().with("hosts.cq.moderation=" + (moderated ? "rdma_dim" : "off"))
                    .run(fio(operation, bytes, jobs, bytes > PAGE_BYTES ? 64 : 128, rampMs));
            return new Figures(iops(row), Objects.requireNonNull(row.latency()).p99Ns() / 1000);
        }
    }

    private NvmeComparisons() {}

    /** The rdma_dim table. Constants were fitted to its reads, and not to its writes. */
    static List<Comparison> moderation() {
        Published table = Published.read(DIM_TABLE);
        Map<Published.Line, SteadyLoad> runs = new ConcurrentHashMap<>();
        Function<Published.Line, SteadyLoad> emulated = line ->
                runs.computeIfAbsent(line, unseen -> SteadyLoad.of(unseen).emulated());
        Function<Published.Line, List<Point>> rates = line -> {
            SteadyLoad real = SteadyLoad.of(line);
            SteadyLoad ours = emulated.apply(line);
            return List.of(
                    Point.of(real.label() + " off", real.bytes, real.off.iops, ours.off.iops),
                    Point.of(real.label() + " on", real.bytes, real.on.iops, ours.on.iops));
        };
        return List.of(
                new Comparison(
                        "nvmeof-cx5-iops",
                        Role.FITTED,
                        "IOPS",
                        table.where(line -> line.text("op").equals("read")),
                        rates),
                new Comparison(
                        "nvmeof-cx5-iops-writes",
                        Role.SAME_CLUSTER,
                        "IOPS",
                        table.where(line -> line.text("op").equals("write")),
                        rates),
                new Comparison("nvmeof-cx5-dim-gain", Role.FITTED, "IOPS on / off", table, line -> {
                    SteadyLoad real = SteadyLoad.of(line);
                    return List.of(Point.of(
                            real.label(),
                            real.bytes,
                            real.gain(),
                            emulated.apply(line).gain()));
                }));
    }

    static List<Comparison> others() {
        return List.of(
                new Comparison(
                        "nvmeof-cq-pool",
                        Role.FITTED,
                        "IOPS",
                        Published.read("nvmeof-cq-pool"),
                        NvmeComparisons::fourControllers),
                new Comparison(
                        "nvmeof-block-sizes",
                        Role.SAME_CLUSTER,
                        "IOPS",
                        Published.read("nvmeof-block-sizes"),
                        NvmeComparisons::unmoderated),
                realSsd());
    }

    /** The hosts of the rdma_dim table, with nothing to run. */
    private static Bench lab() {
        return new Bench(Examples.scenario(STEADY_SCENARIO).without("workload"));
    }

    private static List<Point> fourControllers(Published.Line line) {
        int cores = (int) line.number("cores");
        String cqs = line.text("cqs");
        Bench bench = lab().with("revisions.cq-moderation=" + (cqs.equals("shared") ? "current" : "before"));
        String command =
                fio("read", PAGE_BYTES, cores, 32, 80) + " --cpus_allowed_policy=split --cpus_allowed=0-" + (cores - 1);
        for (int controller = 0; controller < 4; controller++) {
            bench = bench.running("disk" + controller, Map.of("command", command, "queues", line.text("cores")));
        }
        double iops = Simulation.run(bench.scenario()).workloads().stream()
                .mapToDouble(workload -> iops(workload.rows().get(0)))
                .sum();
        return List.of(Point.of(cores + " cores, " + cqs + " CQs", PAGE_BYTES, line.number("iops"), iops));
    }

    private static List<Point> unmoderated(Published.Line line) {
        Row row = lab().with(
                        "hosts.device=" + line.text("adapter"),
                        "hosts.profile.pcie.rate=" + PCIE3_LANE_GBPS * line.number("lanes") + "Gb/s",
                        "hosts.cq.moderation=off")
                .run(fio("read", line.bytes(), 48, line.bytes() > PAGE_BYTES ? 16 : 64, 5));
        return List.of(Point.of(
                line.text("adapter") + ", " + Quantities.formatBytes(line.bytes()),
                line.bytes(),
                line.number("iops"),
                iops(row)));
    }

    private static String fio(String operation, int bytes, int jobs, int depth, int rampMs) {
        return "fio --name=steady --ioengine=libaio --direct=1 --time_based --rw=rand" + operation + " --bs=" + bytes
                + " --numjobs=" + jobs + " --iodepth=" + depth + " --ramp_time=" + rampMs + "ms --runtime="
                + (bytes < PAGE_BYTES ? 5 : 20) + "ms";
    }

    /** The local runs give the device's highest rate. An InfiniBand link at RoCE's usual MTU stands for its 10 Gb/s Ethernet. */
    private static Comparison realSsd() {
        Published table = Published.read(SSD_TABLE);
        long deviceIops = (long) table.where(line -> line.text("path").equals("local")).lines().stream()
                .mapToDouble(line -> line.number("iops"))
                .max()
                .orElseThrow();
        Bench bench = Bench.of("connectx-3", "1xFDR10").with("fabric.mtu_cap=1024");
        return new Comparison(
                "nvmeof-ssd",
                Role.FITTED,
                "IOPS",
                table.where(line -> !line.text("path").equals("local")),
                line -> {
                    String jobs = line.text("numjobs");
                    String command =
                            "fio --name=ssd --ioengine=libaio --direct=1 --rw=randread --bs=4k --iodepth=128 --time_based --ramp_time=25ms --runtime=100ms --numjobs="
                                    + jobs;
                    Row row = bench.running(
                                    "test", Map.of("command", command, "device_iops", Long.toString(deviceIops)))
                            .run();
                    return List.of(Point.of("numjobs=" + jobs, 4096, line.number("iops"), iops(row)));
                });
    }

    private static double iops(Row row) {
        return Objects.requireNonNull(row.extras().get("iops"));
    }
}
