package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.results.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ToDoubleFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users' own device profiles, and what the constants of the adapter and its slot do. */
class ProfileFileTest {
    private static final String PROFILE = """
            extends = connectx-4  # our nodes
            adapter.link = 4xEDR
            adapter.mtu_bytes = 2048
            adapter.message_time = 20ns
            pcie.rate = 63Gb/s
            pcie.max_read_bytes = 256
            host.clock_ghz = 2.2
            host.cores = 8
            mpi.post = 400 cycles
            mpi.copy = 0.4 cycles/B
            """;

    private static RunResult run(String command, String... assignments) {
        return Runs.finished(Runs.ideal("star:hosts=2", command, "node0", "node1"), assignments);
    }

    @Test
    void readRequestsSlowOnlyTwoWayTraffic() {
        String[] slot = {"hosts.profile.pcie.rate=32Gb/s", "hosts.profile.pcie.tlp_overhead_bytes=32"};
        String command = "ib_write_bw -s 1048576 -n 8";
        assertThat(Runs.row(run(command, slot), 0).gbps())
                .isCloseTo(32.0 * 512 / (512 + 2 * 32), withinPercentage(0.5));
        assertThat(Runs.row(run(command + " -b", slot), 0).gbps())
                .isCloseTo(2 * 32.0 * 512 / (512 + 3 * 32), withinPercentage(0.5));
    }

    @Test
    void aPayloadTooLargeForItsCompletionArrivesLater() {
        ToDoubleFunction<String> meanNs =
                command -> Runs.row(run(command, "hosts.profile.adapter.scatter_latency=70ns"), 0)
                        .latency()
                        .meanNs();
        assertThat(meanNs.applyAsDouble("ib_send_lat -n 9 -s 33") - meanNs.applyAsDouble("ib_send_lat -n 9 -s 32"))
                .isCloseTo(70, within(1.0));
    }

    @ParameterizedTest
    @CsvSource({"ideal,0", "connectx-4,0", "connectx-5,1", "connectx-7,1", "tavor,1"})
    void aProfileThatIsNotWhollyCalibratedSaysSo(String device, int caveats) {
        assertThat(run("ib_send_lat -n 1", "hosts.device=" + device).notes())
                .filteredOn(note -> note.startsWith("device " + device))
                .hasSize(caveats);
    }

    /** As a copy of a built-in profile of release 0.1.0 does not. */
    @ParameterizedTest
    @CsvSource({"0x1003,hca,true", "0x24f0,hfi1,true", "0x1013,hca,false"})
    void aProfileThatDoesNotSayWhatItsCardCanDoFollowsItsDeviceId(String id, String driver, boolean lacksEnhanced) {
        RunResult result = run(
                "ping -c 1",
                "hosts.device=connectx-5",
                "hosts.profile.adapter.device_id=" + id,
                "hosts.profile.adapter.driver=" + driver,
                "hosts.ib_ipoib.ipoib_enhanced=1");
        assertThat(String.join("\n", result.notes()).contains("has no Enhanced IPoIB"))
                .isEqualTo(lacksEnhanced);
    }

    @Property(tries = 300)
    void aDamagedFileRunsOrIsRefusedWithItsName(@ForAll long seed) throws IOException {
        Path file = Files.writeString(Files.createTempFile("ours", ".profile"), Damage.of(PROFILE, seed));
        try {
            RunResult result = Runs.finished(Runs.scenario("""
                    fabric.generate = "star:hosts=2"
                    hosts.device = '%s'
                    [[workload]]
                    command = "osu_latency -m 4096:16384 -i 1"
                    """, file));
            assertThat(result.workloads().get(0).rows()).hasSize(3);
        } catch (InputException e) {
            assertThat(e).hasMessageContaining(file.getFileName() + ":");
        } finally {
            Files.delete(file);
        }
    }
}
