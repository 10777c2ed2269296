package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.results.files.Overwrite;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.results.trace.RunTracer;
import io.ibemu.harness.internal.results.trace.TraceFile;
import io.ibemu.harness.internal.results.trace.TraceScope;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of a trace. */
final class TraceOptions {
    private static final long DEFAULT_LIMIT_BYTES = 64 << 20;
    private static final long MIN_LIMIT_BYTES = 64 << 10;

    private @Nullable Path file;
    private final List<String> hosts = new ArrayList<>();
    private @Nullable String from;
    private @Nullable String length;
    private @Nullable String limit;

    void declare(Syntax syntax) {
        syntax.option(
                "--trace",
                "FILE",
                Path.class,
                "Writes what cores, queues, engines and policies did, as JSON for Perfetto.",
                value -> file = value);
        syntax.repeated(
                "--trace-host",
                "HOSTS",
                "Traces these hosts, as in node[0-3]. Repeat it for more. Default: the first " + RunTracer.USUAL_HOSTS
                        + " that the run uses.",
                hosts);
        syntax.option(
                "--trace-from",
                "TIME",
                String.class,
                "Starts the trace at this time of the scenario, as in 10s. Times that you choose are never skipped. Default: 0.",
                value -> from = value);
        syntax.option(
                "--trace-for",
                "TIME",
                String.class,
                "Ends the trace after this long, as in 5ms. Default: at its size limit.",
                value -> length = value);
        syntax.option(
                "--trace-limit",
                "SIZE",
                String.class,
                "Ends the trace at this size. Default: 64MiB.",
                value -> limit = value);
    }

    @Nullable
    Path file() {
        return file;
    }

    /** Null unless a trace was asked for. */
    @Nullable
    TraceScope scope() {
        if (file == null) {
            if (from != null || length != null || limit != null || !hosts.isEmpty()) {
                throw new InputException(Origin.NONE, "a trace needs a file; add --trace FILE");
            }
            return null;
        }
        Origin origin = Origin.of("--trace-limit");
        long limitBytes = limit == null ? DEFAULT_LIMIT_BYTES : Quantities.bytes(limit, origin);
        if (limitBytes < MIN_LIMIT_BYTES) {
            throw new InputException(origin, limit + " is too small; give a size from 64KiB, such as 500MiB");
        }
        return new TraceScope(hosts, from == null && length == null ? null : times(), limitBytes);
    }

    /** Null unless the simulation has a trace. */
    @Nullable
    TraceFile open(Simulation simulation, Overwrite overwrite) {
        RunTracer tracer = simulation.tracer();
        return file == null || tracer == null ? null : new TraceFile(tracer, file, overwrite);
    }

    private TraceScope.Times times() {
        long fromPs = from == null ? 0 : Quantities.picos(from, Origin.of("--trace-from"));
        if (length == null) {
            return new TraceScope.Times(fromPs, Long.MAX_VALUE);
        }
        Origin origin = Origin.of("--trace-for");
        long lengthPs = Quantities.picos(length, origin);
        if (lengthPs == 0) {
            throw new InputException(origin, "a trace of no length holds nothing; give a time such as 5ms");
        }
        return new TraceScope.Times(fromPs, fromPs + lengthPs);
    }
}
