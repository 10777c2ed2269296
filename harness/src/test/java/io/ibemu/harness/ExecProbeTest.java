package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The cases of the probe in {@code src/test/c}: checked data, broken rules, and processes that die, fork or run wild. */
@Tag("slow")
class ExecProbeTest {
    private static final String CASES =
            "data atomics datagrams threads rights unmapped masks overrun full_queues cq_events"
                    + " shared_slots absent killed crashed forked scribbled last_thread";

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> underTheSanitizers() throws Exception {
        List<String> commands = commands("stopped");
        return Exec.eachSucceeds(Exec.sanitized(compiled(commands)), commands, command -> "^running \\w+\\n$");
    }

    /** A process that is not dumpable keeps its memory file from all but a privileged root. */
    @TestFactory
    Stream<DynamicTest> whereItsMemoryFileIsForbidden() throws Exception {
        List<String> commands = commands("unreachable");
        ProcessBuilder builder = compiled(commands);
        builder.environment().put("PROBE_FORBIDS_ACCESS", "1");
        if (Programs.output(folder, "id", List.of("-u")).equals("0\n")) {
            builder.command()
                    .addAll(0, List.of(Prerequisites.program("setpriv").toString(), "--bounding-set=-sys_ptrace"));
        }
        Stream<DynamicTest> tests = Exec.eachSucceeds(builder, commands, command -> "^running \\w+\\n$");
        assertThat(folder.resolve("err"))
                .content()
                .contains("it has damaged a work ring", "it has stood still for 5 s");
        return tests;
    }

    private static List<String> commands(String further) {
        return Arrays.stream((CASES + " " + further).split(" "))
                .map(name -> "./probe " + name)
                .toList();
    }

    private ProcessBuilder compiled(List<String> commands) throws Exception {
        ProcessBuilder builder = Exec.ofEach(folder, commands);
        Programs.output(
                folder,
                "sh",
                List.of(
                        "-c",
                        "cc -O1 -Wall -Wextra -Werror \"$0\"/*.c -o \"$1\" -libverbs -pthread",
                        Prerequisites.root().resolve("harness/src/test/c").toString(),
                        folder.resolve("probe").toString()));
        return builder;
    }
}
