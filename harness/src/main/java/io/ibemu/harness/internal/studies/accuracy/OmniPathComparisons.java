package io.ibemu.harness.internal.studies.accuracy;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/** Measurements of Omni-Path 100. Lines taken with TID RDMA, which is not modelled, or with unstated settings are left out. */
final class OmniPathComparisons {
    private static final int BULK_BYTES = 8 << 20;

    private OmniPathComparisons() {}

    static List<Comparison> all() {
        // The source counts interrupts on eight engines, which is a VL's share when there are two.
        Bench bench = Bench.of("omni-path-100", "4xOPA").with("hosts.hfi1.num_vls=2");
        return List.of(
                latency("psm2", "psm2", bench, bytes -> "osu_latency" + MpiComparisons.only(bytes)),
                latency("verbs", "verbs( tid-off)?", bench, bytes -> "ib_write_lat -n 100 -s " + bytes),
                bandwidth(
                        "psm2",
                        "psm2",
                        bench,
                        pairs -> "mpirun -np " + 2 * pairs + " osu_mbw_mr -W 8 -x 0 -i 1"
                                + MpiComparisons.only(BULK_BYTES)),
                bandwidth("verbs", "write tid-off", bench, qps -> "ib_write_bw -n 8 -q " + qps + " -s " + BULK_BYTES));
    }

    private static Comparison latency(String name, String stack, Bench bench, IntFunction<String> command) {
        return new Comparison(
                "opa100-" + name + "-latency",
                Role.FITTED,
                "us",
                table("latency", stack),
                line -> List.of(Point.ofSize(
                        line.bytes(),
                        line.number("median_us"),
                        Objects.requireNonNull(bench.run(command.apply(line.bytes()))
                                                .latency())
                                        .p50Ns()
                                / 1000)));
    }

    /** One profile stands for both of the source's hosts, and the median for its runs. */
    private static Comparison bandwidth(String name, String stack, Bench bench, IntFunction<String> command) {
        return new Comparison(
                "opa100-" + name + "-bandwidth", Role.FITTED, "Gb/s", table("bandwidth", stack), line -> {
                    int streams = (int) line.number("pairs_or_qps");
                    double hardware = Agreement.median(
                            Arrays.stream(line.text("Gbps_each_run").split(",")).mapToDouble(Double::parseDouble));
                    return List.of(Point.of(
                            streams + " from " + line.text("sender"),
                            BULK_BYTES,
                            hardware,
                            bench.run(command.apply(streams)).gbps()));
                });
    }

    private static Published table(String kind, String stack) {
        return Published.read("opa100-" + kind).where(line -> line.text("stack").matches(stack));
    }
}
