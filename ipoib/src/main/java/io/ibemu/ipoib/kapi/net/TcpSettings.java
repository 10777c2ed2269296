package io.ibemu.ipoib.kapi.net;

import io.ibemu.core.InputException;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.kapi.text.Spelling;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a socket's TCP is set up.
 *
 * @param windowBytes what it offers to receive
 * @param minRtoPs the least that is added to the smoothed round-trip time to make the time-out
 * @param probesLosses whether it has the tail-loss probe and RACK
 */
public record TcpSettings(
        Algorithm algorithm, int initialSegments, int windowBytes, long minRtoPs, boolean probesLosses) {
    /** As Linux 6.1 has them. The window is that of a receive buffer that has grown to the 6 MiB of {@code tcp_rmem}. */
    public static final TcpSettings DEFAULT =
            new TcpSettings(Algorithm.CUBIC, 10, 3 << 20, 200 * Time.MILLISECOND, true);

    /** What a tail-loss probe waits besides two round trips: Linux's {@code TCP_TIMEOUT_MIN_US}. */
    public static final long PROBE_MARGIN_PS = 2 * Time.MILLISECOND;

    public static final int MIN_WINDOW_BYTES = 1 << 10;
    public static final int MAX_WINDOW_BYTES = 512 << 20;

    /** Linux sends probes if {@code tcp_early_retrans} is 3 or 4. */
    private static final int EARLY_RETRANS_WITH_PROBES = 3;

    private static final String TABLE = "tcp";
    private static final List<String> KEYS =
            List.of("congestion_control", "early_retrans", "initcwnd", "rto_min", "window");

    /** The rule for the congestion window. */
    public enum Algorithm {
        CUBIC,
        RENO
    }

    /** Reads a host's {@code tcp} table. */
    public static TcpSettings read(ModuleParameters parameters) {
        TcpSettings settings = new TcpSettings(
                parameters
                        .find(TABLE, "congestion_control")
                        .map(TcpSettings::algorithm)
                        .orElse(DEFAULT.algorithm),
                parameters
                        .find(TABLE, "initcwnd")
                        .map(given -> (int) given.asLong(1, 1 << 16))
                        .orElse(DEFAULT.initialSegments),
                parameters.find(TABLE, "window").map(TcpSettings::windowBytes).orElse(DEFAULT.windowBytes),
                parameters.find(TABLE, "rto_min").map(TcpSettings::minRtoPs).orElse(DEFAULT.minRtoPs),
                parameters
                        .find(TABLE, "early_retrans")
                        .map(given -> given.asLong(0, 4) >= EARLY_RETRANS_WITH_PROBES)
                        .orElse(DEFAULT.probesLosses));
        for (ModuleParameters.Setting unknown : parameters.takeRest(TABLE)) {
            throw new InputException(
                    unknown.origin(),
                    "unknown key '" + TABLE + "." + unknown.name() + "'; " + Spelling.advice(unknown.name(), KEYS));
        }
        return settings;
    }

    public TcpSettings withWindow(int bytes) {
        return new TcpSettings(algorithm, initialSegments, bytes, minRtoPs, probesLosses);
    }

    public TcpSettings with(Algorithm other) {
        return new TcpSettings(other, initialSegments, windowBytes, minRtoPs, probesLosses);
    }

    private static Algorithm algorithm(ModuleParameters.Setting setting) {
        return Stream.of(Algorithm.values())
                .filter(each -> each.name().equalsIgnoreCase(setting.value()))
                .findFirst()
                .orElseThrow(() -> setting.refuse("is neither cubic nor reno"));
    }

    private static int windowBytes(ModuleParameters.Setting setting) {
        long bytes = Quantities.bytes(setting.value(), setting.origin());
        if (bytes < MIN_WINDOW_BYTES || bytes > MAX_WINDOW_BYTES) {
            throw setting.refuse("is outside 1KiB to 512MiB");
        }
        return (int) bytes;
    }

    private static long minRtoPs(ModuleParameters.Setting setting) {
        long ps = Quantities.picos(setting.value(), setting.origin());
        if (ps < Time.MILLISECOND || ps > 10 * Time.SECOND) {
            throw setting.refuse("is outside 1ms to 10s");
        }
        return ps;
    }
}
