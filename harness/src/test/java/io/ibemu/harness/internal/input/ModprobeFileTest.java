package io.ibemu.harness.internal.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.core.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ModprobeFileTest {
    private final Notes notes = new Notes();

    private List<String> read(String text) {
        return ModprobeFile.read(new TextFile("ib.conf", text), notes).stream()
                .map(Object::toString)
                .toList();
    }

    @Test
    void readsOptionsAsPeopleTypeThem() {
        assertThat(
                        read(
                                "$ cat ib.conf\r\nalias ib0 ib_ipoib\r\n\r\nOPTIONS  ib0\tsend-queue-size = 256 \\\r\n  debug # why\r\noptions hfi1 krcvqs=\"2,2\""))
                .containsExactly("ib_ipoib send_queue_size=256", "ib_ipoib debug=", "hfi1 krcvqs=2,2");
    }

    @Test
    void refusesAnotherKindOfFile() {
        assertThatThrownBy(() -> read("lmc 0\nqos TRUE"))
                .hasMessageStartingWith("ib.conf:1: this is not a modprobe.d file");
    }

    @Test
    void loadsEveryPublishedFileAndRunsNothing() throws IOException {
        List<String> settings = new ArrayList<>();
        try (Stream<Path> files = Files.list(Prerequisites.shared("public/modprobe"))) {
            files.forEach(file -> settings.addAll(
                    read(TextFile.read(file, TextFile.SMALL_LIMIT_BYTES).text())));
        }
        assertThat(settings)
                .contains(
                        "ib_ipoib recv_queue_size=8192",
                        "hfi1 cap_mask=0x4c09a09cbba",
                        "ko2iblnd credits=1024",
                        "ib_ipoib lro=1");
        assertThat(notes.list()).singleElement().asString().contains("the install line is ignored");
    }

    @Property
    void damagedTextGivesSettingsOrAnInputError(@ForAll String junk, @ForAll @IntRange(max = 30) int at) {
        String text = new StringBuilder("options ib_ipoib a=1 b=\"2\" \\\nc\n")
                .insert(at, junk)
                .toString();
        try {
            assertThat(read(text)).allMatch(setting -> setting.contains("="));
        } catch (InputException e) {
            assertThat(e).hasMessageStartingWith("ib.conf:");
        }
    }
}
