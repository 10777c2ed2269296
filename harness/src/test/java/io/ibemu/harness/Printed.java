package io.ibemu.harness;

import io.ibemu.harness.internal.input.measured.Benchmark;
import java.util.Locale;
import java.util.Map;

/** Prints figures in the layouts of perftest and OSU. */
public final class Printed {
    private static final String RULE = "-".repeat(87) + "\n";

    private Printed() {}

    /** Banner and rows. The figures are Gb/s or microseconds, by size. */
    public static String table(Benchmark benchmark, Map<Long, Double> figures) {
        return banner(benchmark) + rows(benchmark, figures);
    }

    /** A client's, with the defaults of {@code -a}. */
    public static String banner(Benchmark benchmark) {
        String title = switch (benchmark) {
            case IB_WRITE_BW -> "RDMA_Write BW";
            case IB_READ_BW -> "RDMA_Read BW";
            case IB_SEND_BW -> "Send BW";
            case IB_WRITE_LAT -> "RDMA_Write Latency";
            case IB_READ_LAT -> "RDMA_Read Latency";
            case IB_SEND_LAT -> "Send Latency";
            case OSU_LATENCY -> "Latency";
            case OSU_BW -> "Bandwidth";
            case OSU_BIBW -> "Bi-Directional Bandwidth";
            case OSU_MBW_MR -> "Multiple Bandwidth / Message Rate";
        };
        if (!benchmark.isPerftest()) {
            return "# OSU MPI " + title + " Test v7.4\n"
                    + (benchmark == Benchmark.OSU_MBW_MR ? "# [ pairs: 4 ] [ window size: 64 ]\n" : "")
                    + "# Datatype: MPI_CHAR.\n";
        }
        return RULE + "                    " + title + " Test\n"
                + " Dual-port       : OFF\t\tDevice         : ibp1s0\n"
                + " Number of qps   : 1\t\tTransport type : IB\n"
                + " Connection type : RC\t\tUsing SRQ      : OFF\n"
                + (benchmark.isLatency()
                        ? " TX depth        : 1\n"
                        : " TX depth        : 128\n CQ Moderation   : 100\n")
                + " Mtu             : 4096[B]\n"
                + " Link type       : IB\n"
                + " rdma_cm QPs\t : OFF\n"
                + RULE
                + " local address: LID 0x01 QPN 0x033d PSN 0xc9c4d5\n"
                + " remote address: LID 0x02 QPN 0x033c PSN 0x3eed8c\n"
                + RULE;
    }

    /** With their heading. */
    public static String rows(Benchmark benchmark, Map<Long, Double> figures) {
        StringBuilder text = new StringBuilder(heading(benchmark)).append('\n');
        figures.forEach(
                (size, value) -> text.append(row(benchmark, size, value)).append('\n'));
        return text + (benchmark.isPerftest() ? RULE : "");
    }

    private static String heading(Benchmark benchmark) {
        if (benchmark.isPerftest()) {
            return benchmark.isLatency()
                    ? " #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]    t_avg[usec]    t_stdev[usec]"
                            + "   99% percentile[usec]   99.9% percentile[usec] "
                    : " #bytes     #iterations    BW peak[MiB/sec]    BW average[MiB/sec]   MsgRate[Mpps]";
        }
        return benchmark.isLatency()
                ? "# Size       Avg Latency(us)"
                : benchmark == Benchmark.OSU_MBW_MR
                        ? "# Size                  MB/s        Messages/s"
                        : "# Size      Bandwidth (MB/s)";
    }

    private static String row(Benchmark benchmark, long size, double value) {
        double bytesPerSecond = value * 1e9 / Byte.SIZE;
        if (!benchmark.isPerftest()) {
            return String.format(Locale.ROOT, "%-10d%18.2f", size, benchmark.isLatency() ? value : bytesPerSecond / 1e6)
                    + (benchmark == Benchmark.OSU_MBW_MR
                            ? String.format(Locale.ROOT, "%18.2f", bytesPerSecond / size)
                            : "");
        }
        double mib = bytesPerSecond / (1 << 20);
        return benchmark.isLatency()
                ? String.format(
                        Locale.ROOT,
                        " %-7d 1000          %-7.2f        %-7.2f      %-7.2f  \t       %-7.2f     \t0.10\t\t%-7.2f \t\t%-7.2f",
                        size,
                        0.9 * value,
                        9 * value,
                        value,
                        1.1 * value,
                        2 * value,
                        9 * value)
                : String.format(
                        Locale.ROOT,
                        " %-7d    5000             %-7.2f            %-7.2f\t\t     %-7.6f",
                        size,
                        1.1 * mib,
                        mib,
                        bytesPerSecond / size / 1e6);
    }
}
