package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scenario and the files that it names mean the same however they were saved. */
class SavedFilesTest {
    private static final Path CLEAN = StoredFormatsTest.fixture("scenario.toml");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"\r", "\r\n", " \t\n\n"})
    void withOtherLineEnds(String lineEnd) throws IOException {
        assertThat(digest(saved("", text -> "\uFEFF" + text.replace("\n", lineEnd))))
                .isEqualTo(digest(CLEAN));
    }

    @Test
    void withAProfileQuotedAndInCapitals() throws IOException {
        assertThat(digest(saved(
                        ".profile",
                        text -> text.replaceAll("= (.*)", "= \"$1\"")
                                .replace("cycles\"", "Cycles\"")
                                .replace("0x", "0X"))))
                .isEqualTo(digest(CLEAN));
    }

    @Test
    void anEmptyFileOfSettingsGetsANote() throws IOException {
        assertThat(Runs.finished(Scenario.read(saved(".conf", text -> ""))).notes())
                .anyMatch(note -> note.contains("opensm.conf: is empty"))
                .anyMatch(note -> note.contains("ib.conf: is empty"));
    }

    private Path saved(String suffix, UnaryOperator<String> change) throws IOException {
        Files.createDirectory(folder.resolve("files"));
        try (Stream<Path> files = Files.walk(CLEAN.getParent())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String text = Files.readString(file);
                Files.writeString(
                        folder.resolve(CLEAN.getParent().relativize(file)),
                        file.toString().endsWith(suffix) ? change.apply(text) : text);
            }
        }
        return folder.resolve("scenario.toml");
    }

    private static String digest(Path scenario) {
        return Runs.finished(Scenario.read(scenario)).digest();
    }
}
