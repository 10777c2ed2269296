package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Terminal;
import io.ibemu.harness.internal.cluster.serve.DiagnosticsServer;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.ResultText;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.studies.Progress;
import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.opensm.SubnetManager;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ibemu serve}. */
@Command(
        description =
                "Answers real infiniband-diags on 127.0.0.1 until Ctrl-C. They need ibsim's libumad2sim. Given a scenario (a .toml file) in place of a topology, it runs that first, and perfquery shows its traffic; --set then takes scenario keys.",
        footerHeading = "%nExample:%n",
        footer = {
            "  ibemu serve cluster.topo --config opensm.conf",
            "  ibemu serve incast.toml",
            "  IBSIM_SERVER_NAME=127.0.0.1 ibsim-run iblinkinfo     # in another shell"
        })
public final class ServeCommand implements Subcommand {
    private static final int LAST_CONTROL_PORT = 65_534;
    private static final Map<String, String> KEY_BY_OPTION =
            Map.of("--config", "opensm.config", "--mtu-cap", "fabric.mtu_cap");

    @Mixin
    SubnetArguments subnet = new SubnetArguments();

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "Listen on this UDP port and the next; 0 for any. Default: 7070.")
    int port = 7070;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public int run(Terminal terminal) {
        if (port < 0 || port > LAST_CONTROL_PORT) {
            throw new InputException(
                    Origin.of("--port"), port + " is not a usable port; give one from 0 to " + LAST_CONTROL_PORT);
        }
        CommandSpec given = Objects.requireNonNull(spec);
        String source = given.positionalParameters().get(0).getValue();
        if (source.matches("(?is).*\\.toml(\\.gz)?")) {
            Setup setup = runScenario(Path.of(source), given, terminal);
            serve(setup.cluster().subnet(), setup.testbed().wire()::counters, terminal);
        } else {
            Notes notes = new Notes();
            SubnetManager sm = subnet.start(notes);
            terminal.notes(notes.list());
            serve(sm, DiagnosticsServer.IDLE, terminal);
        }
        return DONE;
    }

    /** The result goes to standard error, so that standard output stays fit for a shell to read. */
    private static Setup runScenario(Path file, CommandSpec given, Terminal terminal) {
        Scenario scenario = Scenario.read(file);
        for (Map.Entry<String, String> option : KEY_BY_OPTION.entrySet()) {
            Object value = given.findOption(option.getKey()).getValue();
            if (value != null) {
                scenario = scenario.with(option.getValue(), value.toString(), Origin.of(option.getKey()));
            }
        }
        for (String assignment : given.findOption("--set").<List<String>>getValue()) {
            scenario = scenario.with(assignment);
        }
        Simulation simulation = new Simulation(ScenarioOptions.withTraffic(scenario));
        RunResult result;
        try (Progress progress = terminal.progress("run")) {
            result = simulation.run(progress::update);
        }
        terminal.notes(result.notes());
        terminal.err().println(ResultText.write(result));
        terminal.err().flush();
        return simulation.setup();
    }

    private void serve(SubnetManager sm, Function<Port, PortCounters> counters, Terminal terminal) {
        try (DiagnosticsServer server =
                DiagnosticsServer.open(sm, counters, port, line -> terminal.notes(List.of(line)))) {
            terminal.out().print("""
                    # Serving until Ctrl-C. In another shell, in a writable folder:
                    export IBSIM_SERVER_NAME=%s
                    export IBSIM_SERVER_PORT=%s
                    # Then put ibsim-run before a tool, as in: ibsim-run iblinkinfo
                    # SIM_HOST names the node that it runs on; the default is the subnet manager's.
                    """.formatted(DiagnosticsServer.ADDRESS, server.port()));
            terminal.out().flush();
            server.serve();
        } catch (IOException e) {
            throw new InputException(
                    Origin.NONE, "cannot use UDP on 127.0.0.1 (" + e.getMessage() + "); check the loopback interface");
        }
    }
}
