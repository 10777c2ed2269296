package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnhancedIpoibTest {
    private static final String CONNECTED_ADVICE = "\"connected\"";

    @Test
    void aConnectX4GetsItsPublishedRates() {
        assertThat(gbps("iperf3 -t 0.02")).isBetween(17.0, 23.0);
        assertThat(gbps("iperf3 -t 0.01 -P 10")).isBetween(80.0, 100.0);
    }

    @Test
    void streamsScaleOnlyWithChannels() {
        assertThat(gbps("iperf3 -t 0.01 -P 10", "hosts.ipoib.channels=1")).isLessThan(55);
        assertThat(gbps("iperf3 -t 0.01 -P 10", "hosts.ib_ipoib.ipoib_enhanced=0"))
                .isLessThan(12);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gro", "tso", "rx_checksum", "tx_checksum"})
    void eachOffloadCountsAndIsMissed(String key) {
        RunResult result = run("iperf3 -t 0.01", "hosts.ipoib." + key + "=off");

        assertThat(Runs.row(result, 0).gbps()).isLessThan(15);
        assertThat(result.findings().get(0).message()).contains("turn on hosts.ipoib." + key);
    }

    @Test
    void connectedModeRunsAsOnTheLegacyDriverAndNamesItsParameter(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("ib.conf"), "options ib_ipoib ipoib_enhanced=0\n");
        RunResult asked = run("iperf3 -t 0.01", "hosts.ipoib.mode=connected");
        RunResult allowed = run("iperf3 -t 0.01", "hosts.ipoib.mode=connected", "hosts.modprobe=" + file);

        assertThat(asked.digest()).isEqualTo(allowed.digest());
        assertThat(asked.notes()).singleElement().asString().contains("Enhanced IPoIB", "ipoib_enhanced=0");
        assertThat(allowed.notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void noFindingAdvisesConnectedModeWhicheverDriverRuns(int enhanced) {
        assertThat(run("iperf3 -t 0.01", "hosts.ib_ipoib.ipoib_enhanced=" + enhanced)
                        .findings())
                .anyMatch(finding -> finding.kind() == FindingKind.CPU)
                .noneMatch(finding -> finding.message().contains(CONNECTED_ADVICE));
    }

    @Test
    void oneDoesOnAConnectX2() {
        assertThat(run("iperf3 -t 0.01", "hosts.device=connectx-2").findings())
                .anyMatch(finding -> finding.message().contains(CONNECTED_ADVICE));
    }

    @Test
    void aFullRingIsLaidToTheKeyThatSizesIt() {
        RunResult small = run("iperf3 -t 0.005", "hosts.ipoib.rx_ring=16");

        assertThat(small.findings())
                .filteredOn(finding -> finding.kind() == FindingKind.RECV_RING)
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).contains("raise hosts.ipoib.rx_ring"));
        assertThat(run("iperf3 -t 0.005", "hosts.ipoib.rx_ring=16", "hosts.ib_ipoib.recv_queue_size=8192")
                        .digest())
                .isEqualTo(small.digest());
    }

    @ParameterizedTest
    @ValueSource(strings = {"fast", "none", "2"})
    void anOffloadIsOnOrOff(String value) {
        assertThatThrownBy(() -> run("ping -c 1", "hosts.ipoib.tso=" + value))
                .hasMessageContaining("is neither on nor off");
    }

    /** A Tavor could not join a group with a larger MTU, and neither would small datagrams or a lower MTU of one's own use it. */
    @ParameterizedTest
    @CsvSource({
        "iperf3 -t 0.005, hosts.device=connectx-4, true, more streams",
        "iperf3 -t 0.005, hosts.device=tavor, false, hosts.ipoib.mode",
        "iperf3 -t 0.005, hosts.ipoib.mtu=1500, false, raise hosts.ipoib.mtu from 1500 (up to 2044)",
        "iperf3 -t 0.005 -u -b 0 -l 100, hosts.device=connectx-4, false, larger messages"
    })
    void theGroupsMtuIsAdvisedOnlyWhereItHoldsPacketsBack(
            String command, String setting, boolean advised, String advice) {
        String message = run(command, setting).findings().get(0).message();

        assertThat(message).contains(advice);
        assertThat(message.contains("partition file")).as(message).isEqualTo(advised);
    }

    @Test
    void dropsBehindAFullCoreAreSaidToCostLittle() {
        String device = "hosts.device=connectx-3";
        RunResult lossy = run("iperf3 -t 0.03", device);

        assertThat(lossy.findings())
                .filteredOn(finding -> finding.kind() == FindingKind.RECV_RING)
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).contains("gains little throughput"));
        assertThat(gbps("iperf3 -t 0.03", device, "hosts.ib_ipoib.recv_queue_size=8192"))
                .isLessThan(1.05 * Runs.row(lossy, 0).gbps());
    }

    @ParameterizedTest
    @CsvSource({"pcie.interrupt_stall, PCIE", "adapter.event_time, MODERATION"})
    void tooManyInterruptsAreLaidToItsOwnModeration(String cost, FindingKind kind) {
        String command = "iperf3 -t 0.005 -P 16";
        String slow = "hosts.profile." + cost + "=3us";
        RunResult result = run(command, slow, "hosts.ipoib.rx_usecs=0");

        assertThat(result.findings())
                .anyMatch(finding -> finding.kind() == kind && finding.message().contains("hosts.ipoib.rx_usecs"));
    }

    @Test
    void aCoreIsNamedOnceThoughItsHostHasTwoAdapters() {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2,adapters=2"
                hosts.device = "connectx-4"
                [[workload]]
                command = "iperf3 -t 0.01"
                from = "node0:1,node0:2"
                to = "node1:1,node1:2"
                """));
        String places = result.findings().get(0).message().split("likewise at ", -1)[1];

        assertThat(places.split(", ", -1))
                .containsExactlyInAnyOrderElementsOf(Stream.of("node0 cpu0", "node0 cpu1", "node1 cpu0", "node1 cpu1")
                        .filter(core -> !core.equals(result.findings().get(0).where()))
                        .toList());
    }

    private static double gbps(String command, String... settings) {
        return Runs.row(run(command, settings), 0).gbps();
    }

    private static RunResult run(String command, String... settings) {
        return Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts.device = "connectx-4"
                [[workload]]
                command = "%s"
                """, command), settings);
    }
}
