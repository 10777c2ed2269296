package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever stops a run that was told to replace earlier results, they stay whole. */
class SavingTest {
    private static final List<String> FILES =
            List.of("result.json", "scenario.toml", "timelines.csv", "report.html", "run.pcap", "trace.json");

    @TempDir
    Path folder;

    private Path results;

    @BeforeEach
    void saveEarlierResults() throws IOException {
        results = Files.createDirectory(folder.resolve("results"));
        for (String name : FILES) {
            Files.writeString(results.resolve(name), "earlier");
        }
    }

    @AfterEach
    void theyAreWholeAndNoDraftIsLeft() {
        assertThat(results.toFile().list()).containsExactlyInAnyOrderElementsOf(FILES);
        FILES.forEach(name -> assertThat(results.resolve(name)).hasContent("earlier"));
    }

    @Test
    void ctrlC() throws Exception {
        Process run = Programs.start(
                Jvm.ibemu(
                        "run",
                        "--out",
                        results,
                        "--pcap",
                        results.resolve("run.pcap"),
                        "--trace",
                        results.resolve("trace.json"),
                        "--force",
                        "--",
                        "ib_write_bw",
                        "-n",
                        100_000_000),
                folder);
        try {
            while (run.isAlive() && Stream.of(results.toFile().listFiles()).noneMatch(draft -> draft.length() > 1000)) {
                Thread.sleep(20);
            }
        } finally {
            // SIGTERM ends a JVM as SIGINT does, and is not ignored in a background job.
            run.destroy();
        }
        assertThat(Programs.exitCode(run)).isGreaterThan(128);
        assertThat(folder.resolve("err")).content().contains("interrupted; nothing was saved");
    }

    /** A limit on the size of files fails a write halfway, as a full disk does, and needs no root. */
    @ParameterizedTest
    @CsvSource({"--out,''", "--pcap,run.pcap", "--trace,trace.json"})
    void aWriteThatFailsHalfway(String option, String name) throws Exception {
        ProcessBuilder run = Jvm.ibemu("run", option, results.resolve(name), "--force", "--", "ib_write_bw", "-n", 50);
        run.command()
                .addAll(0, List.of(Prerequisites.program("sh").toString(), "-c", "ulimit -f 64; exec \"$@\"", "sh"));
        assertThat(Programs.exitCode(Programs.start(run, folder))).isEqualTo(2);
        assertThat(folder.resolve("out")).content().contains("ib_write_bw");
        assertThat(folder.resolve("err"))
                .content()
                .contains("File too large", "choose another " + option, "Earlier results are whole");
    }

    @Test
    void aFolderThatCannotBeMadeIsRefusedBeforeTheRun() {
        Cli cli = Cli.run("run", "--out", results.resolve("result.json/below"), "--force");
        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.out()).isEmpty();
        assertThat(cli.err()).hasLineCount(1).contains("cannot be written");
    }
}
