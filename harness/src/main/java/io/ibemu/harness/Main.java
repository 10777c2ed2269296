package io.ibemu.harness;

import io.ibemu.harness.internal.cli.CompletionCommand;
import io.ibemu.harness.internal.cli.Dispatcher;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.cli.commands.AccuracyCommand;
import io.ibemu.harness.internal.cli.commands.CheckCommand;
import io.ibemu.harness.internal.cli.commands.ExampleCommand;
import io.ibemu.harness.internal.cli.commands.ExecCommand;
import io.ibemu.harness.internal.cli.commands.FitCommand;
import io.ibemu.harness.internal.cli.commands.PathCommand;
import io.ibemu.harness.internal.cli.commands.ReplayCommand;
import io.ibemu.harness.internal.cli.commands.ReproduceCommand;
import io.ibemu.harness.internal.cli.commands.RouteCommand;
import io.ibemu.harness.internal.cli.commands.RunCommand;
import io.ibemu.harness.internal.cli.commands.ServeCommand;
import io.ibemu.harness.internal.cli.commands.SoakCommand;
import io.ibemu.harness.internal.cli.commands.SweepCommand;
import io.ibemu.harness.internal.cli.commands.TuneCommand;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The {@code ibemu} command. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // Spares picocli a search for Groovy, JDBC and date classes at every start.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        // Java cannot tell whether a stream is a terminal or a pipe, so the launcher does.
        boolean interactive = Boolean.getBoolean("ibemu.terminal");
        // A pipe fails only when its reader has seen enough. That is no error, and the buffer hides it.
        OutputStream out = Boolean.getBoolean("ibemu.pipe") ? new BufferedOutputStream(System.out) : System.out;
        Terminal terminal = new Terminal(writer(out), writer(System.err), interactive);
        System.exit(commands().run(terminal, List.of(args)));
    }

    /** One line per command. Write {@code () -> new X()}: {@code X::new} would load every command at each start. */
    static Dispatcher commands() {
        Dispatcher commands = new Dispatcher();
        commands.add("run", "Run workloads on a fabric: throughput, latency and limits.", () -> new RunCommand());
        commands.add("sweep", "Compare settings or revisions, over several seeds.", () -> new SweepCommand());
        commands.add("tune", "Search for the settings that help, and print their lines.", () -> new TuneCommand());
        commands.add("check", "Find what is wrong with a fabric, without traffic.", () -> new CheckCommand());
        commands.add("route", "Print the forwarding tables, or their balance.", () -> new RouteCommand());
        commands.add("path", "Print the PathRecord for two LIDs.", () -> new PathCommand());
        commands.add("reproduce", "Test the five mechanisms, before and after.", () -> new ReproduceCommand());
        commands.add("accuracy", "Compare ibemu with measurements of real hardware.", () -> new AccuracyCommand());
        commands.add("fit", "Make a device profile from your own perftest or OSU output.", () -> new FitCommand());
        commands.add("soak", "Run random load and faults under invariants.", () -> new SoakCommand());
        commands.add("replay", "Print the events of a journal, and verify its run.", () -> new ReplayCommand());
        commands.add("serve", "Answer real infiniband-diags on 127.0.0.1.", () -> new ServeCommand());
        commands.add("exec", "Run an unmodified libibverbs program on a live cluster.", () -> new ExecCommand());
        commands.add("example", "List or print the built-in scenarios.", () -> new ExampleCommand());
        commands.add(
                "completion",
                "Print the Tab completion script for bash and zsh.",
                () -> new CompletionCommand(commands));
        return commands;
    }

    private static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(stream, false, StandardCharsets.UTF_8);
    }
}
