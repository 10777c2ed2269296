package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cards, slots and links that a topology describes, as a run meets them. */
class HardwareTest {
    private static final String BANDWIDTH = "workload = [{ name = 'bw', command = 'ib_write_bw -n 100' }]\n";

    @TempDir
    Path folder;

    /** PCIe 4.0 x16 carries 252 Gb/s, of which 256 in 287 bytes are payload. */
    @ParameterizedTest
    @CsvSource({"1, 210, 225", "16, 380, 400"})
    void twoAdaptersShareASlotIfTheyAreOneCard(int guidStep, double least, double most) throws IOException {
        StringBuilder text = new StringBuilder("Switch 4 \"s\"\n");
        for (int i = 0; i < 4; i++) {
            int guid = 0x100 * (1 + i / 2) + guidStep * (i % 2);
            text.append("devid=0x101b\nsysimgguid=0x%x\nCa 1 \"H-%016x\" # \"n%d mlx5_%d\"\n[1] \"s\"[%d] # 4xHDR\n"
                    .formatted(guid & ~1, guid, i / 2, i % 2, i + 1));
        }
        assertThat(gbps(on(text.toString()), "workload.bw.from=n0:1,n0:2", "workload.bw.to=n1:1,n1:2"))
                .isBetween(least, most);
    }

    /** With PCIe as the only cost, a message takes the bytes and the TLPs of its busier direction. */
    @ParameterizedTest
    @CsvSource({
        // A doorbell, the work request and the payload.
        "ib_write_bw -s 256, 328, 3",
        // Inline: one cache line, then two.
        "ib_write_bw -s 44 -I 44, 64, 1",
        "ib_write_bw -s 45 -I 45, 128, 2",
        // A payload rides in its completion. A larger one needs the receive request, and a write of its own.
        "ib_send_bw -s 32 -I 32, 64, 1",
        "ib_send_bw -s 40 -I 40, 104, 3"
    })
    void aSmallMessagePaysForEachOfItsTlps(String command, int bytes, int tlps) {
        RunResult result = Runs.finished(
                Runs.ideal("star:hosts=2", command + " -n 2000", "node0", "node1"),
                "hosts.profile.pcie.rate=1GB/s",
                "hosts.profile.pcie.tlp_overhead_bytes=30");
        assertThat(Runs.row(result, 0).extras().get("mpps"))
                .isCloseTo(1000.0 / (bytes + 30 * tlps), withinPercentage(1));
    }

    @ParameterizedTest
    @CsvSource({"ib_send_lat -n 50, false", "osu_latency -m 8:8 -i 50, false", "ib_send_lat -n 50 -e, true"})
    void onlyAThreadThatSleepsWaitsForTheAdaptersEvents(String command, boolean sleeps) {
        Scenario pair = Runs.scenario("workload = [{ command = '%s' }]", command);
        RunResult result = Runs.finished(pair, "hosts.profile.adapter.event_time=1ms", "hosts.device=connectx-5");
        assertThat(Objects.requireNonNull(Runs.row(result, 0).latency()).meanNs() > 100_000)
                .isEqualTo(sleeps);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void theGapBetweenMessagesHoldsUpOnlyTheirOwnQp(int qps) {
        RunResult result = Runs.finished(
                Runs.ideal("star:hosts=2", "ib_write_bw -s 8 -n 1000 -q " + qps, "node0", "node1"),
                "hosts.profile.adapter.message_gap=1us");
        assertThat(Runs.row(result, 0).extras().get("mpps")).isCloseTo(qps, withinPercentage(3));
    }

    @Test
    void aSlowCableLeavesTheHostAsItWas() {
        RunResult result = Runs.finished(
                Runs.scenario(BANDWIDTH + "fabric = { link = '4xHDR', port = [{ name = 'node0', link = '4xQDR' }] }"));
        assertThat(Runs.row(result, 0).gbps()).isBetween(31.0, 32.0);
        assertThat(result.findings()).noneMatch(finding -> finding.kind() == FindingKind.PCIE);
    }

    @Test
    void aConnectX8FillsAnXdrLinkAndIsNoSlowerThanAConnectX7() {
        Scenario pair = Runs.scenario(BANDWIDTH);
        assertThat(gbps(pair, "fabric.link=4xXDR")).isBetween(750.0, 800.0);
        Scenario small = pair.with("workload.bw.command=ib_write_bw -s 64 -n 200");
        assertThat(gbps(small, "hosts.device=connectx-8"))
                .isGreaterThanOrEqualTo(gbps(small, "hosts.device=connectx-7"));
    }

    @ParameterizedTest
    @CsvSource({"4xEDR, omni-path-100", "4xOPA, connectx-5"})
    void anAdapterOfTheOtherKindIsRefusedEvenIfIdle(String link, String device) {
        assertRefused(
                Runs.scenario(
                        BANDWIDTH + "fabric.link = '%s'\ngroup = [{ on = 'node7', device = '%s' }]", link, device),
                "'node7' is an",
                "Omni-Path");
    }

    @Test
    void aFileMayStandForOmniPathButTheTwoKindsDoNotTalk() throws IOException {
        Scenario file = on("Switch 2 \"s\"\nHca 1 \"a\"\n[1] \"s\"[1] e=2\nHca 1 \"b\"\n[1] \"s\"[2] e=2\n");
        assertThat(gbps(file, "hosts.device=omni-path-100")).isPositive();
        assertRefused(
                Runs.scenario(
                        BANDWIDTH + "fabric.topology = '%s'\ngroup = [{ on = 'b', device = 'omni-path-100' }]",
                        folder.resolve("fabric")),
                "only one of a and b has an Omni-Path adapter");
    }

    @Test
    void aTopologyMayBeAShape() {
        assertThat(gbps(Runs.scenario(BANDWIDTH), "fabric.topology=fat-tree:k=4", "fabric.link=4xSDR"))
                .isBetween(7.5, 8.0);
    }

    @Test
    void theLinkKeyGivesTheRatesThatAFileLacksAndMayNotContradictIt() throws IOException {
        Scenario slurm = on("SwitchName=a Nodes=n[1-4]\nSwitchName=b Nodes=m[1-4]\nSwitchName=c Switches=a,b");
        assertThat(gbps(slurm, "fabric.link=4xHDR", "workload.bw.from=n[1-4]", "workload.bw.to=m[1-4]"))
                .isBetween(4 * 190.0, 4 * 200.0);
        Scenario rated = on("Hca 1 \"a\"\n[1] \"b\"[1] e=2\nHca 1 \"b\"\n");
        assertThat(gbps(rated, "fabric.link=4xEDR")).isEqualTo(gbps(rated));
        assertRefused(rated.with("fabric.link=4xHDR"), "4xHDR would not apply");
    }

    @Test
    void aFileThatHasLostAPartIsNotRun() throws IOException {
        assertRefused(
                on("Switch 3 \"s\"\n[3] \"spine\"[1]\nHca 1 \"a\"\n[1] \"s\"[1]\nHca 1 \"b\"\n[1] \"s\"[2]\n"),
                "fabric:2: left out 1 node",
                "wrong figures");
    }

    private Scenario on(String topology) throws IOException {
        return Runs.scenario(
                BANDWIDTH + "fabric.topology = '%s'", Files.writeString(folder.resolve("fabric"), topology));
    }

    private static double gbps(Scenario scenario, String... assignments) {
        return Runs.row(Runs.finished(scenario, assignments), 0).gbps();
    }

    private static void assertRefused(Scenario scenario, String... parts) {
        assertThatThrownBy(() -> Runs.run(scenario))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(parts);
    }
}
