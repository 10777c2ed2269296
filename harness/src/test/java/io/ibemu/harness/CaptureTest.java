package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.ResultJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureTest {
    @TempDir
    Path folder;

    @Test
    void tsharkDissectsRcAndUdWithNothingMalformed() throws Exception {
        StringBuilder scenario = new StringBuilder();
        for (String tool : List.of("ib_send_bw", "ib_write_bw", "ib_read_bw")) {
            for (int size : List.of(17, 10_000)) {
                scenario.append("[[workload]]\ncommand = '" + tool + " -n 5 -s " + size + "'\n");
            }
        }
        scenario.append("[[workload]]\ncommand = 'ib_send_bw -c UD -n 5 -s 2047'\n");
        Path file = Files.writeString(folder.resolve("s.toml"), scenario);
        Cli captured = Cli.run("run", file, "--json", "--pcap", pcap());
        assertThat(captured.out()).isEqualTo(Cli.run("run", file, "--json").out());

        List<String> frames = dissect("infiniband.bth.opcode", "frame.protocols", "_ws.expert");
        RunResult.Totals totals = ResultJson.parse(captured.out(), Origin.NONE).totals();
        assertThat(frames).hasSize((int) (totals.dataPacketsDelivered() + totals.acks()));
        assertThat(frames).allMatch(frame -> frame.matches("\\d+ erf:infiniband(:data)? "));
        assertThat(frames.stream()
                        .map(frame -> Integer.valueOf(frame.split(" ", 2)[0]))
                        .distinct())
                .containsExactlyInAnyOrder(0, 1, 2, 4, 6, 7, 8, 10, 12, 13, 14, 15, 16, 17, 100);
    }

    @ParameterizedTest
    @CsvSource({"datagram,2044", "connected,4000"})
    void tsharkDissectsIpoibWithNothingMalformedAndNoBadChecksum(String mode, int mtuBytes) throws Exception {
        Path file = Files.writeString(folder.resolve("s.toml"), """
                workload = [
                  {command = "iperf3 -n 64K -l 8K "},
                  {command = "iperf3 -u -b 1G -l 1001 -n 16K", from = "node2", to = "node3"},
                  {command = "ping -c 2", from = "node4", to = "node5"}]
                """);
        assertThat(Cli.run(
                                "run",
                                file,
                                "--set",
                                "hosts.ipoib.mode=" + mode,
                                "--set",
                                "hosts.ipoib.mtu=" + mtuBytes,
                                "--pcap",
                                pcap())
                        .exitCode())
                .isZero();
        List<String> frames = dissect("frame.protocols", "_ws.expert");
        assertThat(frames).noneMatch(frame -> frame.matches(".*(Malformed|Error|Checksum).*"));
        assertThat(String.join("\n", frames)).contains("ethertype:arp", "ip:tcp:data", "ip:udp:data", "ip:icmp");
    }

    @Test
    void tsharkReadsOmniPathPacketsAtTheirFullLength() throws Exception {
        Path file = Files.writeString(folder.resolve("s.toml"), """
                fabric.generate = "star:hosts=2"
                hosts.device = "omni-path-100"
                workload = [{command = "ib_write_bw -s 30000 -n 5"}, {command = "osu_latency -m 65536:65536 -i 1 -x 0"}]
                """);
        assertThat(Cli.run("run", file, "--pcap", pcap()).exitCode()).isZero();
        List<String> frames = dissect("frame.protocols", "frame.len", "opa.length", "_ws.expert");
        assertThat(frames).contains("erf:opa 8252 2063 ").allSatisfy(frame -> {
            String[] fields = frame.split(" ", -1);
            assertThat(fields)
                    .containsExactly("erf:opa", Integer.toString(4 * Integer.parseInt(fields[2])), fields[2], "");
        });
    }

    @Test
    void aChosenPortShowsBothDirectionsOfItsOwnTrafficInOrder() throws Exception {
        Cli cli = Cli.run("run", "--pcap", pcap(), "--pcap-port", "node16");
        assertThat(cli.err()).contains("holds 400 packets", "--disable-protocol rpcordma");
        List<String> frames = dissect("erf.flags.cap", "infiniband.lrh.slid", "infiniband.lrh.dlid");
        String[] lids = frames.get(0).split(" ", -1);
        assertThat(frames)
                .hasSize(400)
                .containsOnly(
                        lids[0] + " " + lids[1] + " " + lids[2],
                        lids[0].replaceAll("0$", "1") + " " + lids[2] + " " + lids[1]);
        assertThat(dissect("frame.time_epoch").stream().map(Double::valueOf).toList())
                .isSorted()
                .allMatch(s -> s > 0 && s < 0.001);
    }

    @Test
    void packetsOfManyPortsAreInOrderOfTime() throws Exception {
        Cli.run("run", "--pcap", pcap(), "--pcap-port", "switch0", "--", "mpirun -np 8 osu_alltoall -m 64:64 -i 20");
        assertThat(dissect("frame.time_epoch").stream().map(Double::valueOf).toList())
                .hasSizeGreaterThan(1000)
                .isSorted();
    }

    @Test
    void aCaptureStopsAtItsLimitAndSaysSo() throws IOException {
        Cli cli = Cli.run("run", "--pcap", pcap(), "--pcap-limit", "100KiB");
        assertThat(cli.err()).containsPattern("holds the first \\d+ of 24600 packets; raise --pcap-limit");
        assertThat(Files.size(pcap())).isBetween(95L << 10, 100L << 10);
    }

    @Test
    void badOptionsAreRefusedBeforeAnythingIsWritten() throws IOException {
        assertThat(Cli.run("run", "--pcap", pcap(), "--pcap-port", "nod0").err())
                .contains("--pcap-port", "did you mean");
        assertThat(Cli.run("run", "--pcap", pcap(), "--pcap-limit", "0").err()).contains("too small");
        assertThat(Cli.run("run", "--pcap-port", "node0").err()).contains("add --pcap FILE");
        assertThat(Cli.run("run", "--pcap", folder, "--force").err()).contains("a folder is in the result's way");
        assertThat(folder).isEmptyDirectory();
        Files.writeString(pcap(), "earlier");
        assertThat(Cli.run("run", "--pcap", pcap()).err()).contains("--force");
        assertThat(pcap()).hasContent("earlier");
    }

    private Path pcap() {
        return folder.resolve("run.pcap");
    }

    /** Wireshark shows the byte that holds the two bits as reserved. */
    @Test
    void tsharkSeesFecnsAndTheCnpsThatAnswerThem() throws Exception {
        Path file = Files.writeString(
                folder.resolve("s.toml"), Examples.text("congestion-control").replace("-D 0.02", "-n 16"));
        assertThat(Cli.run("run", file, "--pcap", pcap(), "--pcap-port", "node6")
                        .exitCode())
                .isZero();
        Map<String, Long> counts = dissect("infiniband.bth.opcode", "infiniband.reserved", "_ws.expert").stream()
                .map(frame -> frame.replaceFirst("^[678] ", "write ").strip())
                .collect(Collectors.groupingBy(frame -> frame, Collectors.counting()));
        assertThat(counts).containsOnlyKeys("write 00", "write 80", "17 00", "128 40");
        assertThat(counts.get("128 40")).isEqualTo(counts.get("write 80"));
    }

    private List<String> dissect(String... fields) throws IOException, InterruptedException {
        List<String> args =
                new ArrayList<>(List.of("-n", "-r", pcap().toString(), "-T", "fields", "-E", "separator=/s"));
        Stream.of("ip", "tcp", "udp").forEach(layer -> args.addAll(List.of("-o", layer + ".check_checksum:TRUE")));
        Stream.of(fields).forEach(field -> args.addAll(List.of("-e", field)));
        return Programs.output(folder, "tshark", args).lines().toList();
    }
}
