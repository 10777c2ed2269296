package io.ibemu.harness;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.ibemu.harness.internal.cli.Dispatcher;
import io.ibemu.harness.internal.cli.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** What a command line gave when run in this process. */
public record Cli(int exitCode, String out, String err) {
    /** Runs {@code ibemu} with the arguments' text, so that paths and numbers can be passed as they are. */
    public static Cli run(Object... args) {
        return run(Main.commands(), args);
    }

    /** The wall clock stands still, so that a slow machine gets no messages of progress. */
    static Cli run(Dispatcher commands, Object[] args) {
        return run(commands, () -> 0, args);
    }

    /** Runs it by a wall clock on which a second passes whenever it is read. */
    public static Cli runSlowly(Object... args) {
        AtomicLong wallNs = new AtomicLong();
        return run(Main.commands(), () -> wallNs.addAndGet(1_000_000_000), args);
    }

    private static Cli run(Dispatcher commands, LongSupplier wallNs, Object[] args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(new PrintWriter(out), new PrintWriter(err), false, wallNs);
        int exitCode =
                commands.run(terminal, Stream.of(args).map(String::valueOf).toList());
        return new Cli(exitCode, out.toString(), err.toString());
    }

    public JsonObject json() {
        return JsonParser.parseString(out).getAsJsonObject();
    }
}
