package io.ibemu.harness.internal.studies.accuracy;

import static io.ibemu.harness.internal.studies.accuracy.MpiComparisons.only;
import static io.ibemu.harness.internal.studies.accuracy.Role.FITTED;
import static io.ibemu.harness.internal.studies.accuracy.Role.HELD_OUT;
import static io.ibemu.harness.internal.studies.accuracy.Role.SAME_CLUSTER;

import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.workloads.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Measurements of Omni-Path 100. */
final class OmniPathComparisons {
    private static final Bench STOCK = Bench.of("omni-path-100", "4xOPA");
    private static final String TID_RDMA = "hosts.hfi1.cap_mask=0x4c09a09cbba";
    private static final int BULK_BYTES = 8 << 20;
    /** The link is the limit well before, and each larger size costs twice the time. */
    private static final int LARGEST_BLOCK_BYTES = 128 << 10;

    private OmniPathComparisons() {}

    static List<Comparison> all() {
        return List.of(
                onePair(),
                allToAll("tesseract", HELD_OUT, 24, "2.1"),
                allToAll("peta4", FITTED, 32, "2.6"),
                latency("psm2", bytes -> "osu_latency -x 5 -i 50" + only(bytes)),
                latency("verbs", bytes -> "ib_write_lat -n 20 -s " + bytes),
                protocols(),
                bandwidth("psm2", table("bandwidth", "psm2"), FITTED, OmniPathComparisons::stream),
                bandwidth("verbs", table("bandwidth", "write"), FITTED, line -> perftest("write", line)),
                bandwidth("read", table("reads", "read"), SAME_CLUSTER, line -> perftest("read", line)));
    }

    private static Comparison onePair() {
        Bench bench = STOCK.with("hosts.profile.host.clock_ghz=2.1");
        return new Comparison(
                "opa-lanl-osu-mbw-mr",
                FITTED,
                "MB/s",
                Published.read("opa-lanl-osu_mbw_mr"),
                line -> List.of(Point.ofSize(
                        line.bytes(),
                        line.number("MBps"),
                        bench.megabytesPerSecond("osu_mbw_mr -x 1 -i 1" + only(line.bytes())))));
    }

    private static Comparison allToAll(String cluster, Role role, int cores, String clockGhz) {
        Bench bench = STOCK.with("hosts.cores=" + cores, "hosts.profile.host.clock_ghz=" + clockGhz);
        String name = "opa-" + cluster + "-alltoall";
        return new Comparison(
                name,
                role,
                "us",
                Published.read(name).where(line -> line.bytes() > 0 && line.bytes() <= LARGEST_BLOCK_BYTES),
                line -> List.of(Point.ofSize(
                        line.bytes(),
                        line.number("t_avg_us"),
                        bench.meanLatencyUs(
                                "mpirun -np " + 2 * cores + " osu_alltoall -x 1 -i 2" + only(line.bytes())))));
    }

    /**
     * The two workstations of the opa100 tables. They run Ubuntu, which gives malloc no huge pages. The source counts
     * interrupts on eight engines, which is a VL's share when there are two. Six constants are fitted to what it says of
     * them: a rendezvous takes 13 to 20 us longer than an eager send; and the slow host has an IOMMU that translates, and
     * copies without AVX2.
     */
    private static Bench workstations(boolean fastIsFirst, Published.Line line) {
        Bench bench = new Bench(Scenario.parse("""
                fabric = { generate = "star:hosts=2", link = "4xOPA" }
                [hosts]
                device = "omni-path-100"
                hfi1.num_vls = 2
                profile = { hfi1.contiguous_pages = 1, psm.grant = "11.3us" }
                [[group]]
                on = "node%d"
                cores = 64
                [[group]]
                on = "node%d"
                cores = 16
                profile.hfi1 = { iommu_map = "630ns", iommu_lock = "235ns", iommu_unmap = "80ns", pio_copy = "0.32 cycles/B" }
                profile.mpi.copy = "0.3 cycles/B"
                """.formatted(fastIsFirst ? 0 : 1, fastIsFirst ? 1 : 0), "opa100"));
        return line.text("stack").endsWith("tid-on") ? bench.with(TID_RDMA) : bench;
    }

    private static Comparison latency(String stack, IntFunction<String> command) {
        return new Comparison(
                "opa100-" + stack + "-latency",
                FITTED,
                "us",
                table("latency", stack),
                line -> List.of(Point.of(
                        Quantities.formatBytes(line.bytes()) + variant(line),
                        line.bytes(),
                        line.number("median_us"),
                        medianUs(workstations(true, line).run(command.apply(line.bytes()))))));
    }

    private static Comparison protocols() {
        return new Comparison(
                "opa100-psm2-protocols",
                FITTED,
                "us",
                Published.read("opa100-protocols"),
                line -> List.of(Point.of(
                        Quantities.formatBytes(line.bytes()) + variant(line),
                        line.bytes(),
                        line.number("median_us"),
                        medianUs(workstations(true, line)
                                .run("PSM2_MQ_RNDV_HFI_THRESH=" + line.text("threshold") + " osu_latency -x 5 -i 50"
                                        + only(line.bytes()))))));
    }

    /** The median stands for the source's runs. */
    private static Comparison bandwidth(String name, Published table, Role role, Function<Published.Line, Row> trial) {
        return new Comparison(
                "opa100-" + name + "-bandwidth",
                role,
                "Gb/s",
                table,
                line -> List.of(Point.of(
                        line.text("pairs_or_qps")
                                + (" from " + line.text("sender")).replace(" from not stated", "")
                                + variant(line),
                        BULK_BYTES,
                        Agreement.median(
                                Arrays.stream(line.text("Gbps_each_run").split(","))
                                        .mapToDouble(Double::parseDouble)),
                        trial.apply(line).gbps())));
    }

    /**
     * The source's program takes eight buffers in turn, which is more than TID entries can cover. OSU has one buffer, so
     * that is made too large for them instead.
     */
    private static Row stream(Published.Line line) {
        String eager = line.text("stack").endsWith("forced-eager") ? "PSM2_MQ_RNDV_HFI_THRESH=1073741824 " : "";
        return workstations(!line.text("sender").equals("slow"), line)
                .run(eager + "mpirun -np " + 2 * (int) line.number("pairs_or_qps") + " osu_mbw_mr -W 1 -x 1 -i 1"
                        + only(2 * BULK_BYTES));
    }

    /** The client is the first host, and a read's data comes from the other. */
    private static Row perftest(String operation, Published.Line line) {
        return workstations(line.text("sender").equals("fast") == operation.equals("write"), line)
                .run("ib_" + operation + "_bw -n 5 -q " + line.text("pairs_or_qps") + " -s " + BULK_BYTES);
    }

    private static double medianUs(Row row) {
        return Objects.requireNonNull(row.latency()).p50Ns() / 1000;
    }

    /** What follows the name of a line's stack, for its label. */
    private static String variant(Published.Line line) {
        return line.text("stack").replaceFirst("^\\S+", "").replace(" ", ", ");
    }

    private static Published table(String kind, String stack) {
        return Published.read("opa100-" + kind).where(line -> line.text("stack").startsWith(stack));
    }
}
