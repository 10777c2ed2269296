package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a release wrote opens whole in this one. */
class EarlierReleasesTest {
    private static final Path RELEASE = StoredFormatsTest.resource("release-0.1.0");
    private static final int ITS_MODEL_VERSION = 1;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"mixed.json", "congested.json"})
    void aResultIsReadWithNothingLost(String name) throws IOException {
        Path file = RELEASE.resolve(name);
        String written = ResultJson.write(ResultJson.read(file));
        String played = "  \"fidelity\": \"packet\",\n  \"played\": \\{[^}]*},\n";
        assertThat(written).containsPattern(played);
        assertThat(written.replaceFirst(played, "")).isEqualTo(Files.readString(file));
    }

    @Test
    void aJournalPrintsAsItDidAndIsVerifiedWithinItsModelVersion() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(RELEASE.resolve("journal.zip"))) {
            copy(zip.getPath("/"), folder);
        }
        Cli replay = Cli.run("replay", folder, "--kind", "drop,fault,moderation");
        assertThat(replay.exitCode()).isZero();
        assertThat(replay.out())
                .startsWith(Files.readString(RELEASE.resolve("journal.txt")))
                .contains(Simulation.MODEL_VERSION == ITS_MODEL_VERSION ? "Verified: " : "Not verified: model version");
    }

    /** The runs of another model version are not reused, but they stay. */
    @Test
    void aSweepResumesWithinItsModelVersionAndKeepsItsRuns() throws IOException {
        copy(RELEASE.resolve("sweep"), folder);
        Cli sweep = Cli.run(
                "sweep",
                RELEASE.resolve("mixed.toml"),
                "--vary",
                "hosts.cq.moderation=off,rdma_dim",
                "--seeds",
                2,
                "--out",
                folder);

        if (Simulation.MODEL_VERSION == ITS_MODEL_VERSION) {
            assertThat(sweep.exitCode()).isZero();
            assertThat(sweep.err()).contains("4 of 4 runs are already in");
        } else {
            assertThat(sweep.err()).contains("an earlier result is here");
        }
        for (Path file : filesIn(RELEASE.resolve("sweep"))) {
            assertThat(folder.resolve(RELEASE.resolve("sweep").relativize(file)))
                    .hasSameBinaryContentAs(file);
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        for (Path file : filesIn(from)) {
            Path copy = to.resolve(from.relativize(file).toString());
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
    }

    private static List<Path> filesIn(Path top) throws IOException {
        try (Stream<Path> all = Files.walk(top)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
