package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** NVMe over Fabrics when its path fails. */
class FioOutageTest {
    private static final String READS = "--rw=randread --iodepth=8 --number_ios=3000";

    record Outage(int afterMs, int lengthMs, int host) {}

    /** An ACK time-out is 4.096 us * 2^19. The keep-alive fails at 7.5 s, and attempts follow at 17.5 s, 30.5 s and so on. */
    @ParameterizedTest
    @CsvSource({"10ms, 2.147", "3s, 4.295", "6s, 6.442", "6500ms, 8.590", "7s, 17.5", "20s, 30.5", "700s, 706.5"})
    void ioStallsForAsLongAsInLinux(String outage, double stallSeconds) {
        Row row = Runs.row(Runs.finished(pulled(READS, "for = '" + outage + "'")), 0);
        assertThat(row.messages()).isEqualTo(3000);
        assertThat(row.latency().maxNs() / 1e9).isCloseTo(stallSeconds, within(0.01));
    }

    @Test
    void theTimeOutFollowsThePathsPacketLifetime() {
        Row row = Runs.row(Runs.finished(pulled(READS, "for = '10ms'"), "opensm.subnet_timeout=17"), 0);
        assertThat(row.latency().maxNs() / 1e9).isCloseTo(1.074, within(0.01));
    }

    /** The adapter's ACK delay of 268 ms sets the time-out here, so the retries run out before the keep-alive does. */
    @Test
    void aQpThatRunsOutOfRetriesIsReconnected() {
        Row row = Runs.row(Runs.finished(pulled(READS, "for = '5s'"), "opensm.subnet_timeout=10"), 0);
        assertThat(row.latency().maxNs() / 1e9).isCloseTo(8 * 0.2684 + 10, within(0.01));
    }

    @Test
    void aCableThatStaysOutFailsTheJobAfterSixtyAttempts() {
        RunResult result = Runs.run(pulled("--iodepth=8 --numjobs=2 --name=a --name=b --stonewall", ""));
        assertThat(result.workloads().get(0).error()).contains("keep-alive timed out", "60 attempts");
        assertThat(result.simulatedNs() / 1e9).isCloseTo(7.5 + 60 * 13, within(0.01));
    }

    @Test
    void aSlowDeviceIsNotTakenForLost() {
        RunResult result = Runs.finished(
                Runs.ideal("star:hosts=13", "fio --name=a --direct=1 --number_ios=2", "node[1-12]", "node0"),
                "workload.w.device_iops=1");
        assertThat(Runs.row(result, 0).messages()).isEqualTo(24);
        assertThat(result.simulatedNs() / 1e9).isBetween(23.0, 24.1);
    }

    @Test
    void aJobThatStartsInAnOutageWaitsForItsEnd() {
        Row row = Runs.row(Runs.finished(pulled(READS + " --startdelay=1", "for = '2s'")), 0);
        assertThat(row.latency().maxNs() / 1e9).isCloseTo(2.147, within(0.01));
    }

    /** The neighbour counts the messages of half its time. */
    @Test
    void aNeighbourSkipsWhileTheTargetIsLost() {
        RunResult result = Runs.finished(Runs.scenario("""
                fidelity = "fast"
                fabric.generate = "star:hosts=4"
                [[workload]]
                command = "fio --name=a --ioengine=libaio --direct=1 %s"
                from = "node0"
                to = "node1"
                [[workload]]
                command = "ib_write_bw -D 120 -s 4096 --rate_limit=0.2 --rate_limit_type=SW --burst_size=1"
                from = "node2"
                to = "node3"
                [[fault]]
                at = "1ms"
                link = "node1"
                for = "100s"
                """, READS));
        assertThat(Runs.row(result, 0).latency().maxNs() / 1e9).isCloseTo(17.5 + 7 * 13, within(0.01));
        assertThat(result.stamp().played().dataPackets())
                .isLessThan(Runs.row(result, 1).messages());
    }

    @Test
    void fastGivesWhatPacketGivesAcrossAReconnection() {
        Scenario scenario = pulled("--rw=read --bs=64k --iodepth=8 --time_based --runtime=17700ms", "for = '9s'")
                .with("hosts.cq.moderation=fixed");
        RunResult fast = Runs.finished(scenario, "fidelity=fast");
        RunResult packet = Runs.finished(scenario, "fidelity=packet");
        assertThat(fast.stamp().played().dataPackets())
                .isLessThan(packet.stamp().played().dataPackets() / 2);
        assertThat(Runs.row(fast, 0).gbps()).isCloseTo(Runs.row(packet, 0).gbps(), withinPercentage(2));
    }

    /** The runtime ends 2 ms after the reconnection, within the first block, so the link has worked for at most 3 ms. */
    @ParameterizedTest
    @CsvSource({"read", "write"})
    void dataThatIsSentTwiceCountsOnce(String direction) {
        Row row = Runs.row(
                Runs.finished(pulled("--rw=" + direction + " --bs=64m --time_based --runtime=17503ms", "for = '9s'")),
                0);
        double linkMilliseconds = row.gbps() * 17_503 / 99.3;
        assertThat(linkMilliseconds).isBetween(1.0, 3.0);
    }

    @Property(tries = 30)
    void everyIoEndsOnceWhateverTheOutages(
            @ForAll("outages") List<Outage> outages, @ForAll boolean polled, @ForAll boolean slowDevice) {
        Scenario scenario = Runs.scenario("""
                fabric.generate = "star:hosts=3"
                [[workload]]
                command = "fio --name=a --ioengine=io_uring --direct=1 --rw=randrw --bssplit=512/50:16k/45:2500k/5 \
                --number_ios=100 --numjobs=2 --iodepth=20 --fsync=30 --hipri=%d"
                from = "node[0-1]"
                to = "node2"
                queue_size = 16
                device_latency = "%s"
                %s""", polled ? 1 : 0, slowDevice ? "300ms" : "0ns", faults(outages));
        assertThat(FioTest.rows(Runs.finished(scenario)).stream()
                        .mapToLong(Row::messages)
                        .sum())
                .isEqualTo(400);
    }

    @Provide
    Arbitrary<List<Outage>> outages() {
        return Combinators.combine(
                        Arbitraries.of(1, 2, 500, 2_150, 7_502, 10_500),
                        Arbitraries.of(1, 3_000, 7_000, 12_000, 40_000),
                        Arbitraries.integers().between(0, 2))
                .as(Outage::new)
                .list()
                .ofMaxSize(4);
    }

    private static String faults(List<Outage> outages) {
        StringBuilder toml = new StringBuilder();
        int atMs = 0;
        for (Outage outage : outages) {
            atMs += outage.afterMs;
            toml.append("[[fault]]\nlink = 'node%d'\nat = '%dms'\nfor = '%dms'\n"
                    .formatted(outage.host, atMs, outage.lengthMs));
            atMs += outage.lengthMs;
        }
        return toml.toString();
    }

    private static Scenario pulled(String arguments, String length) {
        return Runs.scenario("""
                fabric = { generate = "star:hosts=2", sweep_delay = "100ms" }
                [[workload]]
                command = "fio --ioengine=libaio --direct=1 %s"
                [[fault]]
                at = "1ms"
                link = "node1"
                %s
                """, arguments.contains("--name") ? arguments : "--name=a " + arguments, length);
    }
}
