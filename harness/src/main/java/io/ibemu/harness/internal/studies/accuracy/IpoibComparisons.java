package io.ibemu.harness.internal.studies.accuracy;

import java.util.List;
import java.util.Locale;

/** Measurements of one TCP stream over IPoIB. iperf3 stands in for netperf. */
final class IpoibComparisons {
    /** The clock of a Xeon E5520. */
    private static final String CLOCK_GHZ = "2.26";

    private IpoibComparisons() {}

    /** Where a source gives no hardware, mode or MTU, the QDR source's host stands in, in connected mode at its largest MTU. */
    static List<Comparison> all() {
        return List.of(stream("QDR", Role.FITTED), stream("DDR", Role.HELD_OUT));
    }

    private static Comparison stream(String speed, Role role) {
        Bench bench = Bench.of("connectx-2", "4x" + speed).with("hosts.profile.host.clock_ghz=" + CLOCK_GHZ);
        return new Comparison(
                "ipoib-tcp-" + speed.toLowerCase(Locale.ROOT),
                role,
                "Gb/s",
                Published.read("ipoib-tcp").where(line -> line.text("link").equals(speed)),
                line -> {
                    String mode = line.text("mode").isEmpty() ? "connected" : line.text("mode");
                    String mtu = line.text("mtu").isEmpty() ? "65520" : line.text("mtu");
                    String window = line.text("receive_buffer").isEmpty() ? "" : " -w " + line.text("receive_buffer");
                    double gbps = bench.with("hosts.ipoib.mode=" + mode, "hosts.ipoib.mtu=" + mtu)
                            .run("iperf3 -t 0.1 -l 64K" + window)
                            .gbps();
                    return List.of(Point.of(mode + ", MTU " + mtu + window, 0, line.number("Gbps"), gbps));
                });
    }
}
