package io.ibemu.harness.internal.studies.fit;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A constant that a fit may turn. Its position is the logarithm of its cost over the base's, so 0 leaves it alone, and more is a
 * longer time, a lower rate or a higher threshold.
 *
 * @param number the base's value, in its unit
 * @param unit the base's, with any space before it; empty for a threshold, which takes only powers of two
 * @param lowest the position of its physical bound
 * @param highest likewise
 */
record Dial(String key, double number, String unit, double lowest, double highest) {
    private static final Pattern QUANTITY = Pattern.compile("(\\d+\\.?\\d*)(\\s*[^\\d.]*)");
    private static final MathContext DIGITS = new MathContext(4);
    private static final int DECIMALS = 4;
    private static final long GBIT_BYTES = 125_000_000;

    /** No factor changes a time of 0, so such a one grows as if it were this much more. */
    private static final double SMALL_NS = 200;

    /**
     * The constants that a benchmark of two hosts can show. Where it shows only a sum, such as that of the slot's latency and the
     * adapter's, one of them stands for all. The bounds span PCI-X to PCIe 6.0, and virtual machines to the fastest cores.
     */
    static List<Dial> of(Base base, List<Point> points) {
        Maker dials = new Maker(base.profile(), new ArrayList<>());
        dials.rate("pcie.rate", 4, 1000);
        dials.time("verbs.post_send", 20, 10_000);
        dials.time("pcie.latency", 50, 3000);
        dials.rate("mpi.copy", 4, 800);
        if (base.isOmniPath()) {
            dials.time("psm.send", 20, 3000);
            dials.time("mpi.match", 10, 3000);
            dials.rate("hfi1.pio_copy", 4, 400);
            dials.rate("hfi1.verbs_copy", 4, 800);
            dials.time("hfi1.verbs_send", 50, 5000);
            dials.time("hfi1.verbs_receive", 50, 5000);
            // Verbs and IPoIB wait for it with every message. In MPI's figures, any cost of SDMA can pass for it.
            if (points.stream()
                    .anyMatch(point ->
                            point.isLatency() && point.shape().benchmark().isPerftest())) {
                dials.time("hfi1.interrupt_latency", 200, 30_000);
            }
            dials.time("hfi1.sdma_call", 200, 30_000);
            dials.time("hfi1.sdma_page", 5, 5000);
            dials.time("hfi1.tid_entry", 20, 5000);
            dials.time("hfi1.iommu_map", 1, 5000);
        } else {
            dials.time("mpi.post", 15, 3000);
            dials.time("pcie.read_latency", 100, 6000);
            dials.time("mpi.rendezvous", 100, 20_000);
            dials.threshold("mpi.eager_bytes", 1 << 10, 128 << 10);
            dials.threshold("mpi.zero_copy_bytes", 256, 16 << 10);
            dials.time("mpi.look_up", 10, 3000);
            dials.time("mpi.match", 10, 3000);
            dials.rate("verbs.inline_copy", 4, 800);
            dials.time("verbs.post_send_listed", 5, 2000);
            dials.time("adapter.message_time", 2, 2000);
            dials.time("adapter.scatter_latency", 5, 2000);
        }
        dials.time("verbs.event", 200, 50_000);
        // A stream feels a delay only through its queue's depth, where a dip in its rate can pass for one.
        boolean timesTrips = points.stream().anyMatch(Point::isLatency);
        return dials.made().stream()
                .filter(dial -> timesTrips || !dial.key().endsWith("latency"))
                .toList();
    }

    boolean isThreshold() {
        return unit.isEmpty();
    }

    double clamped(double position) {
        return Math.max(lowest, Math.min(highest, position));
    }

    /** The positions that a threshold can take. */
    DoubleStream stops() {
        return IntStream.range(0, Integer.SIZE - 1)
                .mapToDouble(bit -> StrictMath.log((1 << bit) / number))
                .filter(stop -> stop == clamped(stop));
    }

    /** As a profile writes it. */
    String valueAt(double position) {
        double factor = StrictMath.exp(unit.endsWith("/s") ? -position : position);
        double value = number == 0 ? SMALL_NS * (factor - 1) : number * factor;
        return isThreshold()
                ? String.valueOf(Math.round(value))
                : new BigDecimal(value, DIGITS)
                                .setScale(DECIMALS, RoundingMode.HALF_EVEN)
                                .stripTrailingZeros()
                                .toPlainString()
                        + unit;
    }

    /** Passes over a rate or a threshold that is unlimited, since no factor changes it. */
    private record Maker(DeviceProfile profile, List<Dial> made) {
        void time(String key, double leastNs, double mostNs) {
            if (profile.picos(key) == 0) {
                made.add(new Dial(key, 0, "ns", 0, StrictMath.log1p(mostNs / SMALL_NS)));
            } else {
                add(key, (double) profile.picos(key) / Time.NANOSECOND, leastNs, mostNs);
            }
        }

        void rate(String key, double leastGbps, double mostGbps) {
            add(
                    key,
                    (double) ByteRate.picos(profile.byteRate(key), GBIT_BYTES) / Time.SECOND,
                    1 / mostGbps,
                    1 / leastGbps);
        }

        void threshold(String key, int leastBytes, int mostBytes) {
            add(key, profile.count(key, 0, Integer.MAX_VALUE), leastBytes, mostBytes);
        }

        private void add(String key, double cost, double least, double most) {
            Matcher quantity = QUANTITY.matcher(profile.text(key));
            if (cost > 0 && quantity.matches()) {
                made.add(new Dial(
                        key,
                        Double.parseDouble(quantity.group(1)),
                        quantity.group(2),
                        Math.min(0, StrictMath.log(least / cost)),
                        Math.max(0, StrictMath.log(most / cost))));
            }
        }
    }
}
