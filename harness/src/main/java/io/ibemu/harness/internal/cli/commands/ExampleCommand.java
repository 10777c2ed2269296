package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.results.format.TextTable;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ibemu example}: a scenario to start from. */
@Command(
        description = "Lists the built-in scenarios, or prints one.",
        footerHeading = "%nExamples:%n",
        footer = {"  ibemu example", "  ibemu example tour > mine.toml", "  ibemu example tour | ibemu run /dev/stdin"})
public final class ExampleCommand implements Subcommand {
    /** For the help and the shell's completion. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Examples.names().iterator();
        }
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "The scenario to print.")
    @Nullable
    String name;

    @Override
    public int run(Terminal terminal) {
        List<String> names = Examples.names();
        if (name == null) {
            TextTable table = new TextTable("name", "about");
            names.forEach(example -> table.add(example, Examples.summary(example)));
            terminal.out().print(table);
            return DONE;
        }
        String wanted = name.toLowerCase(Locale.ROOT).replaceFirst("\\.toml$", "");
        if (!names.contains(wanted)) {
            throw new InputException(
                    Origin.NONE, "no example is called '" + name + "'; " + Spelling.advice(wanted, names));
        }
        terminal.out().print(Examples.text(wanted));
        return DONE;
    }
}
