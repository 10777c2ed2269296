package io.ibemu.harness.internal.cluster.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.kinds.Workloads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Debian's opensm, started by the very command that ibemu prints. */
final class RealOpenSm implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    final List<String> said = new CopyOnWriteArrayList<>();
    final ExternalManager manager = new ExternalManager(0, PATIENCE, said::add, this::obey);

    private final Path folder;
    private final String flags;
    private final List<Process> started = new CopyOnWriteArrayList<>();
    private String command = "";

    /** @param flags are added to the command */
    RealOpenSm(Path folder, String flags) {
        Prerequisites.program("ibsim-run");
        Prerequisites.program("opensm");
        this.folder = folder;
        this.flags = flags;
    }

    private void obey(String line) {
        command = line;
        startAnother(flags);
    }

    Subnet bringUp(Scenario scenario) {
        return manager.manage(Workloads.resolve(scenario).cluster(), new Notes());
    }

    RunResult run(Scenario scenario) {
        return new Simulation(scenario, null, null, manager).run(fraction -> {});
    }

    void startAnother(String itsFlags) {
        start(command.replace("ibsim-run", "exec ibsim-run") + " " + itsFlags, "opensm" + started.size() + ".out");
    }

    /** What a tool prints that runs in opensm's place. */
    String tool(String line) throws IOException, InterruptedException {
        Prerequisites.program(line.split(" ", 2)[0]);
        Process tool = start(command.substring(0, command.indexOf("ibsim-run")) + "exec ibsim-run " + line, "tool.out");
        assertThat(tool.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as(line)
                .isTrue();
        return Files.readString(folder.resolve("tool.out"));
    }

    void awaitWord(String part) throws InterruptedException {
        for (long ms = 0; ms < PATIENCE.toMillis() && said.stream().noneMatch(line -> line.contains(part)); ms += 10) {
            Thread.sleep(10);
        }
        assertThat(said).anyMatch(line -> line.contains(part));
    }

    /** Ends all without a word to the fabric. */
    void kill() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Override
    public void close() {
        kill();
        manager.close();
    }

    private Process start(String line, String output) {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", line)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(output).toFile());
        builder.environment().put("TMPDIR", folder.toString());
        try {
            Process process = builder.start();
            started.add(process);
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
