package io.ibemu.harness.internal.accuracy;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.cli.Progress;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.result.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
        List<Agreement> agreements = new ArrayList<>();
        for (Catalogue.Entry entry : chosen()) {
            try (Progress progress = terminal.progress(entry.name())) {
                agreements.add(entry.run(progress::update));
            }
        }
        if (json) {
            terminal.out().print(Json.write(Json.object("format", FORMAT, "comparisons", agreements)));
        } else {
            terminal.out()
                    .print(markdown ? AccuracyTables.markdown(agreements) : AccuracyTables.text(agreements, points));
        }
        return DONE;
    }

    private List<Catalogue.Entry> chosen() {
        List<Catalogue.Entry> all = Catalogue.all();
        List<String> known = all.stream().map(Catalogue.Entry::name).toList();
        List<String> wanted = names.stream()
                .map(name -> name.toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        for (String name : wanted) {
            if (known.stream().noneMatch(each -> each.contains(name))) {
                throw new InputException(
                        Origin.NONE, "no comparison is named '" + name + "'; " + Spelling.advice(name, known));
            }
        }
        return all.stream()
                .filter(each -> wanted.isEmpty() || wanted.stream().anyMatch(each.name()::contains))
                .toList();
    }
}
