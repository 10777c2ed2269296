package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code IBEMU_PLUGINS} names, in a process that is started as the launcher starts it. */
class PluginJarsTest {
    private static final String TOOL = """
            import io.ibemu.harness.internal.input.command.*;
            import io.ibemu.harness.internal.workloads.*;
            import io.ibemu.harness.internal.input.*;
            import java.util.List;

            public class Late implements Tool {
                public List<String> commands() { return List.of("late"); }

                public WorkloadPlan read(ToolCommand command, WorkloadTable table) {
                    return context -> new Workload(context) {
                        public void start() { throw new IllegalStateException("mine"); }
                        public double progress() { return 0; }
                        public String waitingFor() { return ""; }
                    };
                }
            }
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void makeJars() throws IOException {
        Path classes = folder.resolve("classes");
        Path source = Files.writeString(folder.resolve("Late.java"), TOOL);
        tool(
                "javac",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString(),
                source.toString());
        jar("bare.jar", classes);
        Files.writeString(
                Files.createDirectories(classes.resolve("META-INF/services"))
                        .resolve("io.ibemu.harness.internal.workloads.Tool"),
                "Late # a comment\n");
        jar("late.jar", classes);
        jar("copy.jar", classes);
        Files.copy(
                folder.resolve("late.jar"),
                Files.createDirectory(folder.resolve("lib")).resolve("late.jar"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            late.jar:absent.jar | absent.jar is not there
            Late.java           | Late.java cannot be read as a jar
            bare.jar            | bare.jar has no plug-in
            late.jar:copy.jar   | both late.jar and copy.jar have the plug-in Late
            """)
    void aBadEntryIsNamedByACommandThatNeedsNoPlugIn(String plugins, String message) throws Exception {
        assertThat(run(plugins, "route", "star:hosts=2")).isEqualTo(2);
        assertThat(folder.resolve("err")).content().startsWith("ibemu: IBEMU_PLUGINS: " + message);
    }

    @Test
    void aJarIsNotReplacedEvenByForce() throws Exception {
        byte[] jar = Files.readAllBytes(folder.resolve("late.jar"));
        assertThat(run("late.jar", "run", "--trace", "./late.jar", "--force", "--", "ib_write_bw", "-n", "20"))
                .isEqualTo(2);
        assertThat(folder.resolve("err")).content().contains("an input of the run");
        assertThat(folder.resolve("late.jar")).hasBinaryContent(jar);
    }

    @Test
    void aJarBesideAPlugInIsItsLibrary() throws Exception {
        assertThat(run("classes:bare.jar:./classes:", "route", "star:hosts=2")).isZero();
        assertThat(folder.resolve("err")).content().startsWith("note: IBEMU_PLUGINS: bare.jar names no plug-in");
    }

    @Test
    void codeThatAPlugInLeftOnTheEventLoopIsItsOwn() throws Exception {
        assertThat(run("lib/*", "run", "--", "late")).isEqualTo(2);
        assertThat(folder.resolve("err"))
                .content()
                .contains("a plug-in of lib/late.jar failed with java.lang.IllegalStateException: mine", "Late.java:11")
                .doesNotContain("\tat ");
    }

    private static int run(String plugins, Object... args) throws IOException, InterruptedException {
        String path = plugins.replace(":", File.pathSeparator);
        ProcessBuilder builder = Jvm.ibemu(args).directory(folder.toFile());
        List<String> command = builder.command();
        int classPath = command.indexOf("-cp") + 1;
        command.set(classPath, command.get(classPath) + File.pathSeparator + path);
        builder.environment().put("IBEMU_PLUGINS", path);
        return Programs.exitCode(Programs.start(builder, folder));
    }

    private static void jar(String name, Path classes) {
        tool("jar", "cf", folder.resolve(name).toString(), "-C", classes.toString(), ".");
    }

    private static void tool(String name, String... args) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, args))
                .isZero();
    }
}
