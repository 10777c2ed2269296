package io.ibemu.harness.internal.studies.accuracy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Measurements of TCP over IPoIB. iperf3 stands in for netperf and iperf. */
final class IpoibComparisons {
    /** The clock of a Xeon E5520. */
    private static final String CLOCK_GHZ = "2.26";
    /** The source's own partition file. */
    private static final String PARTITIONS_4K = "Default=0x7fff, ipoib, mtu=5 : ALL=full ;\n";

    private IpoibComparisons() {}

    static List<Comparison> all() {
        return List.of(
                oldStream("QDR", Role.FITTED),
                oldStream("DDR", Role.HELD_OUT),
                comparison("edr-cx4", Role.FITTED, line -> streams(Bench.of("connectx-4", "4xEDR"), line)),
                comparison("edr-cx5", Role.HELD_OUT, IpoibComparisons::streamsAt4k));
    }

    private static Comparison comparison(String name, Role role, Function<Published.Line, Point> trial) {
        return new Comparison(
                "ipoib-tcp-" + name,
                role,
                "Gb/s",
                Published.read("ipoib-tcp-" + name),
                line -> List.of(trial.apply(line)));
    }

    /** Where a source gives no hardware, mode or MTU, the QDR source's host stands in, in connected mode at its largest MTU. */
    private static Comparison oldStream(String speed, Role role) {
        Bench bench = Bench.of("connectx-2", "4x" + speed)
                .with(
                        "hosts.profile.host.clock_ghz=" + CLOCK_GHZ,
                        "hosts.ipoib.rx_checksum=off",
                        "hosts.ipoib.tx_checksum=off",
                        "hosts.ipoib.gro=off");
        return comparison(speed.toLowerCase(Locale.ROOT), role, line -> {
            String mode = line.text("mode").isEmpty() ? "connected" : line.text("mode");
            String mtu = line.text("mtu").isEmpty() ? "65520" : line.text("mtu");
            String window = line.text("receive_buffer").isEmpty() ? "" : " -w " + line.text("receive_buffer");
            double gbps = bench.with("hosts.ipoib.mode=" + mode, "hosts.ipoib.mtu=" + mtu)
                    .run("iperf3 -t 0.1 -l 64K" + window)
                    .gbps();
            return Point.of(mode + ", MTU " + mtu + window, 0, line.number("Gbps"), gbps);
        });
    }

    private static Point streams(Bench bench, Published.Line line) {
        String streams = "-P " + line.text("streams");
        return Point.of(
                streams,
                0,
                line.number("Gbps"),
                bench.run("iperf3 -t 0.03 " + streams).gbps());
    }

    private static Point streamsAt4k(Published.Line line) {
        try {
            Path file = Files.writeString(Files.createTempFile("ibemu", ".conf"), PARTITIONS_4K);
            try {
                return streams(Bench.of("connectx-5", "4xEDR").with("opensm.partition_config_file=" + file), line);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
