package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.harness.internal.workloads.kinds.Workloads;
import io.ibemu.ipoib.kapi.IpoibModule;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** iperf3, ping and the TCP patterns, from scenarios. */
class IpoibTest {
    private static final String CONNECTED = "hosts.ipoib.mode=connected";

    @Test
    void theIncastDropsUntilTheRingHoldsAllWindows() {
        Scenario incast = Scenario.read(Prerequisites.reference("scenarios/ipoib-incast.toml"))
                .with("workload.tcp.command=iperf3 -t 0.05 -w 63K");
        RunResult small = Runs.finished(incast, "hosts.ib_ipoib.recv_queue_size=32");
        assertThat(small.totals().drops()).containsOnlyKeys("recv-ring");
        assertThat(counter(small, "node0 ib0", "rx_ring_drops"))
                .isEqualTo(small.totals().drops().get("recv-ring"));
        assertFirstFinding(small, "cpu", "node0 cpu7", "hosts.ipoib.mode");
        assertThat(small.findings().get(1).where()).isEqualTo("node0 ib0");
        assertThat(small.findings().get(1).message()).contains("recv_queue_size");

        // Each of 32 windows holds 32 segments.
        assertThat(Runs.finished(incast, "hosts.ib_ipoib.recv_queue_size=512")
                        .totals()
                        .drops())
                .isNotEmpty();
        RunResult large = Runs.finished(incast, "hosts.ib_ipoib.recv_queue_size=1024");
        assertThat(large.totals().drops()).isEmpty();
        assertThat(extra(large, "retransmits")).isZero();
        assertFirstFinding(large, "cpu", "node0 cpu7", "hosts.ipoib.mode");
    }

    @ParameterizedTest
    @CsvSource({"datagram, 2044, 3", "connected, 2044, 3", "connected, 9000, 6", "connected, 65520, 13"})
    void oneStreamIsWithinAQuarterOfTheMeasuredRate(String mode, int mtu, double measuredGbps) {
        RunResult result = Runs.finished(
                pair("iperf3 -t 0.02"),
                "hosts.ipoib.mode=" + mode,
                "hosts.ipoib.mtu=" + mtu,
                "hosts.ipoib.gro=off",
                "hosts.ipoib.rx_checksum=off",
                "hosts.ipoib.tx_checksum=off",
                "hosts.profile.host.clock_ghz=2.26");
        assertThat(Runs.row(result, 0).gbps()).isBetween(0.75 * measuredGbps, 1.25 * measuredGbps);
        assertThat(result.findings().get(0).kind()).isEqualTo(FindingKind.CPU);
        assertThat(result.findings().get(0).message()).contains("iperf3 -P");
    }

    @Test
    void withoutHostCostsTcpFillsTheLink() {
        double payloadShare = 1992.0 / (2048 + 8 + 12 + 8 + 6);
        assertThat(Runs.row(Runs.finished(pair("iperf3 -t 0.01"), "hosts.device=ideal"), 0)
                        .gbps())
                .isBetween(0.99 * 32 * payloadShare, 32 * payloadShare);
    }

    @Test
    void twoStreamsUseTwoCoresAndRecoverFromTheirSlowStartWithoutAStall() {
        RunResult two = Runs.finished(pair("iperf3 -t 0.1 -P 2"), "hosts.ipoib.gro=off");
        assertThat(two.totals().drops()).containsOnlyKeys("recv-ring");
        assertThat(extra(two, "retransmits"))
                .isEqualTo((double) two.totals().drops().get("recv-ring"));
        assertThat(Runs.row(two, 0).gbps()
                        / Runs.row(Runs.finished(pair("iperf3 -t 0.01"), "hosts.ipoib.gro=off"), 0)
                                .gbps())
                .isBetween(1.8, 2.1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"iperf3 -t 0.05 -P 128", "iperf3 -u -b 0 -t 0.02 -P 16"})
    void writersOnManyCoresWaitForRoomInTheTransmitQueue(String command) {
        RunResult result = Runs.finished(pair(command), "hosts.cores=16");
        assertThat(counter(result, "node0 ib0", "tx_queue_stops")).isPositive();
        assertThat(counter(result, "node0 ib0", "tx_queue_drops")).isZero();
    }

