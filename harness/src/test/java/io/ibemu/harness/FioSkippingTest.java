package io.ibemu.harness;

import static io.ibemu.harness.FioTest.fio;
import static io.ibemu.harness.FioTest.iops;
import static io.ibemu.harness.FioTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** fio's long jobs, of which only a part is played. */
class FioSkippingTest {
    private static final String STREAM = "--rw=read --bs=1m --iodepth=16 --time_based ";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--rw=randread --iodepth=32 --time_based --ramp_time=100ms --runtime=200ms",
                "--rw=read --bs=64k --iodepth=4 --rate=1g --thinktime=40ms --thinktime_blocks=4000 --size=700m",
                "--rw=write --bs=256k --iodepth=8 --thinktime=50ms --thinktime_iotime=30ms --time_based --runtime=190ms",
                "--rw=write --bs=128k --iodepth=8 --verify=crc32c --verify_backlog=2500 --size=500m",
                "--rw=write --bs=64k --direct=0 --size=2m --time_based --runtime=400ms",
                "--rw=randwrite --direct=0 --size=1g --io_size=300m --end_fsync=1"
            })
    void fastGivesWhatPacketGives(String job) {
        Scenario scenario = fio(job).with("hosts.cq.moderation=fixed");
        RunResult fast = Runs.finished(scenario, "fidelity=fast");
        RunResult packet = Runs.finished(scenario, "fidelity=packet");
        assertThat(played(fast)).isLessThan(played(packet) * 3 / 4);
        assertThat(fast.simulatedNs()).isCloseTo(packet.simulatedNs(), withinPercentage(2));
        assertThat(rows(fast)).zipSatisfy(rows(packet), (row, whole) -> {
            assertThat(row.sizeBytes()).isEqualTo(whole.sizeBytes());
            assertThat(row.messages()).isCloseTo(whole.messages(), withinPercentage(2));
            assertThat(row.gbps()).isCloseTo(whole.gbps(), withinPercentage(2));
            assertThat(row.latency().p99Ns()).isCloseTo(whole.latency().p99Ns(), withinPercentage(10));
            assertThat(row.extras().get("host_irq_per_io"))
                    .isCloseTo(whole.extras().get("host_irq_per_io"), withinPercentage(10));
        });
    }

    @Test
    void jobsOfUnequalLengthShareTheLinkOnlyWhileBothRun() {
        List<Row> rows = rows(Runs.finished(fio(STREAM + "--name=a --runtime=1 --name=b --runtime=20")));
        assertThat(rows.get(0).gbps()).isCloseTo(49.7, withinPercentage(1));
        assertThat(rows.get(1).gbps()).isCloseTo((49.7 + 19 * 99.3) / 20, withinPercentage(1));
    }

    @Test
    void aJobMeetsALateOutage() {
        RunResult result = Runs.run(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                [[workload]]
                command = "fio --name=a --ioengine=libaio --direct=1 %s --runtime=10"
                [[fault]]
                at = "2s"
                link = "node1"
                """, STREAM));
        assertThat(result.workloads().get(0).error()).contains("lost its NVMe target");
        assertThat(result.simulatedNs()).isGreaterThan(2_000_000_000L);
    }

    @Test
    void aCheckpointIsSkippedInsideAndHoldsUpNoNeighbourWhileItSleeps() {
        RunResult result = Runs.finished(
                fio(STREAM + "--runtime=60 --name=reader --name=checkpoint --thinktime_iotime=10 --thinktime=50s"));
        assertThat(rows(result).get(0).gbps()).isCloseTo(99.3 * 11 / 12, withinPercentage(1));
        assertThat(rows(result).get(1).gbps()).isCloseTo(99.3 / 12, withinPercentage(1));
        assertThat(played(result)).isLessThan(1_000_000);
    }

    @Test
    void aTimedJobWritesAndVerifiesInTurnUntilItsEnd() {
        String job = "--rw=write --bs=128k --iodepth=4 --size=12800k --verify=md5";
        RunResult once = Runs.finished(fio(job));
        RunResult timed = Runs.finished(fio(job + " --time_based --runtime=500ms"));
        assertThat(timed.simulatedNs()).isBetween(500_000_000L, 502_000_000L);
        assertThat(timed.notes()).noneMatch(note -> note.contains("do not all run at once"));
        assertThat(rows(timed)).zipSatisfy(rows(once), (row, turn) -> {
            assertThat(row.gbps()).isCloseTo(turn.gbps(), withinPercentage(2));
            assertThat(row.messages()).isCloseTo(100 * timed.simulatedNs() / once.simulatedNs(), within(100L));
        });
    }

    /** With this seed rdma_dim rests at 151,000 IOPS for over a second, and then moves to its last row for good. */
    @Test
    void aPolicyThatRestsIsNotTakenForSettled() {
        Row row = Runs.row(Runs.finished(fio("--rw=randread --iodepth=32 --time_based --runtime=300")), 0);
        assertThat(iops(row)).isCloseTo(184_000, withinPercentage(2));
    }

    /** Here the policy's later rows hold each I/O up, and cost an eighth of the 100,000 IOPS at the start. */
    @Test
    void aPolicyIsWatchedWhereTheDeviceSetsThePaceToo() {
        Scenario scenario = fio("--rw=randread --iodepth=32 --time_based --runtime=6");
        Row row = Runs.row(Runs.finished(scenario, "workload.w.device_latency=300us", "fidelity=fast"), 0);
        assertThat(iops(row)).isCloseTo(91_300, withinPercentage(2));
    }

    @Test
    void aGivenTimeLimitStillEndsALongJob() {
        RunResult result = Runs.run(fio("--rate_iops=1000 --time_based --runtime=2h"), "time_limit=3600s");
        assertThat(result.workloads().get(0).error()).contains("time_limit");
    }

    @Test
    void progressWeighsPhasesByTheirLength() {
        Simulation simulation =
                new Simulation(fio(STREAM + "--name=a --runtime=2ms --name=b --stonewall --runtime=18ms"));
        Workload workload = simulation.setup().jobs().get(0).workload();
        List<Double> shares = new ArrayList<>();
        for (long ms : new long[] {1, 11}) {
            simulation.setup().ledger().clock().after(ms * Time.MILLISECOND, () -> shares.add(workload.progress()));
        }
        simulation.run(fraction -> {});
        assertThat(shares.get(0)).isCloseTo(0.05, within(0.01));
        assertThat(shares.get(1)).isCloseTo(0.5, within(0.05));
    }

    @Property(tries = 8)
    void skipsLoseNoIo(@ForAll long seed) {
        List<String> options = List.of(
                "--iodepth=16",
                "--rate_iops=9000",
                "--thinktime=1ms --thinktime_blocks=20",
                "--thinktime=1s --thinktime_blocks=30000",
                "--fsync=10",
                "--fsync=25000",
                "--verify=crc32c",
                "--verify=crc32c --verify_backlog=10",
                "--verify=crc32c --verify_backlog=20000");
        Random random = new Random(seed);
        int ios = 50_000 + random.nextInt(20_000);
        String job = "--rw=randwrite --number_ios=" + ios + " " + options.get(random.nextInt(2)) + " "
                + options.get(2 + random.nextInt(options.size() - 2));
        assertThat(rows(Runs.finished(
                        fio(job), "fidelity=fast", "hosts.device=ideal", "workload.w.device_latency=50us")))
                .as(job)
                .hasSize(job.contains("verify") ? 2 : 1)
                .allSatisfy(row -> assertThat(row.messages()).isEqualTo(ios));
    }

    private static long played(RunResult result) {
        return result.stamp().played().dataPackets();
    }
}
