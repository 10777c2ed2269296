package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Input past a limit of docs/limits.md is refused before it costs much. */
class LimitsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            command = 'ib_write_bw -q 8192 -t 1 -r 1';from = 'node[1-199]' | limits are 1048576
            command = 'ib_send_bw -q 512';from = 'node[1-199]'             | and 33554432
            command = 'mpirun -np 65536 osu_mbw_mr -W 256'                 | limit is 4194304
            command = 'mpirun -np 4097 osu_alltoall'                       | 4096 ranks
            command = 'mpirun -np 65537 osu_allreduce'                     | to 65536
            command = 'fio --name=a --numjobs=4096';from = 'node[1-33]'             | limit is 131072
            command = 'ib_write_bw -n 99999999999999999999'                | to 100000000
            pattern = 'uniform';window = 1024;rounds = 1024                | limit is 1048576
            pattern = 'incast';size = '2GiB'                               | below 2GiB
            pattern = 'incast';on = 'node[0-999][0-999]'                   | 100000 names
            """)
    void aWorkloadThatIsTooLarge(String keys, String limit) throws IOException {
        assertRefused(
                "fabric.generate = 'fat-tree:k=48,levels=2'\n[[workload]]\n" + keys.replace(';', '\n'),
                "big.toml:",
                limit);
    }

    @Test
    void aScenarioThatIsTooLarge() throws IOException {
        assertRefused("# a remark\n".repeat(100_000), "big.toml: ", "1 MiB");
        assertRefused("[[workload]]\n".repeat(4097), "big.toml:4097: ", "4096 [[workload]]");
        assertRefused("[[fault]]\n".repeat(4097), "big.toml:4097: ", "4096 [[fault]]");
        assertRefused("a = " + "[".repeat(100_000), "big.toml:1: ", "16");
        assertRefused(
                IntStream.range(0, 1001)
                        .mapToObj(i -> "hosts.mlx5_core.p" + i + " = 1\n")
                        .collect(Collectors.joining()),
                "big.toml:1001: ",
                "1000 module parameters");
    }

    @Test
    void aFileThatUnpacksPastItsLimitIsRefusedInASmallHeap() throws IOException, InterruptedException {
        Path mebibyte = folder.resolve("part.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(mebibyte))) {
            byte[] lines = new byte[1 << 20];
            Arrays.fill(lines, (byte) '\n');
            out.write(lines);
        }
        Path file = folder.resolve("big.topo.gz");
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int i = 0; i < 257; i++) {
                Files.copy(mebibyte, out);
            }
        }
        ProcessBuilder ibemu = Jvm.ibemu("check", file).redirectErrorStream(true);
        ibemu.command().add(1, "-Xmx32m");
        Process process = ibemu.start();
        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("big.topo.gz: larger than the limit of 256 MiB");
        assertThat(process.waitFor()).isEqualTo(2);
    }

    @Test
    void aWrongFileGivesNeitherEndlessNotesNorEndlessMessages() throws IOException {
        Path modprobe = Files.writeString(folder.resolve("ib.conf"), "options a b=1\n" + "stray\n".repeat(5000));
        Cli noted = Cli.run("run", "--set", "hosts.modprobe=" + modprobe, "--", "ib_write_lat -n 1");
        assertThat(noted.err().lines().filter(line -> line.contains("ib.conf")))
                .hasSize(1001)
                .last()
                .asString()
                .contains("ib.conf:1002: after 1000 notes");
        assertThat(noted.err()).contains("note: device ");

        Cli refused = Cli.run("run", "--set", "fabric.link_delay=" + "9".repeat(100_000));
        assertThat(refused.err()).hasSizeLessThan(1000).contains("--set fabric.link_delay=99", "is not a duration");
    }

    @Test
    void aWorkloadThatStartsPastTheTimeLimitSaysSo() {
        assertThat(Runs.run(Runs.scenario("time_limit = '1ms'\n[[workload]]\ncommand = 'fio --name=a'\nstart = '2ms'"))
                        .workloads()
                        .get(0)
                        .error())
                .endsWith("it starts only at 2 ms");
    }

    private void assertRefused(String scenario, String place, String limit) throws IOException {
        Cli cli = Cli.run("run", Files.writeString(folder.resolve("big.toml"), scenario));
        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).hasLineCount(1).contains(place, limit);
    }
}