    @Test
    void fragmentsThatCannotWaitForThePathShowAmongTheDrops() {
        // Of five fragments, three are held.
        assertThat(Runs.finished(pair("ping -c 2 -s 9000")).totals().drops()).isEqualTo(Map.of("tx-dropped", 2L));
    }

    @Test
    void aLongCableMakesTheSendRingTheLimitOfConnectedMode() {
        Scenario far = pair("iperf3 -t 0.02")
                .with(CONNECTED)
                .with("hosts.ipoib.mtu=256")
                .with("fabric.link_delay=100us")
                .with("hosts.device=ideal")
                .with("fabric.vl_buffer=1MiB")
                .with("hosts.ib_ipoib.recv_queue_size=8192");
        RunResult narrow = Runs.finished(far);
        assertFirstFinding(narrow, "send-ring", "node0 ib0", "send_queue_size");
        assertThat(Runs.row(Runs.finished(far, "hosts.ib_ipoib.send_queue_size=512"), 0)
                        .gbps())
                .isGreaterThan(3 * Runs.row(narrow, 0).gbps());
    }

    @Test
    void aPortThatCannotJoinFailsItsWorkload() {
        RunResult result = Runs.run(pair("ping -c 1"), "fabric.link=1xSDR");
        assertThat(result.workloads().get(0).error())
                .contains("cannot join the IPoIB broadcast group", "slower than the group's");
        assertFirstFinding(result, "ipoib-join", "node0 ib0", "rate=");
        assertThat(result.log()).anyMatch(line -> line.contains("multicast join failed for ff12:401b:ffff"));
    }

    @ParameterizedTest
    @CsvSource({
        "iperf3 -t 0.1 -b 500M -l 8K, 0.5",
        "iperf3 -t 0.1 -b 0.2g -P 3 -l 8k -R, 0.6",
        "iperf3 -u -t 0.1 -b 700M, 0.7",
        "iperf3 --bidir -t 0.1 -b 500M -l 8K, 1",
        "iperf3 -u --bidir -t 0.1 -b 300M, 0.6",
        "iperf3 -u -t 0.1 -b 1G -l 20000, 1"
    })
    void aRateBelowTheLimitsIsMet(String command, double gbps) {
        assertThat(gbps(command)).isBetween(0.98 * gbps, 1.02 * gbps);
    }

    @ParameterizedTest
    @CsvSource({"iperf3 -n 1M -P 2 -l 4K, 256", "iperf3 -u -b 100M -n 100K -l 1K, 100"})
    void aByteCountEndsTheTest(String command, long messages) {
        assertThat(Runs.row(Runs.finished(pair(command)), 0).messages()).isEqualTo(messages);
    }

    @Test
    void udpLosesWhatTheReceiverCannotTake() {
        RunResult result = Runs.finished(pair("iperf3 -u -b 0 -t 0.02"), "workload.w.from=node[2-5]");
        Row row = Runs.row(result, 0);
        double sent = row.messages() / (1 - extra(result, "lost_percent") / 100);
        assertThat(extra(result, "lost_percent")).isGreaterThan(30);
        assertThat(Math.round(sent) - row.messages())
                .isEqualTo(result.totals().drops().get("recv-ring"));
    }

    @Test
    void theFirstPingPaysForTheLookUps() {
        RunResult result = Runs.finished(pair("ping -c 5 -i 0.2"));
        Row row = Runs.row(result, 0);
        assertThat(row.messages()).isEqualTo(5);
        assertThat(row.latency().maxNs()).isGreaterThan(row.latency().p50Ns() + 120_000);
        assertThat(result.simulatedNs() / 1_000_000).isEqualTo(800);
        assertThat(Runs.row(Runs.finished(pair("ping -f -c 100 -s 4000")), 0).messages())
                .isEqualTo(100);
    }

    @ParameterizedTest
    @CsvSource({"permutation, 6", "incast, 5", "uniform, 6", "all-to-all, 30"})
    void everyPatternRunsItsRounds(String pattern, int messagesPerRound) {
        for (String revision : List.of("before", "patch", "current")) {
            RunResult result = Runs.finished(pattern(pattern), "revisions.ipoib-queues=" + revision);
            assertThat(Runs.row(result, 0).messages()).isEqualTo(3L * messagesPerRound);
        }
    }

