package io.ibemu.harness.internal.input.measured;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What the heading of a table says about its rows.
 *
 * @param value the column of the figure, counted from 0
 * @param scale what turns that into Gb/s or microseconds
 * @param rate the column of messages a second, or 0 if there is none
 */
record Columns(boolean perftest, boolean latency, int value, double scale, int rate) {
    private static final Pattern PERFTEST = Pattern.compile("(?i)#? ?bytes #? ?iterations (.*)");
    private static final Pattern BANDWIDTH = Pattern.compile("(?i)BW average ?\\[(MB|MiB|Gb)/s(?:ec)?");
    private static final Pattern OSU = Pattern.compile(
            "(?i)#? ?Size (?:((?:Avg )?Latency ?\\(us\\))|(?:Bi-)?Bandwidth ?\\(MB/s\\)|MB/s( Messages/s)?).*");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,15}(\\.\\d{1,17})?");
    private static final Pattern COUNT = Pattern.compile("\\d{1,15}");

    /** perftest's MB has always been 2^20 bytes, and OSU's is 10^6. */
    private static final double GBIT_PER_MIB = Byte.SIZE * (1 << 20) / 1e9;

    private static final double GBIT_PER_MB = Byte.SIZE / 1e3;

    /** Two columns that state one fact differ by more than this only in a damaged row. */
    private static final double MOST_DISAGREEMENT = 0.2;

    /** A figure that is rounded more coarsely than this share is taken from the message rate. */
    private static final double COARSE = 0.002;

    private static final long LARGEST_BYTES = 1L << 31;

    static Optional<Columns> of(String heading) {
        Matcher osu = OSU.matcher(heading);
        if (osu.matches()) {
            boolean latency = osu.group(1) != null;
            return Optional.of(new Columns(false, latency, 1, latency ? 1 : GBIT_PER_MB, osu.group(2) == null ? 0 : 2));
        }
        Matcher perftest = PERFTEST.matcher(heading);
        if (!perftest.matches()) {
            return Optional.empty();
        }
        List<String> names = List.of(perftest.group(1).toLowerCase(Locale.ROOT).split("]", -1));
        Matcher bandwidth = BANDWIDTH.matcher(heading);
        if (bandwidth.find()) {
            double scale = bandwidth.group(1).equalsIgnoreCase("Gb") ? 1 : GBIT_PER_MIB;
            return Optional.of(new Columns(true, false, place(names, "bw average"), scale, place(names, "msgrate")));
        }
        int value = place(names, "t_typical[usec") > 0 ? place(names, "t_typical[usec") : place(names, "t_avg[usec");
        return value == 0 ? Optional.empty() : Optional.of(new Columns(true, true, value, 1, 0));
    }

    /** The named columns follow those of the size and the iterations. */
    private static int place(List<String> names, String name) {
        return IntStream.range(0, names.size())
                .filter(i -> names.get(i).strip().startsWith(name))
                .map(i -> i + 2)
                .findFirst()
                .orElse(0);
    }

    boolean suit(Benchmark benchmark) {
        return benchmark.isPerftest() == perftest
                && benchmark.isLatency() == latency
                && (perftest || rate == 0 || benchmark == Benchmark.OSU_MBW_MR);
    }

    boolean isRow(String line) {
        String[] cells = line.split(" ", -1);
        int needed = Math.max(value, rate) + 1;
        return cells.length >= needed
                && IntStream.range(0, needed)
                        .allMatch(i -> (i < (perftest ? 2 : 1) ? COUNT : NUMBER)
                                .matcher(cells[i])
                                .matches());
    }

    /** Whether a row ends before its last figure's decimals, which the row above has. */
    boolean isCutOff(String row, String above) {
        int last = Math.max(value, rate);
        return isRow(above)
                && (!isRow(row)
                        || (!row.split(" ", -1)[last].contains(".") && above.split(" ", -1)[last].contains(".")));
    }

    Figure read(String row, Origin origin) {
        if (!isRow(row)) {
            throw new InputException(
                    origin,
                    "'" + row + "' is not a whole row of its table; give the row as the"
                            + " benchmark printed it, or remove it");
        }
        String[] cells = row.split(" ", -1);
        if (!perftest && cells[cells.length - 1].equalsIgnoreCase("Fail")) {
            throw new InputException(
                    origin, "the data of this row failed its validation; mend the cluster, and measure again");
        }
        long sizeBytes = Long.parseLong(cells[0]);
        if (sizeBytes > LARGEST_BYTES) {
            throw new InputException(
                    origin,
                    "no message has " + sizeBytes + " bytes, which is above the limit of 2 GiB; give the row as the"
                            + " benchmark printed it, or remove it");
        }
        double figure = Double.parseDouble(cells[value]) * scale;
        if (rate > 0) {
            double rateScale = sizeBytes * Byte.SIZE / (perftest ? 1e3 : 1e9);
            double byRate = Double.parseDouble(cells[rate]) * rateScale;
            double rounding = lastDigit(cells[value]) * scale;
            double rateRounding = lastDigit(cells[rate]) * rateScale;
            if (Math.abs(figure - byRate) > MOST_DISAGREEMENT * figure + rounding + rateRounding) {
                throw new InputException(
                        origin,
                        "the bandwidth " + cells[value] + " is not the size times the message rate " + cells[rate]
                                + "; check the unit in the heading, and give the row as the benchmark printed it");
            }
            figure = rounding > COARSE * figure && rateRounding < rounding ? byRate : figure;
        }
        return new Figure(origin, sizeBytes, perftest ? Long.parseLong(cells[1]) : 0, figure);
    }

    private static double lastDigit(String number) {
        return new BigDecimal(number).ulp().doubleValue();
    }
}
