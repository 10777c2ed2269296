package io.ibemu.harness.internal.cli.commands;

import io.ibemu.harness.internal.cli.CtrlC;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.capture.Capture;
import io.ibemu.harness.internal.results.files.OutputFolder;
import io.ibemu.harness.internal.results.files.Overwrite;
import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.format.ResultText;
import io.ibemu.harness.internal.results.journal.JournalWriter;
import io.ibemu.harness.internal.results.report.Page;
import io.ibemu.harness.internal.results.report.RunReport;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.studies.Progress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code ibemu run}: the main job. */
public final class RunCommand implements Subcommand {
    private static final String RESULT_FILE = "result.json";
    private static final String SCENARIO_FILE = "scenario.toml";
    private static final List<String> OUT_FILES = List.of(RESULT_FILE, SCENARIO_FILE, Page.FILE);

    private final ScenarioOptions input = new ScenarioOptions();
    private boolean json;
    private @Nullable Path out;
    private final CaptureOptions pcap = new CaptureOptions();
    private @Nullable Path journalFolder;
    private boolean force;
    private List<String> command = List.of();

    @Override
    public void declare(Syntax syntax) {
        syntax.describe(
                "Runs workloads on a fabric, and prints their throughput, their latency and what limited them. Words after -- are a workload's command line. The steady stretches of a long run are skipped, unless the scenario's fidelity is packet.");
        syntax.examples(
                "Examples:",
                "ibemu run",
                "ibemu run --topology cluster.topo",
                "ibemu run incast.toml --set opensm.routing_engine=updn --out results",
                "ibemu run --pcap node0.pcap --pcap-port node0 -- ib_send_lat -n 10",
                "ibemu run --set fidelity=packet -- ib_write_bw -D 1",
                "ibemu run --set hosts.device=connectx-6 -- ib_write_lat -a");
        input.declare(syntax);
        syntax.flag("--json", "Prints the result as JSON.", on -> json = on);
        syntax.option(
                "--out",
                "DIR",
                Path.class,
                "Saves an HTML report, the result and the scenario in a folder.",
                value -> out = value);
        pcap.declare(syntax);
        syntax.option(
                "--journal",
                "DIR",
                Path.class,
                "Records the inputs and the events, for 'ibemu replay'. The run is then played in full.",
                value -> journalFolder = value);
        syntax.flag("--force", "Replaces earlier output.", on -> force = on);
    }

    @Override
    public void trailingCommand(List<String> words) {
        command = words;
    }

    @Override
    public int run(Terminal terminal) {
        Scenario scenario = input.scenario(command);
        Simulation simulation = new Simulation(
                scenario, pcap.isWanted() ? "the capture" : journalFolder != null ? JournalWriter.WITNESS : null);
        pcap.checkApartFrom(out, OUT_FILES);
        pcap.checkApartFrom(journalFolder, JournalWriter.FILES);
        Overwrite overwrite = new Overwrite(force, scenario.inputs());
        OutputFolder folder = out == null ? null : OutputFolder.open(out, overwrite, OUT_FILES.toArray(new String[0]));
        RunReport report = folder == null ? null : new RunReport(simulation, scenario);
        try (CtrlC ctrlC = new CtrlC(terminal.err());
                Capture capture = pcap.open(simulation.setup().testbed().wire(), overwrite);
                JournalWriter journal = journalFolder == null
                        ? null
                        : JournalWriter.attach(journalFolder, overwrite, scenario, simulation)) {
            RunResult result = runAndPrint(simulation, terminal);
            ctrlC.save(() -> {
                if (folder != null && report != null) {
                    folder.write(Map.of(
                            RESULT_FILE,
                            ResultJson.write(result),
                            SCENARIO_FILE,
                            scenario.toToml(),
                            Page.FILE,
                            report.html(result)));
                    terminal.notes(pipesOf(scenario));
                    terminal.notes(List.of("the report is " + folder.resolve(Page.FILE)));
                }
                if (capture != null) {
                    terminal.notes(List.of(capture.save()));
                }
            });
            if (journal != null) {
                journal.finish(result);
            }
            return result.failed() ? CHECK_FAILED : DONE;
        }
    }

    private static List<String> pipesOf(Scenario scenario) {
        return scenario.inputs().pipes().stream()
                .map(pipe -> SCENARIO_FILE + " only names the pipe " + pipe + "; --journal keeps what came through it")
                .toList();
    }

    private RunResult runAndPrint(Simulation simulation, Terminal terminal) {
        RunResult result;
        try (Progress progress = terminal.progress("run", simulation.inFullCause())) {
            result = simulation.run(progress::update);
        }
        terminal.notes(result.notes());
        terminal.out().print(json ? ResultJson.write(result) : ResultText.write(result));
        terminal.out().flush();
        return result;
    }
}
