package io.ibemu.harness.internal.cluster.live.program;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import io.ibemu.harness.internal.cluster.live.link.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class PreloadTest {
    private final Path sources = Prerequisites.root().resolve("harness/src/main/c");

    @Test
    void listsEverySource() {
        assertThat(Preload.SOURCES).containsExactlyInAnyOrder(sources.toFile().list());
    }

    @Test
    void bothSidesNumberTheCallsAlike() throws IOException {
        String names =
                Files.readString(sources.resolve("protocol.h")).replaceFirst("(?s).*enum verb \\{(.*?)}.*", "$1");
        assertThat(names.strip().split(",\\s*"))
                .containsExactly(Arrays.stream(Verb.values()).map(Verb::name).toArray(String[]::new));
    }
}
