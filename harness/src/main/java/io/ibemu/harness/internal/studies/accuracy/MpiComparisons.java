package io.ibemu.harness.internal.studies.accuracy;

import static io.ibemu.harness.internal.studies.accuracy.Role.FITTED;
import static io.ibemu.harness.internal.studies.accuracy.Role.HELD_OUT;
import static io.ibemu.harness.internal.studies.accuracy.Role.SAME_CLUSTER;

import io.ibemu.core.kapi.text.Quantities;
import java.util.ArrayList;
import java.util.List;

/** Measurements of MPI on InfiniBand. */
final class MpiComparisons {
    /** Tables of many ranks stop at these. The link is the limit well before, and each larger size costs twice the time. */
    private static final int LARGEST_BLOCK_BYTES = 32 << 10;

    private static final int MOST_BYTES_OF_ALL_PAIRS = 4 << 20;

    /** A run has fewer iterations than OSU's where they would carry more than this. */
    private static final int BYTES_PER_RUN = 16 << 20;

    private static final int WINDOW = 64;

    private MpiComparisons() {}

    static List<Comparison> all() {
        Bench edr = Bench.of("connectx-4", "4xEDR");
        // That Xeon has only PCIe 3.0.
        Bench hdr100 = Bench.of("connectx-6", "2xHDR").with("hosts.profile.pcie.rate=126Gb/s");
        List<Comparison> all = new ArrayList<>();
        all.addAll(heldOut("fdr-hoffman2", Bench.of("connectx-3", "4xFDR")));
        // No adapter is named, and this profile is the one that such a host gets.
        all.addAll(heldOut("edr-hoffman2", Bench.of("connectx-5", "4xEDR")));
        all.addAll(heldOut("hdr-azure-hbv3", Bench.of("connectx-6", "4xHDR")));
        all.addAll(fitted("edr-cx4", edr));
        all.add(allPairs(edr));
        all.addAll(fitted("hdr100-cx6", hdr100));
        all.addAll(slowHost());
        all.add(allToAllOfMpt());
        return all;
    }

    private static List<Comparison> heldOut(String cluster, Bench bench) {
        Published table = Published.read(cluster + "-osu");
        return List.of(latency(cluster, HELD_OUT, table, bench), bandwidth(cluster, "bw", HELD_OUT, table, bench));
    }

    /** {@code osu_mbw_mr} set no constant, but showed what a small message takes of PCIe. */
    private static List<Comparison> fitted(String cluster, Bench bench) {
        Published table = Published.read(cluster + "-osu");
        return List.of(
                latency(cluster, FITTED, table, bench),
                bandwidth(cluster, "bw", FITTED, table, bench),
                bandwidth(cluster, "bibw", FITTED, table, bench),
                new Comparison(
                        cluster + "-osu-mbw-mr",
                        FITTED,
                        "MB/s",
                        Published.read(cluster + "-osu_mbw_mr")
                                .where(line -> line.bytes() * line.number("pairs") <= MOST_BYTES_OF_ALL_PAIRS),
                        line -> manyPairs(bench, line)),
                allToAll(
                        cluster + "-osu-alltoall", Published.read(cluster + "-osu_alltoall"), "latency_us", bench, 64));
    }

    /** A host that is far slower than the profile's: as the profile stands, and with four constants of its own. */
    private static List<Comparison> slowHost() {
        Published table = Published.read("hdr-cx6-osu_bw");
        Bench stock = Bench.of("connectx-6", "4xHDR");
        Bench refitted = stock.with(
                "hosts.profile.mpi.post=490ns",
                "hosts.profile.mpi.copy=6.5GB/s",
                "hosts.profile.mpi.eager_bytes=16384",
                "hosts.profile.pcie.rate=190Gb/s");
        return List.of(
                bandwidth("hdr-cx6", "bw", SAME_CLUSTER, table, stock),
                bandwidth("hdr-cx6-own-host", "bw", FITTED, table, refitted));
    }

    private static Comparison latency(String cluster, Role role, Published table, Bench bench) {
        return new Comparison(
                cluster + "-osu-latency",
                role,
                "us",
                table,
                line -> List.of(Point.ofSize(
                        line.bytes(),
                        line.number("latency_us"),
                        bench.meanLatencyUs("osu_latency" + briefly(line.bytes(), 1, 2000)))));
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
                        bench.megabytesPerSecond("osu_" + test + briefly(line.bytes(), WINDOW, 100)))));
    }

    /** Where one iteration would carry more than a run's bytes, a smaller window still keeps the link full. */
    private static List<Point> manyPairs(Bench bench, Published.Line line) {
        int pairs = (int) line.number("pairs");
        int window = Math.min(WINDOW, BYTES_PER_RUN / (pairs * line.bytes()));
        String command =
                "mpirun -np " + 2 * pairs + " osu_mbw_mr -W " + window + briefly(line.bytes(), pairs * window, 4);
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
                SAME_CLUSTER,
                "us or MB/s",
                table.where(table.lines().get(0)::equals),
                first -> List.of(
                        Point.of(
                                "latency",
                                0,
                                median(table, "latency_us"),
                                bench.meanLatencyUs("osu_latency" + briefly(0, 1, 2000))),
                        Point.of(
                                "bandwidth",
                                largeBytes,
                                median(table, "bw_MBps"),
                                bench.megabytesPerSecond("osu_bw" + briefly(largeBytes, WINDOW, 1)))));
    }

    /** It set no constant, but showed that packing blocks has a cost. */
    private static Comparison allToAllOfMpt() {
        Bench bench = Bench.of("connectx-3", "4xFDR").with("hosts.cores=36");
        return allToAll("fdr-alltoall", Published.read("fdr-imb-alltoall-2nodes"), "t_avg_us", bench, 72);
    }

    private static Comparison allToAll(String name, Published table, String column, Bench bench, int ranks) {
        return new Comparison(
                name,
                FITTED,
                "us",
                table.where(line -> line.bytes() > 0 && line.bytes() <= LARGEST_BLOCK_BYTES),
                line -> List.of(Point.ofSize(
                        line.bytes(),
                        line.number(column),
                        bench.meanLatencyUs("mpirun -np " + ranks + " osu_alltoall -x 1 -i 2" + only(line.bytes())))));
    }

    private static double median(Published table, String column) {
        return Agreement.median(table.lines().stream().mapToDouble(line -> line.number(column)));
    }

    /** The options for one size, with at most so many iterations of so many messages. */
    private static String briefly(int bytes, int messages, int mostIterations) {
        long iterations = Math.min(mostIterations, Math.max(1, BYTES_PER_RUN / Math.max(1, (long) bytes * messages)));
        return only(bytes) + " -x " + iterations / 4 + " -i " + iterations;
    }

    static String only(int bytes) {
        return " -m " + bytes + ":" + bytes;
    }
}
