package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.results.format.TextTable;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code ibemu example}: a scenario to start from. */
public final class ExampleCommand implements Subcommand {
    private @Nullable String name;

    @Override
    public void declare(Syntax syntax) {
        syntax.describe("Lists the built-in scenarios, or prints one.");
        syntax.examples(
                "Examples:",
                "ibemu example",
                "ibemu example tour > mine.toml",
                "ibemu example tour | ibemu run /dev/stdin");
        syntax.optionalChoice(
                "NAME", () -> Examples.names().iterator(), "The scenario to print.", value -> name = value);
    }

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
