package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Tsv;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Simulation;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Digests are comparable within one model version. A change that moves one raises {@code Simulation.MODEL_VERSION}, and
 * adds that version's rows to {@code digests.tsv}. Rows are never edited.
 */
class ModelVersionTest {
    /** A version without rows fails the test, which then has no arguments. */
    static Stream<Arguments> pinned() {
        return Tsv.read(StoredFormatsTest.resource("digests.tsv")).stream()
                .filter(row -> row.intValue("model_version") == Simulation.MODEL_VERSION)
                .map(row -> Arguments.of(row.text("scenario"), row.text("digest")));
    }

    @ParameterizedTest
    @MethodSource("pinned")
    void aScenarioKeepsItsDigest(String scenario, String digest) {
        assertThat(Runs.finished(Scenario.read(StoredFormatsTest.resource(scenario)))
                        .digest())
                .as("the digest of %s; if the model was meant to change, raise its version", scenario)
                .isEqualTo(digest);
    }
}
