package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code exec} does around its program. */
class ExecCommandTest {
    @TempDir
    Path folder;

    @Test
    void needsAProgram() {
        Cli run = Cli.run("exec");
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("give the program after --");
    }

    @Test
    void endsWithItsProgramsCodeAndLeavesNothing() throws Exception {
        Cli run = Exec.run(Exec.command(folder, "--", "sh", "-c", """
                stat -c %a "$IBEMU_CLUSTER"
                [ -d /sys/class/infiniband ] && exec 3>&1 4>&1 && (ls /sys/class/infiniband >&3)
                env -i sleep 600 & echo $! >left
                exit 7
                """));
        assertThat(run.exitCode()).isEqualTo(7);
        assertThat(run.out()).isEqualTo("700\nmlx5_0\n");
        assertThat(run.err()).containsOnlyOnce("times under exec are this machine's");
        assertThat(isAlive("left")).isFalse();
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    @Tag("slow")
    @Timeout(60)
    void leavesNothingEvenWhenItIsKilled() throws Exception {
        Process jvm = Exec.command(folder, "--", "sh", "-c", "echo $$ >left; echo; exec sleep 600")
                .start();
        assertThat(jvm.getInputStream().read()).isEqualTo('\n');
        assertThat(isAlive("left")).isTrue();
        jvm.destroyForcibly();
        while (folder.resolve("tmp").toFile().list().length > 0) {
            Thread.sleep(20);
        }
        assertThat(isAlive("left")).isFalse();
    }

    @ParameterizedTest
    @Tag("slow")
    @CsvSource(delimiter = '|', textBlock = """
            CC           | no-such-cc | true            | there is no 'no-such-cc'; exec needs a C compiler
            IBEMU_CFLAGS | -nostdinc  | true            | infiniband/verbs.h
            IBEMU_HOST   | nod1       | true            | did you mean 'node1'
            IBEMU_HOST   | node1      | no-such-program | cannot run 'no-such-program'
            """)
    void saysWhatIsMissing(String variable, String value, String program, String message) throws Exception {
        ProcessBuilder builder = Exec.command(folder, "--", program);
        builder.environment().put(variable, value);
        Cli run = Exec.run(builder);
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains(message).doesNotContain("\tat ");
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }

    /** The launcher lists the open files. */
    @Test
    @Tag("slow")
    void theProgramStartsAsItWouldWithoutJava() throws Exception {
        Files.writeString(folder.resolve("lines"), "first\nsecond\n");
        ProcessBuilder builder =
                Exec.command(folder, "--", "grep", "-h", "^SigBlk\\|^second", "/proc/self/status", "/dev/fd/7");
        builder.command().add(1, "-Dibemu.descriptors= 7");
        builder.command().addAll(0, List.of("sh", "-c", "exec \"$@\" 7<lines", "sh"));
        assertThat(Exec.run(builder).out()).matches("SigBlk:\\s+0+\\nsecond\\n");
    }

    @Test
    @Tag("slow")
    @Timeout(60)
    void aProgramThatHandlesASignalKeepsItsCluster() throws Exception {
        Process jvm = Exec.command(folder, "--", "sh", "-c", """
                trap 'cat /sys/class/infiniband/mlx5_0/ports/1/state; exit 9' TERM
                sleep 0.5; echo
                while :; do sleep 0.1; done
                """).start();
        assertThat(jvm.getInputStream().read()).isEqualTo('\n');
        jvm.toHandle().destroy();
        assertThat(jvm.getInputStream()).hasContent("4: ACTIVE\n");
        assertThat(Programs.exitCode(jvm)).isEqualTo(9);
    }

    /** A zombie has no memory. */
    private boolean isAlive(String pidFile) throws IOException {
        Path status = Path.of("/proc", Files.readString(folder.resolve(pidFile)).strip(), "status");
        try {
            return Files.readString(status).contains("VmSize");
        } catch (IOException gone) {
            return false;
        }
    }
}
