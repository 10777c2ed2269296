package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.ibemu.core.Origin;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each module brings its own drivers' constants, and only here are all of them on the class path. */
class BuiltInProfilesTest {
    @ParameterizedTest
    @ValueSource(strings = {"verbs-cq", "ipoib", "hfi1", "harness"})
    void everyConstantExistsAndNamesItsSourceOrIsAnEstimate(String module) throws IOException {
        try (Stream<Path> files = Files.walk(Prerequisites.root().resolve(module + "/src/main/resources"))) {
            List<String> lines = files.filter(file -> file.toString().endsWith(".profile"))
                    .flatMap(file -> TextFile.read(file, TextFile.SMALL_LIMIT_BYTES)
                            .text()
                            .lines())
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
            assertThat(lines).hasSizeGreaterThan(10).allMatch(line -> line.matches("[a-z0-9_.]+ =.*# \\S.*"));
            List<DeviceProfile.Constant> constants = lines.stream()
                    .map(line -> new DeviceProfile.Constant(line.substring(0, line.indexOf(' ')), "", "", Origin.NONE))
                    .toList();
            assertThatNoException()
                    .isThrownBy(() ->
                            new DeviceProfiles().named("ideal", Origin.NONE).with("all", constants));
        }
    }
}
