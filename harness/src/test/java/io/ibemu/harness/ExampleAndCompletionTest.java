package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExampleAndCompletionTest {
    @Test
    void everyListedExampleIsDescribedAndCanBeSetUp() {
        String list = Cli.run("example").out();
        assertThat(Examples.names()).contains("tour", "tavor-mtu");
        for (String name : Examples.names()) {
            assertThat(list).containsPattern("\n" + name + " +\\w");
            Scenario scenario = Scenario.parse(Cli.run("example", name).out(), name);
            assertThat(new Simulation(scenario).setup().jobs()).as(name).isNotEmpty();
        }
    }

    @Test
    void aPipedScenarioFindsItsFilesInTheWorkingDirectory(@TempDir Path folder)
            throws IOException, InterruptedException {
        Files.writeString(folder.resolve("opensm.conf"), "enable_quirks TRUE\n");
        Process run = Jvm.ibemu("run", "/dev/stdin")
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (OutputStream in = run.getOutputStream()) {
            in.write("opensm.config = 'opensm.conf'".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(run.waitFor()).isZero();
    }

    @Test
    void suggestsTheNearestExample() {
        Cli cli = Cli.run("example", "tuor");
        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).contains("did you mean 'tour'?");
    }

    @ParameterizedTest
    @CsvSource({"swe, sweep", "sweep --va, --vary", "sweep --on sl, slurm", "example tou, tour"})
    void bashCompletes(String typed, String completed, @TempDir Path folder) throws IOException {
        Path script = Files.writeString(
                folder.resolve("completion"), Cli.run("completion").out());
        String press = """
                source "$1"; COMP_LINE="ibemu $2"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_ibemu 2>/dev/null; echo "${COMPREPLY[@]}"
                """;
        Process bash = new ProcessBuilder(
                        Prerequisites.program("bash").toString(), "-c", press, "-", script.toString(), typed)
                .start();
        assertThat(bash.getInputStream()).asString(StandardCharsets.UTF_8).isEqualToIgnoringWhitespace(completed);
    }
}
