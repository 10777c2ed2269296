package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.testing.Prerequisites;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeScenarioTest {
    @TempDir
    Path folder;

    /** Two hosts write to a third, so each sends for half of the time and waits for the other half. */
    @ParameterizedTest
    @CsvSource({"100, packet, 0", "10000, fast, 0.1"})
    void perfqueryShowsTheWholeRunsTrafficAndWait(long messages, String fidelity, double percent) throws Exception {
        Prerequisites.program("ibsim-run");
        Path scenario = Files.writeString(folder.resolve("incast.toml"), """
                fabric = {generate = "star:hosts=4", link = "4xSDR"}
                hosts.device = "ideal"
                [[workload]]
                name = "bw"
                command = "ib_write_bw -n 1"
                from = "node[1-2]"
                to = "node0"
                """);
        Process server = Jvm.ibemu(
                        "serve",
                        scenario,
                        "--port",
                        0,
                        "--link",
                        "4xQDR",
                        "--mtu-cap",
                        2048,
                        "--set",
                        "workload.bw.command=ib_write_bw -n " + messages,
                        "--set",
                        "fidelity=" + fidelity)
                .start();
        try (BufferedReader printed = server.inputReader()) {
            String port = printed.lines()
                    .filter(line -> line.contains("IBSIM_SERVER_PORT="))
                    .findFirst()
                    .orElseThrow()
                    .substring("export ".length());
            Map<String, Long> sender = perfquery(port, "node1");
            long wireBytes = messages * (65_536 + 16 + 32 * 24);
            assertThat(sender.get("PortXmitPkts")).isCloseTo(32 * messages, withinPercentage(percent));
            assertThat(sender.get("PortXmitData")).isCloseTo(wireBytes / 4, withinPercentage(percent));
            // At QDR a tick is 1 ns, in which four lanes carry four bytes.
            assertThat(sender.get("PortXmitWait")).isCloseTo(wireBytes / 4, withinPercentage(3));
            Map<String, Long> receiver = perfquery(port, "node0");
            assertThat(receiver.get("PortRcvPkts")).isCloseTo(64 * messages, withinPercentage(percent));
            assertThat(receiver).containsEntry("PortXmitWait", 0L);
            assertThat(perfquery(port, "node3")).containsEntry("PortRcvPkts", 0L);
        } finally {
            server.destroyForcibly();
        }
    }

    private Map<String, Long> perfquery(String port, String host) throws IOException, InterruptedException {
        ProcessBuilder tool = new ProcessBuilder(
                "env",
                "IBSIM_SERVER_NAME=127.0.0.1",
                port,
                "SIM_HOST=" + host,
                "ibsim-run",
                Prerequisites.program("perfquery").toString());
        assertThat(Programs.exitCode(Programs.start(tool.directory(folder.toFile()), folder)))
                .isZero();
        return Pattern.compile("(?m)^(\\w+):\\.+(\\d+)$")
                .matcher(Files.readString(folder.resolve("out")))
                .results()
                .collect(Collectors.toMap(match -> match.group(1), match -> Long.valueOf(match.group(2))));
    }
}
