package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.results.format.Json;
import io.ibemu.harness.internal.studies.accuracy.AccuracyTables;
import io.ibemu.harness.internal.studies.accuracy.Agreement;
import io.ibemu.harness.internal.studies.accuracy.Catalogue;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ibemu accuracy}. */
@Command(
        description = "Repeats published measurements of real hardware, and prints ibemu's error on each.",
        footerHeading = "%nExamples:%n",
        footer = {"  ibemu accuracy", "ibemu accuracy edr-cx4 --points", "ibemu accuracy --json"})
public final class AccuracyCommand implements Subcommand {
    private static final int FORMAT = 1;

    @Parameters(paramLabel = "NAME", description = "Runs only the comparisons whose names contain this.")
    List<String> names = new ArrayList<>();

    @Option(names = "--points", description = "Prints every figure beside the hardware's, with its source.")
    boolean points;

    @Option(names = "--markdown", description = "Prints the tables of docs/accuracy.md.")
    boolean markdown;

    @Option(names = "--json", description = "Prints every figure as JSON.")
    boolean json;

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
