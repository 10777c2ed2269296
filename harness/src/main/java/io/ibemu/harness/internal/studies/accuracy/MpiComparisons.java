package io.ibemu.harness.internal.studies.accuracy;

import static io.ibemu.harness.internal.studies.accuracy.Role.FITTED;
import static io.ibemu.harness.internal.studies.accuracy.Role.HELD_OUT;

import io.ibemu.core.kapi.text.Quantities;
import java.util.ArrayList;
import java.util.List;

/** Measurements of MPI on InfiniBand. */
final class MpiComparisons {
    /** Tables of many ranks stop at these. The link is the limit well before, and each larger size costs twice the time. */
    private static final int LARGEST_BLOCK_BYTES = 128 << 10;

    private static final int MOST_BYTES_OF_ALL_PAIRS = 4 << 20;

    private MpiComparisons() {}

    static List<Comparison> all() {
        Bench edr = Bench.of("connectx-4", "4xEDR");
        // That Xeon has only PCIe 3.0.
        Bench hdr100 = Bench.of("connectx-6", "2xHDR").with("hosts.profile.pcie.rate=126Gb/s");
        List<Comparison> all = new ArrayList<>(osu("edr-cx4", edr));
        all.add(allPairs(edr));
        all.addAll(osu("hdr100-cx6", hdr100));
        all.addAll(slowHost());
        all.add(allToAll());
        return all;
    }

    private static List<Comparison> osu(String cluster, Bench bench) {
        Published table = Published.read(cluster + "-osu");
        return List.of(
                new Comparison(
                        cluster + "-osu-latency",
                        FITTED,
                        "us",
                        table,
                        line -> List.of(Point.ofSize(
                                line.bytes(),
                                line.number("latency_us"),
                                bench.meanLatencyUs("osu_latency" + only(line.bytes()))))),
                bandwidth(cluster, "bw", FITTED, table, bench),
                bandwidth(cluster, "bibw", HELD_OUT, table, bench),
                new Comparison(
                        cluster + "-osu-mbw-mr",
                        HELD_OUT,
                        "MB/s",
                        Published.read(cluster + "-osu_mbw_mr")
                                .where(line -> line.bytes() * line.number("pairs") <= MOST_BYTES_OF_ALL_PAIRS),
                        line -> manyPairs(bench, line)));
    }

    /** A host that is far slower than the profile's: as the profile stands, and with four constants of its own. */
    private static List<Comparison> slowHost() {
        Published table = Published.read("hdr-cx6-osu_bw");
        Bench stock = Bench.of("connectx-6", "4xHDR");
        Bench refitted = stock.with(
                "hosts.profile.mpi.post=490ns",
                "hosts.profile.mpi.copy=8.5GB/s",
                "hosts.profile.mpi.eager_bytes=16384",
                "hosts.profile.pcie.rate=190Gb/s");
        return List.of(
                bandwidth("hdr-cx6", "bw", HELD_OUT, table, stock),
                bandwidth("hdr-cx6-own-host", "bw", FITTED, table, refitted));
    }

    private static Comparison bandwidth(String cluster, String test, Role role, Published table, Bench bench) {
        return new Comparison(
                cluster + "-osu-" + test,
                role,
                "MB/s",
                table.where(line -> line.bytes() > 0),
                line -> List.of(Point.ofSize(
                        line.bytes(),
                        line.number(test + "_MBps"),
                        bench.megabytesPerSecond("osu_" + test + only(line.bytes())))));
    }

    /** Small messages get a few iterations at least, since one alone is mostly its own start and end. */
    private static List<Point> manyPairs(Bench bench, Published.Line line) {
        int pairs = (int) line.number("pairs");
        String command = "mpirun -np " + 2 * pairs + " osu_mbw_mr" + only(line.bytes())
                + (line.bytes() <= 4096 ? " -x 1 -i 4" : " -x 0 -i 1");
        return List.of(Point.of(
                Quantities.formatBytes(line.bytes()) + " x " + pairs,
                line.bytes(),
                line.number("MBps"),
                bench.megabytesPerSecond(command)));
    }

    /** The cabling is not known, so two hosts on a switch stand for the median pair. */
    private static Comparison allPairs(Bench bench) {
        Published table = Published.read("edr-cx4-all-pairs");
        int largeBytes = 4 << 20;
        return new Comparison(
                "edr-cx4-all-pairs",
                HELD_OUT,
                "us or MB/s",
                table.where(table.lines().get(0)::equals),
                first -> List.of(
                        Point.of(
                                "latency",
                                0,
                                median(table, "latency_us"),
                                bench.meanLatencyUs("osu_latency" + only(0))),
                        Point.of(
                                "bandwidth",
                                largeBytes,
                                median(table, "bw_MBps"),
                                bench.megabytesPerSecond("osu_bw" + only(largeBytes)))));
    }

    private static Comparison allToAll() {
        Bench bench = Bench.of("connectx-3", "4xFDR").with("hosts.cores=36");
        return new Comparison(
                "fdr-alltoall",
                HELD_OUT,
                "us",
                Published.read("fdr-imb-alltoall-2nodes")
                        .where(line -> line.bytes() > 0 && line.bytes() <= LARGEST_BLOCK_BYTES),
                line -> List.of(Point.ofSize(
                        line.bytes(),
                        line.number("t_avg_us"),
                        bench.meanLatencyUs("mpirun -np 72 osu_alltoall" + only(line.bytes())))));
    }

    private static double median(Published table, String column) {
        return Agreement.median(table.lines().stream().mapToDouble(line -> line.number(column)));
    }

    static String only(int bytes) {
        return " -m " + bytes + ":" + bytes;
    }
}
