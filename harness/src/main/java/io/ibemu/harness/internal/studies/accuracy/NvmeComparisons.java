package io.ibemu.harness.internal.studies.accuracy;

import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.workloads.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Measurements of NVMe over Fabrics under fio. */
public final class NvmeComparisons {
    /** The built-in scenario of the rdma_dim table. */
    public static final String STEADY_SCENARIO = "nvmeof-steady";

    private static final String DIM_TABLE = "nvmeof-cx5-rdma_dim";
    private static final String SSD_TABLE = "nvmeof-real-ssd-randread";

    /** What a load gave under one policy. */
    public record Figures(double iops, double p99Us) {}

    /** A line of the rdma_dim table: what the hardware gave with moderation off and on. */
    public record SteadyLoad(String operation, int bytes, Figures off, Figures on) {
        private static SteadyLoad of(Published.Line line) {
            return new SteadyLoad(
                    line.text("op"),
                    line.bytes(),
                    new Figures(line.number("iops_off"), line.number("p99_us_off")),
                    new Figures(line.number("iops_on"), line.number("p99_us_on")));
        }

        public String label() {
            return operation + " " + Quantities.formatBytes(bytes);
        }

        /**
         * What ibemu gives. The source states no queue depth: its rates times its latencies suggest 128 a core for
         * small reads, and 32 for 64 KiB. The ramp covers a few of DIM's windows, or one turn of the deep queues.
         */
        public Figures simulate(boolean moderated) {
            String shape = bytes > 4096
                    ? "--iodepth=32 --ramp_time=20ms --runtime=30ms"
                    : "--iodepth=128 --ramp_time=10ms --runtime=8ms";
            Row row = new Bench(Examples.scenario(STEADY_SCENARIO))
                    .with(
                            "hosts.cq.moderation=" + (moderated ? "rdma_dim" : "off"),
                            "workload.fio.command=fio --name=steady --ioengine=libaio --direct=1 --numjobs=56 --time_based --rw=rand"
                                    + operation + " --bs=" + bytes + " " + shape)
                    .run();
            return new Figures(iops(row), Objects.requireNonNull(row.latency()).p99Ns() / 1000);
        }
    }

    private NvmeComparisons() {}

    public static List<SteadyLoad> steadyLoads() {
        return Published.read(DIM_TABLE).lines().stream().map(SteadyLoad::of).toList();
    }

    static List<Comparison> all() {
        Published table = Published.read(DIM_TABLE);
        return List.of(
                new Comparison("nvmeof-cx5-iops", Role.FITTED, "IOPS", table, line -> {
                    SteadyLoad load = SteadyLoad.of(line);
                    return List.of(
                            Point.of(
                                    load.label() + " off",
                                    load.bytes(),
                                    load.off().iops(),
                                    load.simulate(false).iops()),
                            Point.of(
                                    load.label() + " on",
                                    load.bytes(),
                                    load.on().iops(),
                                    load.simulate(true).iops()));
                }),
                new Comparison("nvmeof-cx5-dim-gain", Role.FITTED, "IOPS on / off", table, line -> {
                    SteadyLoad load = SteadyLoad.of(line);
                    return List.of(Point.of(
                            load.label(),
                            load.bytes(),
                            load.on().iops() / load.off().iops(),
                            load.simulate(true).iops() / load.simulate(false).iops()));
                }),
                realSsd());
    }

    /** The local runs give the device's highest rate. The network is assumed: a ConnectX-3 at 10 Gb/s and RoCE's usual MTU. */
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
