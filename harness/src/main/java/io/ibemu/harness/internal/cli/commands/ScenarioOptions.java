package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cli.Syntax;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.FabricSource;
import io.ibemu.harness.internal.input.command.ShellWords;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.input.scenario.Section;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.Commands;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options that choose and change a scenario, for every command that takes one. */
public final class ScenarioOptions {

    private @Nullable Path file;
    private @Nullable Path topology;
    private final List<String> assignments = new ArrayList<>();
    private @Nullable String seed;

    void declare(Syntax syntax) {
        declare(syntax, "Without one, a built-in scenario runs.", "The same seed repeats a run exactly.");
    }

    /** For {@link #cluster}. */
    void declareCluster(Syntax syntax) {
        declare(
                syntax,
                "Its workloads do not run.",
                "It picks keys, QP numbers and the packets that a fault corrupts.");
    }

    private void declare(Syntax syntax, String ofScenario, String ofSeed) {
        syntax.optionalOperand("SCENARIO", Path.class, "A scenario file. " + ofScenario, value -> file = value);
        syntax.option(
                "--topology",
                "FILE",
                Path.class,
                "A topology file, or a shape such as fat-tree:k=8. It replaces the scenario's fabric.",
                value -> topology = value);
        syntax.repeated("--set", "KEY=VALUE", "Changes a scenario key, as in workload.bw.size=4KiB.", assignments);
        syntax.option("--seed", "N", String.class, "The seed. " + ofSeed, value -> seed = value);
    }

    /** The scenario that the options describe, with a workload's command line if any words are given. */
    public Scenario scenario(List<String> command) {
        return FabricSource.withoutLeftOverLink(toVary(command));
    }

    /** The same for a sweep, which may replace the fabric once more. */
    Scenario toVary(List<String> command) {
        Scenario scenario = file != null
                ? Scenario.read(file)
                : topology == null && command.isEmpty() ? Examples.scenario("tour") : Scenario.empty();
        scenario = withTopology(scenario);
        return withChanges(withTraffic(command.isEmpty() ? scenario : withCommand(scenario, command)));
    }

    /** The scenario for a command that brings its own traffic. */
    Scenario cluster() {
        return FabricSource.withoutLeftOverLink(
                withChanges(withTopology(file != null ? Scenario.read(file) : Scenario.empty())));
    }

    private Scenario withTopology(Scenario scenario) {
        return topology == null
                ? scenario
                : scenario.without("fabric.generate")
                        .with("fabric.topology", topology.toString(), Origin.of("--topology"));
    }

    private Scenario withChanges(Scenario original) {
        Scenario scenario = original;
        for (String assignment : assignments) {
            scenario = scenario.with(assignment);
        }
        return seed == null ? scenario : scenario.with("seed", seed, Origin.of("--seed"));
    }

    /** A scenario that has no workload gets a permutation over its hosts. */
    public static Scenario withTraffic(Scenario scenario) {
        return scenario.open().tables("workload").isEmpty()
                ? scenario.withWorkload("permutation", Map.of("pattern", "permutation"), Origin.NONE)
                : scenario;
    }

    /** The command takes the place of the scenario's workloads. If there was one command, it keeps that one's hosts, but not its options. */
    private static Scenario withCommand(Scenario scenario, List<String> words) {
        Origin origin = Origin.of("the command line");
        String line = words.size() == 1 ? words.get(0) : ShellWords.join(words);
        List<Section> old = scenario.open().tables("workload");
        if (old.size() == 1 && old.get(0).has("command")) {
            String workload = "workload." + old.get(0).string("name", "1") + ".";
            return scenario.without(workload + Scenario.OPTION_TABLE).with(workload + "command", line, origin);
        }
        String program =
                Commands.programOf(ToolCommand.parse(new Setting("command", line, origin, Path.of("")), new Notes()));
        return scenario.without("workload").withWorkload(program, Map.of("command", line), origin);
    }
}
