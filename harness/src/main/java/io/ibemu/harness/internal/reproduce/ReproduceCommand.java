package io.ibemu.harness.internal.reproduce;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.harness.internal.cli.Progress;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.report.Page;
import io.ibemu.harness.internal.result.CtrlC;
import io.ibemu.harness.internal.result.Json;
import io.ibemu.harness.internal.result.OutputFolder;
import io.ibemu.harness.internal.result.TextTable;
import io.ibemu.harness.internal.run.ScenarioOptions;
import io.ibemu.harness.internal.scenario.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ibemu reproduce}. */
@Command(
        description = "Runs the experiments of the five mechanisms, before and after each patch.",
        footerHeading = "%nExamples:%n",
        footer = {"  ibemu reproduce", "ibemu reproduce tavor-mtu --json", "ibemu reproduce ipoib-queues --out results"
        })
public final class ReproduceCommand implements Subcommand {
    private static final int FORMAT = 1;
    private static final String RESULT_FILE = "experiments.json";

    @Parameters(
            paramLabel = "NAME",
            description = "ipoib-queues, cq-moderation, sdma-dlid, pio-credits or tavor-mtu. The default is all.")
    List<String> names = new ArrayList<>();

    @Option(names = "--json", description = "Prints the results as JSON.")
    boolean json;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Saves an HTML report, the results, and the scenarios to copy and change.")
    @Nullable
    Path out;

    @Option(names = "--force", description = "Replaces earlier output.")
    boolean force;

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
        chosen.forEach(mechanism -> experiment(mechanism)
                .scenarios()
                .forEach(name ->
                        files.put(name + ".toml", ScenarioOptions.example(name).toToml())));
        OutputFolder folder = out == null
                ? null
                : OutputFolder.open(out, force, files.keySet().toArray(String[]::new));
        try (CtrlC ctrlC = new CtrlC(terminal.err())) {
            List<Outcome> outcomes = chosen.stream()
                    .map(mechanism -> runAndPrint(mechanism, terminal))
                    .toList();
            String document = Json.write(Json.object("format", FORMAT, "experiments", outcomes));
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
            outcome = experiment(mechanism).run(progress::update);
        }
        if (!json) {
            terminal.out().println(text(outcome));
            terminal.out().flush();
        }
        return outcome;
    }

    private static Experiment experiment(Mechanism mechanism) {
        return switch (mechanism) {
            case IPOIB_QUEUES -> new IpoibQueuesExperiment();
            case CQ_MODERATION -> new CqModerationExperiment();
            case SDMA_DLID -> new SdmaDlidExperiment();
            case PIO_CREDITS -> new PioCreditsExperiment();
            case TAVOR_MTU -> new TavorMtuExperiment();
        };
    }

    private static String text(Outcome outcome) {
        StringBuilder text = new StringBuilder(
                "== " + outcome.name() + " ==\nClaim:  " + outcome.claim() + "\nMetric: " + outcome.metric());
        text.append("\nResult: ")
                .append(TextTable.figure(outcome.before()))
                .append(" before, ")
                .append(TextTable.figure(outcome.after()))
                .append(" after, a gain of ")
                .append(TextTable.figure(outcome.gain()))
                .append("\n");
        for (Outcome.Table table : outcome.tables()) {
            text.append('\n').append(table.title()).append('\n').append(OutcomePage.aligned(table));
        }
        outcome.remarks().forEach(remark -> text.append('\n').append(remark).append('\n'));
        return text.toString();
    }
}
