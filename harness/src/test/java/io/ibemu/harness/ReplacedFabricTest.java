package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A scenario's {@code fabric.link}, once the command line has replaced its fabric. */
class ReplacedFabricTest {
    @TempDir
    Path folder;

    private Path scenario;
    private Path rated;

    @BeforeEach
    void writeFiles() throws IOException {
        scenario = Files.writeString(folder.resolve("s.toml"), """
                fabric = { generate = "star:hosts=2", link = "4xSDR" }
                hosts.device = "ideal"
                workload = [{ command = "ib_write_bw -n 20" }]
                """);
        rated = Files.writeString(folder.resolve("rated.net"), "Hca 1 \"a\"\n[1] \"b\"[1] e=2\nHca 1 \"b\"\n");
    }

    private static String out(Object... args) {
        Cli run = Cli.run(args);
        assertThat(run.exitCode()).as(run.err()).isZero();
        return run.out();
    }

    @Test
    void whatARunSavesRunsAgainWithTheSameResult() {
        Path saved = folder.resolve("out");
        Path journal = folder.resolve("journal");
        String result = out("run", scenario, "--topology", rated, "--out", saved, "--journal", journal);
        assertThat(result).contains("4xEDR");
        assertThat(out("run", saved.resolve("scenario.toml"))).isEqualTo(result);
        assertThat(out("replay", journal)).containsIgnoringCase("verified");
    }

    @Test
    void theRateStillServesAFileThatLacksRates() throws IOException {
        Path slurm = Files.writeString(folder.resolve("topology.conf"), "SwitchName=s Nodes=n[1-2]\n");
        assertThat(out("run", scenario, "--topology", slurm)).contains("4xSDR");
    }

    @Test
    void eachRunOfASweepGoesByItsOwnFabric() {
        assertThat(out("sweep", scenario, "--topology", rated, "--vary=hosts.cores=2,4", "--seeds=1"))
                .containsPattern(" 9\\d\\.\\d");
        assertThat(out(
                        "sweep",
                        scenario,
                        "--topology",
                        rated,
                        "--vary=fabric.topology=star:hosts=2," + rated,
                        "--seeds=1"))
                .containsPattern("star:hosts=2 .* 7\\.\\d")
                .containsPattern("rated.net .* 9\\d\\.\\d");
    }

    @Test
    void aRateFromTheCommandLineIsNotPassedOver() {
        Cli run = Cli.run("run", scenario, "--topology", rated, "--set", "fabric.link=4xSDR");
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("4xSDR would not apply");
    }
}
