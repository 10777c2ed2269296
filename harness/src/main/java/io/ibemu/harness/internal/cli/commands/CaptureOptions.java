package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.results.capture.Capture;
import io.ibemu.harness.internal.results.files.Overwrite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of a packet capture. */
final class CaptureOptions {
    private static final long DEFAULT_LIMIT_BYTES = 64 << 20;
    private static final long MIN_LIMIT_BYTES = 1 << 10;

    private @Nullable Path file;
    private final List<String> ports = new ArrayList<>();
    private @Nullable String limit;

    void declare(Syntax syntax) {
        syntax.option(
                "--pcap",
                "FILE",
                Path.class,
                "Captures packets for Wireshark. The run is then played in full.",
                value -> file = value);
        syntax.repeated(
                "--pcap-port",
                "PORT",
                "Captures both directions of a host, switch or port, as in leaf0[3]. Repeat it for more. Default: all that hosts send.",
                ports);
        syntax.option(
                "--pcap-limit",
                "SIZE",
                String.class,
                "Ends the capture at this size. Default: 64MiB.",
                value -> limit = value);
    }

    @Nullable
    Path file() {
        return file;
    }

    /** Null unless one was asked for. */
    @Nullable
    Capture open(Wire wire, Overwrite overwrite) {
        if (file == null) {
            if (limit != null || !ports.isEmpty()) {
                throw new InputException(Origin.NONE, "a capture needs a file; add --pcap FILE");
            }
            return null;
        }
        Origin origin = Origin.of("--pcap-limit");
        long limitBytes = limit == null ? DEFAULT_LIMIT_BYTES : Quantities.bytes(limit, origin);
        if (limitBytes < MIN_LIMIT_BYTES) {
            throw new InputException(origin, limit + " is too small; give a size from 1KiB, such as 500MiB");
        }
        return new Capture(wire, ports, file, limitBytes, overwrite);
    }
}
