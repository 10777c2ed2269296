package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs {@code ibemu exec} in a folder of a test's. */
final class Exec {
    private static final String STRICT = "-Wall -Wextra -Werror";
    static final String SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all";

    private Exec() {}

    /** Its temporary folder is {@code tmp}. All tests share one cache. */
    static ProcessBuilder command(Path folder, Object... args) throws IOException {
        Prerequisites.program("cc");
        Prerequisites.require(
                Files.exists(Path.of("/usr/include/infiniband/verbs.h")), "libibverbs-dev is not installed");
        ProcessBuilder builder =
                Jvm.ibemu(Stream.concat(Stream.of("exec"), Stream.of(args)).toArray());
        builder.command().add(1, "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
        builder.environment()
                .put(
                        "XDG_CACHE_HOME",
                        Prerequisites.root().resolve("harness/target/cache").toString());
        builder.environment().put("IBEMU_CFLAGS", STRICT);
        builder.environment().remove("IBEMU_HOST");
        return builder.directory(folder.toFile());
    }

    static Cli run(ProcessBuilder builder) throws IOException, InterruptedException {
        Path folder = builder.directory().toPath();
        int exitCode = Programs.exitCode(Programs.start(builder, folder));
        return new Cli(exitCode, Files.readString(folder.resolve("out")), Files.readString(folder.resolve("err")));
    }

    /** Has the library built with the sanitizers, whose runtime each command must then load first. */
    static ProcessBuilder sanitized(ProcessBuilder builder) throws IOException, InterruptedException {
        String runtime = Programs.output(builder.directory().toPath(), "cc", List.of("-print-file-name=libasan.so"));
        Prerequisites.require(Files.exists(Path.of(runtime.strip())), "the compiler has no AddressSanitizer");
        builder.environment().put("IBEMU_CFLAGS", STRICT + " " + SANITIZERS);
        builder.environment().put("ASAN_OPTIONS", "detect_leaks=0");
        builder.command()
                .addAll(
                        builder.command().indexOf("--") + 1,
                        List.of("sh", "-c", "LD_PRELOAD=" + runtime.strip() + ":$LD_PRELOAD exec \"$@\"", "sh"));
        return builder;
    }

    /** One cluster for several shell commands, which run in turn and may use {@code pair}. */
    static ProcessBuilder ofEach(Path folder, List<String> commands, Object... options) throws IOException {
        StringBuilder script = new StringBuilder(
                Files.readString(Prerequisites.root().resolve("harness/src/test/resources/exec/pair.sh")));
        for (int i = 0; i < commands.size(); i++) {
            script.append("name=%d; (%s) >$name.out 2>&1; echo $? >$name.code%n".formatted(i, commands.get(i)));
        }
        Files.writeString(folder.resolve("each.sh"), script);
        return command(
                folder,
                Stream.concat(Stream.of(options), Stream.of("--", "sh", "each.sh"))
                        .toArray());
    }

    /** A test for each of those commands: it has succeeded, and printed what is expected of it. */
    static Stream<DynamicTest> eachSucceeds(
            ProcessBuilder ofEach, List<String> commands, Function<String, String> pattern)
            throws IOException, InterruptedException {
        Cli whole = run(ofEach);
        assertThat(whole.exitCode()).as(whole.err()).isZero();
        Path folder = ofEach.directory().toPath();
        List<DynamicTest> tests = new ArrayList<>();
        for (int i = 0; i < commands.size(); i++) {
            String command = commands.get(i);
            String output = Files.readString(folder.resolve(i + ".out"), StandardCharsets.ISO_8859_1);
            String code = Files.readString(folder.resolve(i + ".code")).strip();
            tests.add(DynamicTest.dynamicTest(command, () -> {
                assertThat(code).as(command + "\n" + output + whole.err()).isEqualTo("0");
                assertThat(output).as(command).containsPattern(pattern.apply(command));
            }));
        }
        return tests.stream();
    }
}
