package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.mad.ManagementAgents;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.harness.internal.cli.Subcommand;
import io.ibemu.harness.internal.cli.Syntax;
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
import java.util.List;
import java.util.Optional;

/** {@code ibemu serve}. */
public final class ServeCommand implements Subcommand {
    private final SubnetArguments subnet = new SubnetArguments();
    private final PortOption port = new PortOption();

    @Override
    public void declare(Syntax syntax) {
        syntax.describe(
                "Answers real infiniband-diags on 127.0.0.1 until Ctrl-C. They need ibsim's libumad2sim. Given a scenario (a .toml file) in place of a topology, it runs that first, and perfquery shows its traffic; --set then takes scenario keys.");
        syntax.examples(
                "Example:",
                "ibemu serve cluster.topo --config opensm.conf",
                "ibemu serve incast.toml",
                "IBSIM_SERVER_NAME=127.0.0.1 ibsim-run iblinkinfo     # in another shell");
        subnet.declare(syntax);
        port.declare(syntax);
    }

    @Override
    public int run(Terminal terminal) {
        Optional<Scenario> scenario = subnet.scenario();
        if (scenario.isPresent()) {
            Setup setup = runScenario(scenario.get(), terminal);
            Wire wire = setup.testbed().wire();
            serve((SubnetManager) wire.subnet(), wire.agents(setup.ledger()::counters), terminal);
        } else {
            Notes notes = new Notes();
            SubnetManager sm = subnet.start(notes);
            terminal.notes(notes.list());
            serve(sm, CoreModule.managementAgents(sm, idle -> new PortCounters()), terminal);
        }
        return DONE;
    }

    /** The result goes to standard error, so that standard output stays fit for a shell to read. */
    private static Setup runScenario(Scenario scenario, Terminal terminal) {
        Simulation simulation = new Simulation(ScenarioOptions.withTraffic(scenario));
        RunResult result;
        try (Progress progress = terminal.progress("run", simulation.inFullCause())) {
            result = simulation.run(progress::update);
        }
        terminal.notes(result.notes());
        terminal.err().println(ResultText.write(result));
        terminal.err().flush();
        return simulation.setup();
    }

    private void serve(SubnetManager sm, ManagementAgents agents, Terminal terminal) {
        try (DiagnosticsServer server =
                DiagnosticsServer.open(sm, agents, port.number(), line -> terminal.notes(List.of(line)))) {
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
            throw DiagnosticsServer.unusable(e);
        }
    }
}
