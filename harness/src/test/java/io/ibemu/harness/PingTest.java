package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ping's options, and how a command line chooses hosts and interfaces. */
class PingTest {
    @ParameterizedTest
    @CsvSource({
        "ping, 10, 9000",
        "ping -c 3 -i 0.2 -W 0, 3, 400",
        "ping -w 2 -i 0.5, 4, 2000",
        "ping -w 30 -c 3, 3, 2000",
        "ping -c 5 -l 3, 5, 2000",
        "ping -c 2000 -i 1.5, 2000, 2998500",
        "ping -f -c 20, 20, 0",
        "ping -f -i 0.01 -c 20, 20, 190",
        "ping -i 0.0009 -c 20, 20, 0",
        "ping -A -c 20, 20, 0",
        "ping -f -l 3 -c 66000 -s 0, 66000, -1",
        "timeout 12.5 ping, 13, 12500"
    })
    void itSendsAndEndsAsTheRealOneDoes(String command, long echoes, long endMs) {
        RunResult result = Runs.finished(scenario(command));
        assertThat(Runs.row(result, 0).messages()).isEqualTo(echoes);
        if (endMs >= 0) {
            assertThat(result.simulatedNs() / 1_000_000).isEqualTo(endMs);
            assertThat(Runs.row(result, 0).extras()).containsEntry("lost_percent", 0.0);
        } else {
            assertThat(Runs.row(result, 0).latency().maxNs()).isLessThan(1e6);
        }
    }

    /** The cable is out from 1.5 s to 4.5 s. */
    @ParameterizedTest
    @CsvSource({"-w 6, 3, 50, 6000", "-c 4, 2, 50, 4000", "-c 4 -W 30, 2, 50, 4000", "-c 3 -w 30, 3, 50, 5000"})
    void aDeadlineKeepsItSendingThroughAnOutage(String options, long answered, double lostPercent, long endMs) {
        RunResult result =
                Runs.finished(withFault("ping " + options, "at = '1.5s'\nfor = '3s'"), "fabric.sweep_delay=100ms");
        assertThat(Runs.row(result, 0).messages()).isEqualTo(answered);
        assertThat(Runs.row(result, 0).extras()).containsEntry("lost_percent", lostPercent);
        assertThat(result.simulatedNs() / 1_000_000).isEqualTo(endMs);
    }

    @Test
    void tooFewRepliesByTheDeadlineFail() {
        RunResult result = Runs.run(scenario("ping -c 5 -w 2"));
        assertThat(result.workloads().get(0).error()).contains("only 2 of the 5 replies");
        assertThat(Runs.row(result, 0).messages()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"-c 2, 11000", "-c 2 -W 0.5, 1500"})
    void withNoReplyItLingersAndFails(String options, long endMs) {
        RunResult result = Runs.run(withFault("ping " + options, ""));
        assertThat(result.workloads().get(0).error()).startsWith("none of 2 echoes");
        assertThat(result.simulatedNs() / 1_000_000).isEqualTo(endMs);
        assertThat(result.findings().get(0).message()).contains("node1[1] was cut off");
    }

    @ParameterizedTest
    @CsvSource({"datagram, 2044", "connected, 65520"})
    void doNotFragmentFindsTheMtu(String mode, int mtu) {
        String ping = "ping -c 2 -M do -s ";
        assertThat(Runs.row(Runs.finished(scenario(ping + (mtu - 28)), "hosts.ipoib.mode=" + mode), 0)
                        .messages())
                .isEqualTo(2);
        RunResult tooLong = Runs.run(scenario(ping + (mtu - 27)), "hosts.ipoib.mode=" + mode);
        assertThat(tooLong.workloads().get(0).error()).contains("message too long", "is " + mtu);
        assertThat(tooLong.workloads().get(0).rows()).isEmpty();
    }

    @Test
    void aRoundTripEndsInTheKernelUnlessItIsFromUserToUser() {
        double kernelNs =
                Runs.row(Runs.finished(scenario("ping -c 9")), 0).latency().p50Ns();
        double userNs =
                Runs.row(Runs.finished(scenario("ping -c 9 -U")), 0).latency().p50Ns();
        assertThat(userNs - kernelNs).isBetween(1000.0, 3000.0);
    }

    @ParameterizedTest
    @CsvSource({
        "ping -c 1 b, a ib0, b ib0",
        "ping -c 1 b-ib1.cluster, a ib1, b ib1",
        "ping -c 1 -I ib1 b-ib, a ib1, b ib0",
        "iperf3 -k 1 -c a -B b-ib1, b ib1, a ib0",
        "iperf3 -k 1 -c b-ib0%ib1, a ib1, b ib0"
    })
    void namesChooseTheInterfaces(String command, String client, String server, @TempDir Path folder)
            throws IOException {
        assertThat(Runs.finished(twoRails(command, folder)).counters())
                .filteredOn(counter -> counter.name().equals("tx_packets"))
                .extracting(RunResult.Counter::where)
                .containsExactlyInAnyOrder(client, server);
    }

    @Test
    void anAddressDoesNotTellAmongSeveralPorts(@TempDir Path folder) throws IOException {
        for (String source : List.of("10.1.0.7", "ibp94s0", "ib2")) {
            Scenario scenario = twoRails("ping -I " + source + " b", folder);
            assertThatThrownBy(() -> new Simulation(scenario)).hasMessageContaining("which of a's 2 ports");
            assertThat(Runs.finished(scenario, "workload.w.from=a:2/1").failed())
                    .isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-s 65508, -s",
        "-t 0, -t",
        "-w 0.5, -w",
        "-M maybe, -M",
        "-6, IPv6",
        "-R, IP options",
        "-b, broadcast",
        "node2 node1, hop"
    })
    void whatCannotBeRunIsRefused(String options, String cause) {
        assertThatThrownBy(() -> new Simulation(scenario("ping " + options)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }

    private static Scenario twoRails(String command, Path folder) throws IOException {
        StringBuilder cables = new StringBuilder("Switch 4 \"S-0000000000000100\" # \"sw\"\n");
        StringBuilder adapters = new StringBuilder();
        for (int port = 1; port <= 4; port++) {
            String id = "\"H-00000000000000" + port + "0\"";
            String name = "\"" + (port <= 2 ? "a" : "b") + " mlx5_" + (port - 1) % 2 + "\"";
            cables.append("[" + port + "] " + id + "[1] # " + name + " lid 0 4xEDR\n");
            adapters.append("\nCa 1 " + id + " # " + name + "\n[1](" + port + "1) \"S-0000000000000100\"[" + port
                    + "] # 4xEDR\n");
        }
        Path topology = Files.writeString(folder.resolve("rails.topo"), cables.append(adapters));
        return Runs.scenario("fabric.topology = '%s'\n[[workload]]\nname = 'w'\ncommand = '%s'", topology, command);
    }

    private static Scenario scenario(String command) {
        return Runs.ideal("star:hosts=3", command, "node0", "node1").with("hosts.device=connectx-2");
    }

    private static Scenario withFault(String command, String keys) {
        return Scenario.parse(scenario(command).toToml() + "\n[[fault]]\nlink = 'node1'\n" + keys, "test.toml");
    }
}
