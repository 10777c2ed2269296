package io.ibemu.harness.internal.cli.commands;

import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.results.journal.EventFilter;
import io.ibemu.harness.internal.results.journal.Journal;
import io.ibemu.harness.internal.results.journal.JournalWriter;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.studies.Progress;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code ibemu replay}. */
public final class ReplayCommand implements Subcommand {
    private static final long UNFILTERED_LIMIT = 20;

    private Path folder = Path.of("");
    private @Nullable String hosts;
    private @Nullable String qp;
    private final List<String> kinds = new ArrayList<>();
    private @Nullable String from;
    private @Nullable String to;
    private @Nullable Long limit;
    private boolean noVerify;

    @Override
    public void declare(Syntax syntax) {
        syntax.describe(
                "Prints the events of a journal. Then runs its scenario again, and names the first event that differs.");
        syntax.examples(
                "Examples:",
                "ibemu run --journal journal",
                "ibemu replay journal",
                "ibemu replay journal --host node3 --kind drop,fault --from 2ms --no-verify");
        syntax.operand("JOURNAL", Path.class, "A folder that 'run --journal' wrote.", value -> folder = value);
        syntax.option(
                "--host",
                "HOSTS",
                String.class,
                "Only events at these hosts or switches, as a hostlist.",
                value -> hosts = value);
        syntax.option("--qp", "N", String.class, "Only events of this QP number.", value -> qp = value);
        syntax.list(
                "--kind", "KIND", "Only post-send, post-receive, completion, drop, moderation or fault events.", kinds);
        syntax.option(
                "--from",
                "TIME",
                String.class,
                "Only events at or after a simulated time, such as 1.5ms.",
                value -> from = value);
        syntax.option("--to", "TIME", String.class, "Only events at or before a simulated time.", value -> to = value);
        syntax.option(
                "--limit",
                "N",
                Long.class,
                "Prints at most so many events. The default is 20, or all that a filter lets through.",
                value -> limit = value);
        syntax.flag("--no-verify", "Only prints.", on -> noVerify = on);
    }

    @Override
    public int run(Terminal terminal) {
        EventFilter filter = new EventFilter(hosts, qp, kinds, from, to);
        long most = limit != null ? limit : filter.isSet() ? Long.MAX_VALUE : UNFILTERED_LIMIT;
        PrintWriter out = terminal.out();
        try (Journal journal = Journal.open(folder)) {
            Journal.Reading read = journal.read(filter, most, event -> out.println(PlainText.line(event)));
            if (read.matched() > most) {
                out.println("... and " + (read.matched() - Math.max(0, most)) + " more; --limit shows them");
            }
            out.println(
                    read.digest() == null
                            ? "The journal is cut short: it has " + read.events() + " whole events, and no end record."
                            : "The journal is whole: " + read.events() + " events, digest " + read.digest() + ".");
            out.flush();
            boolean agrees = noVerify || verify(journal, terminal);
            return agrees && read.digest() != null ? DONE : CHECK_FAILED;
        }
    }

    private static boolean verify(Journal journal, Terminal terminal) {
        if (journal.modelVersion() != Simulation.MODEL_VERSION) {
            terminal.out()
                    .println("Not verified: model version " + journal.modelVersion() + " made this run, and version "
                            + Simulation.MODEL_VERSION + " times events differently.");
            return true;
        }
        Optional<String> difference;
        try (Progress progress = terminal.progress("verify", JournalWriter.WITNESS)) {
            difference = journal.firstDifference(progress::update);
        }
        terminal.out().println(PlainText.lines(difference.orElse("Verified: a new run gives the same events.")));
        return difference.isEmpty();
    }
}
