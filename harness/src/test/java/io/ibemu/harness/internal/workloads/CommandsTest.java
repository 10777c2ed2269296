package io.ibemu.harness.internal.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Origin;
import io.ibemu.harness.Cli;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.workloads.kinds.Workloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    @Test
    void aToolOnTheClassPathIsFoundByItsName() {
        Cli cli = Cli.run("run", "--json", "--", "/bin/usleep", "-v", "--mic", 7);
        assertThat(cli.json().get("simulated_ns").getAsLong()).isEqualTo(7000);
        assertThat(cli.err()).contains("usleep -v is ignored");
    }

    @Test
    void itIsSuggestedForANearMiss() {
        assertThat(Cli.run("run", "--", "uslep").err()).contains("did you mean 'usleep'?");
    }

    @Test
    void noTwoToolsAnswerToOneName() {
        assertThat(Tools.ALL.stream().flatMap(tool -> tool.commands().stream()))
                .contains("ping", "fio")
                .doesNotHaveDuplicates();
    }

    @Test
    void aToolNamesTheFilesThatItReads(@TempDir Path folder) throws IOException {
        Path job = Files.writeString(
                folder.resolve("job.fio"), "[a]\r\n  INCLUDE  more.fio ; why\r\ninclude absent.fio\r\n");
        Path more = Files.writeString(folder.resolve("more.fio"), "include job.fio\n");
        assertThat(Workloads.filesOf(new Setting("workload.w.command", "fio --bs=4k job.fio", Origin.NONE, folder)))
                .containsExactly(job, more);
        assertThat(Workloads.filesOf(new Setting("workload.w.command", "usleep --from=job.fio", Origin.NONE, folder)))
                .containsExactly(job);
        assertThat(Workloads.filesOf(new Setting("workload.w.goal", "more.fio", Origin.NONE, folder)))
                .containsExactly(more);
    }
}
