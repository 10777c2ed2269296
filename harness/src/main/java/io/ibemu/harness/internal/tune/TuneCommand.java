package io.ibemu.harness.internal.tune;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.run.ScenarioOptions;
import io.ibemu.harness.internal.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ibemu tune}: what to change. */
@Command(
        description =
                "Searches the settings that a run's findings point to, confirms the best on fresh seeds, and prints the lines for modprobe.d and opensm.conf. Words after -- are a workload's command line.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  ibemu tune incast.toml",
            "  ibemu tune storage.toml --for p99 --workload database",
            "  ibemu tune --topology cluster.topo --set opensm.config=opensm.conf"
        })
public final class TuneCommand implements Subcommand {
    private static final int MAX_SEEDS = 1000;

    @Mixin
    ScenarioOptions input = new ScenarioOptions();

    @Option(names = "--for", paramLabel = "throughput|p99", description = "What to improve. Default: throughput.")
    Goal goal = Goal.THROUGHPUT;

    @Option(
            names = "--workload",
            paramLabel = "NAME",
            description = "A workload that counts; the others still run. Default: all.")
    List<String> workloads = new ArrayList<>();

    @Option(names = "--seeds", paramLabel = "N", description = "How many fresh seeds confirm the best. Default: 5.")
    int seeds = 5;

    @Option(names = "--json", description = "Prints the verdict as JSON.")
    boolean json;

    private List<String> command = List.of();

    @Override
    public void trailingCommand(List<String> words) {
        command = words;
    }

    @Override
    public int run(Terminal terminal) {
        if (seeds < 1 || seeds > MAX_SEEDS) {
            throw new InputException(Origin.NONE, "--seeds must be from 1 to " + MAX_SEEDS);
        }
        Scenario scenario = input.scenario(command);
        checkWorkloads(scenario);
        Trials trials = new Trials(scenario, task -> terminal.progress("tune: " + task));
        Verdict verdict = new Search(new Objective(goal, workloads), Knobs.of(scenario), trials).run(seeds);
        terminal.notes(verdict.end().notes());
        terminal.out().print(json ? VerdictJson.write(verdict) : VerdictText.write(verdict));
        return verdict.end().failed() ? CHECK_FAILED : DONE;
    }

    private void checkWorkloads(Scenario scenario) {
        List<String> known = new ArrayList<>();
        scenario.open().tables("workload").forEach(table -> known.add(table.string("name", "" + (known.size() + 1))));
        for (String name : workloads) {
            if (!known.contains(name)) {
                throw new InputException(
                        Origin.of("--workload"),
                        "no workload is called '" + name + "'; " + Spelling.advice(name, known));
            }
        }
    }
}