    @Test
    void aLargeClusterGetsStaticArp() {
        RunResult result = Runs.finished(pattern("permutation"), "fabric.generate=fat-tree:k=8", "workload.w.rounds=1");
        assertThat(Runs.row(result, 0).messages()).isEqualTo(128);
        assertThat(result.notes()).anyMatch(note -> note.contains("static ARP"));
    }

    @Test
    void theExperimentsScenarioStallsOnlyWithSmallQueues() {
        Scenario gather = Examples.scenario("ipoib-queues")
                .with("hosts.ib_ipoib.recvq_size=128")
                .with("workload.gather.option.i=10");
        RunResult small = Runs.finished(gather);
        RunResult large = Runs.finished(gather, "hosts.ib_ipoib.recvq_size=512");
        assertThat(extra(small, "timeouts")).isPositive();
        assertThat(extra(large, "timeouts")).isZero();
        assertThat(Runs.row(large, 0).gbps())
                .isGreaterThan(7 * Runs.row(small, 0).gbps());
        assertThat(Runs.finished(gather).digest()).isEqualTo(small.digest());
    }

    @ParameterizedTest
    @ValueSource(strings = {"datagram", "connected"})
    void runsOverOmniPath(String mode) {
        RunResult result = Runs.finished(
                pair("iperf3 -n 4M"), "hosts.device=omni-path-100", "fabric.link=4xOPA", "hosts.ipoib.mode=" + mode);
        assertThat(Runs.row(result, 0).messages()).isEqualTo(32);
        assertThat(result.totals().drops()).isEmpty();
    }

