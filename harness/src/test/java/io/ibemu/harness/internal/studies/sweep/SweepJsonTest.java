package io.ibemu.harness.internal.studies.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.StoredFormatsTest;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SweepJsonTest {
    @Test
    void aSweepKnowsItsOwnFileOfFormat1() {
        Path file = StoredFormatsTest.fixture("sweep.json");
        assertThat(SweepJson.isOf(file, "51de756194262843db012b66")).isTrue();
        assertThat(SweepJson.isOf(file, "another")).isFalse();
    }
}
