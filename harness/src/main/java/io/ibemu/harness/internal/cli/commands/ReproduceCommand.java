package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.Inputs;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.harness.internal.cli.CtrlC;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.results.files.OutputFolder;
import io.ibemu.harness.internal.results.files.Overwrite;
import io.ibemu.harness.internal.results.report.Page;
import io.ibemu.harness.internal.studies.Progress;
import io.ibemu.harness.internal.studies.reproduce.Outcome;
import io.ibemu.harness.internal.studies.reproduce.OutcomePage;
import io.ibemu.harness.internal.studies.reproduce.OutcomeText;
import io.ibemu.harness.internal.studies.reproduce.Study;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code ibemu reproduce}. */
public final class ReproduceCommand implements Subcommand {
    private static final String RESULT_FILE = "experiments.json";

    private final List<String> names = new ArrayList<>();
    private boolean json;
    private @Nullable Path out;
    private boolean force;

    @Override
    public void declare(Syntax syntax) {
        syntax.describe("Runs the experiments of the five mechanisms, before and after each patch.");
        syntax.examples(
                "Examples:",
                "ibemu reproduce",
                "ibemu reproduce tavor-mtu --json",
                "ibemu reproduce ipoib-queues --out results");
        syntax.operands(
                "NAME", "ipoib-queues, cq-moderation, sdma-dlid, pio-credits or tavor-mtu. The default is all.", names);
        syntax.flag("--json", "Prints the results as JSON.", on -> json = on);
        syntax.option(
                "--out",
                "DIR",
                Path.class,
                "Saves an HTML report, the results, and the scenarios to copy and change.",
                value -> out = value);
        syntax.flag("--force", "Replaces earlier output.", on -> force = on);
    }

    @Override
    public int run(Terminal terminal) {
        List<Mechanism> chosen = names.isEmpty()
                ? List.of(Mechanism.values())
                : names.stream()
                        .map(name ->
                                new Setting("the experiment", name, Origin.NONE, Path.of("")).choice(Mechanism.class))
                        .distinct()
                        .toList();
        Map<String, String> files = new LinkedHashMap<>(Map.of(RESULT_FILE, "", Page.FILE, ""));
        chosen.forEach(mechanism -> files.put(mechanism.label() + ".toml", Examples.text(mechanism.label())));
        OutputFolder folder = out == null
                ? null
                : OutputFolder.open(
                        out, new Overwrite(force, new Inputs()), files.keySet().toArray(String[]::new));
        try (CtrlC ctrlC = new CtrlC(terminal.err())) {
            List<Outcome> outcomes = chosen.stream()
                    .map(mechanism -> runAndPrint(mechanism, terminal))
                    .toList();
            String document = OutcomeText.json(outcomes);
            terminal.out().print(json ? document : "");
            if (folder != null) {
                files.put(RESULT_FILE, document);
                files.put(Page.FILE, OutcomePage.html(outcomes));
                ctrlC.save(() -> folder.write(files));
                terminal.notes(List.of("the report is " + folder.resolve(Page.FILE)));
            }
        }
        return DONE;
    }

    private Outcome runAndPrint(Mechanism mechanism, Terminal terminal) {
        Outcome outcome;
        try (Progress progress = terminal.progress(mechanism.label())) {
            outcome = Study.run(mechanism, progress::update);
        }
        if (!json) {
            terminal.out().println(OutcomeText.text(outcome));
            terminal.out().flush();
        }
        return outcome;
    }
}