    @Test
    void realModprobeFilesLoad() throws IOException {
        Path folder = Prerequisites.shared("public/modprobe");
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(file -> Runs.finished(pair("ping -c 1"), "hosts.modprobe=" + file));
        }
        assertThat(Runs.finished(pair("ping -c 1"), "hosts.modprobe=" + folder.resolve("ofed-ib_ipoib.conf"))
                        .notes())
                .anyMatch(note -> note.contains("ofed-ib_ipoib.conf:4: ib_ipoib lro=1 is ignored"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workload.w.to=node0                     | would send to itself
            hosts.tcp.rto_min=0ms                   | outside 1ms
            hosts.tcp.windw=1MiB                    | did you mean 'window'
            """)
    void badInputIsRefusedBeforeTheRun(String assignment, String cause) {
        assertThatThrownBy(() -> new Simulation(pair("iperf3").with(assignment)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }

    @Property(tries = 300, seed = "1")
    void anyCommandLineIsTakenOrRefused(@ForAll("commandLines") String command) {
        try {
            RunResult result = Runs.run(pair(command), "time_limit=2ms");
            assertThat(result.workloads().get(0).rows()).allMatch(row -> Double.isFinite(row.gbps()));
        } catch (InputException e) {
            assertThat(e).hasMessageContaining("test.toml");
        }
    }

    @Provide
    Arbitrary<String> commandLines() {
        Arbitrary<String> option = Arbitraries.of(
                "-t",
                "-n",
                "-P",
                "-l",
                "-b",
                "-w",
                "-u -l",
                "-u -b",
                "-c",
                "-i",
                "-s",
                "-W",
                "-f -c",
                "-R",
                "-k",
                "-M",
                "-O",
                "-A",
                "-B",
                "-I",
                "--fq-rate",
                "--pacing-timer",
                "--connect-timeout");
        Arbitrary<String> value = Arbitraries.of(
                "0", "1", "16", "-1", "0.0001", "1e-30", "2K", "9G", "1T/5", "99999999999999999999", "NaN", "x", "");
        return Combinators.combine(
                        Arbitraries.of("iperf3", "ping"),
                        Combinators.combine(option, value)
                                .as((name, text) -> name + " " + text)
                                .list()
                                .ofMaxSize(2))
                .as((program, options) -> program + " " + String.join(" ", options));
    }

    @ParameterizedTest
    @ValueSource(strings = {"datagram", "connected"})
    void tsharkFindsEveryHeaderAndChecksumRight(String mode, @TempDir Path folder)
            throws IOException, InterruptedException {
        Path tshark = Prerequisites.program("tshark");
        Path scenario = Files.writeString(
                folder.resolve("all.toml"),
                mixture(mode).with("hosts.ipoib.mtu=2044").toToml());
        Path capture = folder.resolve("all.pcap");
        assertThat(Cli.run("run", scenario, "--pcap", capture).exitCode()).isZero();

        List<String> command = new ArrayList<>(
                List.of(tshark.toString(), "-n", "-r", capture.toString(), "-T", "fields", "-E", "separator=,"));
        Stream.of("ip", "tcp", "udp")
                .forEach(protocol -> command.addAll(List.of("-o", protocol + ".check_checksum:TRUE")));
        Stream.of(
                        "arp.opcode",
                        "ip.checksum.status",
                        "tcp.checksum.status",
                        "udp.checksum.status",
                        "icmp.checksum.status")
                .forEach(field -> command.addAll(List.of("-e", field)));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        Set<String> kinds = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .collect(Collectors.toSet());
        assertThat(process.waitFor()).isZero();
        // A status of 1 is a good checksum. Fragments have only that of IP, and RC's ACKs none.
        assertThat(kinds)
                .contains("1,,,,", "2,,,,", ",1,1,,", ",1,,1,", ",1,,,1")
                .isSubsetOf("1,,,,", "2,,,,", ",1,1,,", ",1,,1,", ",1,,,1", ",1,,,", ",,,,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"datagram", "connected"})
    void theWorkloadsRunOnTheLiveKernel(String mode) {
        try (Kernel kernel = CoreModule.liveKernel()) {
            Setup setup =
                    kernel.query(kernel.hostLoop(), () -> new Setup(Workloads.resolve(mixture(mode)), kernel, false));
            CountDownLatch running = new CountDownLatch(setup.jobs().size());
            kernel.command(kernel.hostLoop(), () -> {
                setup.jobs().forEach(job -> job.workload().onEnd(running::countDown));
                setup.start();
            });
            assertThat(kernel.await(() -> running.getCount() == 0, 60 * Time.SECOND))
                    .isTrue();
            kernel.command(kernel.hostLoop(), () -> {});
            assertThat(setup.jobs())
                    .allSatisfy(
                            job -> assertThat(job.workload().result().error()).isNull());
            assertThat(setup.jobs().get(0).workload().deliveredBytes()).isEqualTo(100 << 10);
            List<String> faults = kernel.query(
                    kernel.hostLoop(),
                    () -> setup.testbed().hostsInUse().stream()
                            .flatMap(host -> IpoibModule.interfacesOf(host).stream())
                            .flatMap(stack -> stack.audit().stream())
                            .toList());
            assertThat(faults).isEmpty();
        }
    }

    private static Scenario mixture(String mode) {
        return pair("iperf3 -n 100K -l 50K")
                .with("hosts.ipoib.mode=" + mode)
                .withWorkload(
                        "udp",
                        Map.of("command", "iperf3 -u -b 100M -n 20K -l 3001", "from", "node0", "to", "node1"),
                        Origin.NONE)
                .withWorkload(
                        "ping",
                        Map.of("command", "ping -c 3 -i 0.001 -s 101", "from", "node1", "to", "node0"),
                        Origin.NONE)
                .withWorkload(
                        "ring",
                        Map.of("pattern", "permutation", "transport", "tcp", "size", "5000", "rounds", "2"),
                        Origin.NONE);
    }

    private static Scenario pair(String command) {
        return Runs.ideal("star:hosts=6", command, "node0", "node1")
                .with("hosts.device=connectx-2")
                .with("fabric.link=4xQDR");
    }

    private static Scenario pattern(String pattern) {
        return Runs.scenario("""
                fabric.generate = "star:hosts=6"
                [[workload]]
                name = "w"
                pattern = "%s"
                transport = "tcp"
                size = "20KiB"
                rounds = 3
                """, pattern);
    }

    private static double gbps(String command) {
        return Runs.row(Runs.finished(pair(command)), 0).gbps();
    }

    private static double extra(RunResult result, String name) {
        return Runs.row(result, 0).extras().get(name);
    }

    private static long counter(RunResult result, String where, String name) {
        return result.counters().stream()
                .filter(counter ->
                        counter.where().equals(where) && counter.name().equals(name))
                .mapToLong(RunResult.Counter::value)
                .sum();
    }

    private static void assertFirstFinding(RunResult result, String kind, String where, String knob) {
        assertThat(result.findings()).first().satisfies(finding -> {
            assertThat(finding.kind()).hasToString(kind);
            assertThat(finding.where()).isEqualTo(where);
            assertThat(finding.message()).contains(knob);
        });
    }
}
