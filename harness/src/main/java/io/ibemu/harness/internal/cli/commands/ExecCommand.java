package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.cluster.live.LiveCluster;
import io.ibemu.harness.internal.cluster.live.program.Preload;
import io.ibemu.harness.internal.cluster.live.program.UserProgram;
import io.ibemu.harness.internal.cluster.live.program.Workspace;
import io.ibemu.harness.internal.input.Plan;
import io.ibemu.harness.internal.input.WorkloadTable;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.capture.Capture;
import io.ibemu.harness.internal.results.files.Overwrite;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** {@code ibemu exec}. */
public final class ExecCommand implements Subcommand {
    private final ScenarioOptions input = new ScenarioOptions();
    private final CaptureOptions pcap = new CaptureOptions();
    private boolean force;
    private List<String> words = List.of();

    @Override
    public void declare(Syntax syntax) {
        syntax.describe(
                "Starts a live cluster, and runs an unmodified libibverbs program, or a script of several, on it. The words after -- are the program. A process sees the adapters of the host that IBEMU_HOST names, by default the first. The exit code is the program's. Without a scenario or a topology, the hosts are node0 to node7.");
        syntax.examples(
                "Examples:",
                "ibemu exec -- ibv_devinfo",
                "ibemu exec -- sh -c 'ib_write_bw & sleep 1; IBEMU_HOST=node1 ib_write_bw 127.0.0.1'",
                "ibemu exec faults.toml --pcap test.pcap -- make check");
        syntax.usage("[SCENARIO] [OPTION]... -- PROGRAM...");
        input.declareCluster(syntax);
        pcap.declare(syntax);
        syntax.flag("--force", "Replaces an earlier capture.", on -> force = on);
    }

    @Override
    public void trailingCommand(List<String> program) {
        words = program;
    }

    @Override
    public int run(Terminal terminal) {
        if (words.isEmpty()) {
            throw new InputException(Origin.NONE, "give the program after --, as in: ibemu exec -- ibv_devinfo");
        }
        Preload library = new Preload(System.getenv());
        Scenario scenario = input.cluster();
        Plan<WorkloadTable> plan = Plan.resolve(scenario.without("workload"), Function.identity());
        if (!scenario.open().tables("workload").isEmpty()) {
            plan.notes().add("the scenario's workloads are passed over: under exec, only the program makes traffic");
        }
        try (Workspace workspace = new Workspace();
                LiveCluster cluster = new LiveCluster(plan.cluster(), plan.notes(), workspace.folder(), terminal::say);
                Capture capture = pcap.open(cluster.wire(), new Overwrite(force, scenario.inputs()))) {
            cluster.checkHost(System.getenv().getOrDefault("IBEMU_HOST", ""));
            Path preloaded = library.provide(workspace.folder(), terminal::say);
            plan.notes().add("times under exec are this machine's, and predict nothing; 'ibemu run' predicts");
            List<String> early = plan.notes().list();
            terminal.notes(early);
            Process program = UserProgram.start(words, workspace, preloaded);
            CompletableFuture<Void> ended =
                    program.onExit().thenCompose(exited -> workspace.clear()).thenRun(cluster::stop);
            cluster.run();
            ended.join();
            terminal.notes(cluster.finalNotes().stream()
                    .filter(note -> !early.contains(note))
                    .toList());
            if (capture != null) {
                terminal.notes(List.of(capture.save()));
            }
            return program.exitValue();
        }
    }
}
