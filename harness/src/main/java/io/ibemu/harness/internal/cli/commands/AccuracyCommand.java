package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.results.format.Json;
import io.ibemu.harness.internal.studies.accuracy.AccuracyTables;
import io.ibemu.harness.internal.studies.accuracy.Agreement;
import io.ibemu.harness.internal.studies.accuracy.Catalogue;
import java.util.ArrayList;
import java.util.List;

/** {@code ibemu accuracy}. */
public final class AccuracyCommand implements Subcommand {
    private static final int FORMAT = 1;

    private final List<String> names = new ArrayList<>();
    private boolean points;
    private boolean markdown;
    private boolean json;

    @Override
    public void declare(Syntax syntax) {
        syntax.describe("Repeats published measurements of real hardware, and prints ibemu's error on each.");
        syntax.examples("Examples:", "ibemu accuracy", "ibemu accuracy edr-cx4 --points", "ibemu accuracy --json");
        syntax.operands("NAME", "Runs only the comparisons whose names contain this.", names);
        syntax.flag("--points", "Prints every figure beside the hardware's, with its source.", on -> points = on);
        syntax.flag("--markdown", "Prints the tables of docs/accuracy.md.", on -> markdown = on);
        syntax.flag("--json", "Prints every figure as JSON.", on -> json = on);
    }

    @Override
    public int run(Terminal terminal) {
        if (json && markdown) {
            throw new InputException(Origin.NONE, "--json and --markdown exclude each other; keep one");
        }
        List<Agreement> agreements = Catalogue.run(names, terminal);
        if (json) {
            terminal.out()
                    .print(Json.write(Json.object(
                            "format",
                            FORMAT,
                            "comparisons",
                            agreements.stream().map(Agreement::toJson).toList())));
        } else {
            terminal.out()
                    .print(markdown ? AccuracyTables.markdown(agreements) : AccuracyTables.text(agreements, points));
        }
        return DONE;
    }
}
