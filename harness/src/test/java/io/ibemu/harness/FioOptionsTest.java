package io.ibemu.harness;

import static io.ibemu.harness.FioTest.command;
import static io.ibemu.harness.FioTest.fio;
import static io.ibemu.harness.FioTest.iops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What fio's options do to a run. Most use hosts that cost nothing and a device of 1 ms, so that the answer is plain. */
class FioOptionsTest {
    private static final String[] SLOW_DEVICE = {"hosts.device=ideal", "workload.w.device_latency=1ms"};
    private static final String STREAM = "--rw=read --bs=1m --iodepth=8 ";

    @ParameterizedTest
    @CsvSource({
        "--iodepth=8, 8000",
        "--iodepth=8 --ioengine=psync, 1000",
        "--iodepth=8 --ioengine=posixaio, 1000",
        "--iodepth=8 --direct=0, 1000",
        "--iodepth=8 --iodepth_batch_complete=0, 1000",
        "--thinktime=10ms --thinktime_blocks=10, 500",
        "--thinktime=10ms --thinktime_spin=5ms --thinktime_blocks=10, 500",
        "--thinktime=100ms --thinktime_iotime=100ms, 500",
        "--iodepth=8 --thinktime=1ms --thinktime_blocks=8 --thinktime_blocks_type=issue, 4000",
        "--rate_iops=100 --thinktime=100ms --thinktime_blocks=10 --rate_ignore_thinktime=1, 50",
        "--rate_iops=100 --iodepth=8 --bssplit=4k/50:8k/50, 100",
        "--rw=randwrite --fsync=1, 500",
        "--rw=randwrite --fdatasync=4, 800",
        "--rw=write --direct=0 --sync=1, 500",
        "--rw=write --direct=0 --fsync=8, 4000"
    })
    void theDeviceIsKeptAsBusyAsFioKeepsIt(String options, double iops) {
        assertThat(iops(row(fio("--rw=randread --number_ios=800 " + options), SLOW_DEVICE)))
                .isCloseTo(iops, withinPercentage(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--thinktime_blocks=3000", "--thinktime_iotime=3"})
    void aLongJobHasItsShareOfLongPauses(String option) {
        Row row = row(fio("--time_based --runtime=1h --thinktime=3s " + option), SLOW_DEVICE);
        assertThat(iops(row)).isCloseTo(500, withinPercentage(1));
    }

    @Test
    void theDefaultEngineIsPsync() {
        String job = "fio --name=a --direct=1 --rw=randread --iodepth=32 --number_ios=100";
        assertThat(row(command(job))).isEqualTo(row(command(job + " --ioengine=psync --iodepth=1")));
    }

    @Test
    void bufferedReadsInSequenceAreReadAhead() {
        String job = "fio --name=a --size=32m";
        assertThat(iops(row(command(job), SLOW_DEVICE))).isCloseTo(2 * 64 * 1000, withinPercentage(7));
    }

    @Test
    void aLongBufferedReadGoesAMiBAtATime() {
        Row row = row(command("fio --name=a --rw=randread --bs=4m --size=32m"), SLOW_DEVICE);
        assertThat(row.latency().meanNs()).isCloseTo(4 * 1.085e6, withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource({
        "'', 0",
        "--end_fsync=1, 8",
        "--loops=3, 16",
        "--io_size=20m --fsync_on_close=1, 20",
        "--fsync=768, 6",
        "--end_fsync=1 --rw=randwrite --numjobs=2, 16"
    })
    void bufferedWritesCrossTheFabricAtASyncAndBetweenPasses(String options, int mib) {
        RunResult result = Runs.finished(command("fio --name=a --rw=write --size=8m " + options));
        assertThat((double) result.totals().dataPacketsDelivered()).isCloseTo(256 * mib, withinPercentage(2));
    }

    @Test
    void bufferedWritesForAMinuteHaveTheirShareOfWriteBack() {
        String job = "fio --name=a --rw=write --bs=64k --size=8m --time_based --runtime=60";
        double cacheSecondsPerGb = 1 / row(command(job + " --time_based=0")).gbps();
        assertThat(row(command(job), "fabric.link=4xSDR").gbps())
                .isCloseTo(1 / (cacheSecondsPerGb + 1 / 7.94), withinPercentage(3));
        assertThat(row(command(job + " --numjobs=7"), "fabric.link=4xSDR").gbps())
                .isBetween(7.0, 8.0);
    }

    @Test
    void jobsOfOneRowThatRunInTurnShareItsTime() {
        RunResult result =
                Runs.finished(fio(STREAM + "--group_reporting --time_based --name=a --runtime=9 --rate=1250000000"
                        + " --name=b --runtime=1 --wait_for=a"));
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(0.9 * 10 + 0.1 * 99, withinPercentage(2));
        assertThat(row(fio(STREAM + "--group_reporting --size=30m --name=a --name=b --wait_for=a"))
                        .gbps())
                .isBetween(96.0, 100.0);
    }

    @Test
    void batchesSaveSystemCallsAndALowMarkEmptiesTheQueue() {
        Scenario plain = fio("--rw=randread --iodepth=64 --number_ios=2000");
        Scenario batched = fio("--rw=randread --iodepth=64 --number_ios=2000 --iodepth_batch=16"
                + " --iodepth_batch_complete_min=16 --iodepth_batch_complete_max=16");
        assertThat(iops(row(batched, "hosts.cq.moderation=fixed")))
                .isGreaterThan(1.04 * iops(row(plain, "hosts.cq.moderation=fixed")));
        Row bursts = row(
                fio("--rw=randread --iodepth=9 --iodepth_low=1 --number_ios=800"),
                "hosts.device=ideal",
                "workload.w.device_iops=1000",
                "workload.w.device_latency=1ms");
        assertThat(bursts.latency().meanNs()).isCloseTo(5.5e6, withinPercentage(2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--size=30m --name=a --name=b --wait_for=a",
                "--time_based --runtime=5 --name=a --name=b --wait_for=a",
                "--time_based --runtime=5 --name=a --name=b --startdelay=10"
            })
    void jobsInTurnEachHaveTheLink(String jobs) {
        assertThat(rows(fio(STREAM + jobs)))
                .hasSize(2)
                .allSatisfy(row -> assertThat(row.gbps()).isBetween(96.0, 100.0));
    }

    @Test
    void aDelayCountsFromTheStartOfFio() {
        List<Row> rows = rows(fio("--startdelay=20ms --number_ios=10 --name=a --name=b --stonewall"), SLOW_DEVICE);
        assertThat(rows.get(0).extras().get("start_ms")).isEqualTo(20);
        assertThat(rows.get(1).extras().get("start_ms")).isBetween(30.0, 31.0);
    }

    @Test
    void exitallEndsTheOthers() {
        assertThat(rows(fio("--exitall --name=a --number_ios=10 --name=b"), SLOW_DEVICE))
                .allSatisfy(row -> assertThat(row.messages()).isBetween(10L, 11L));
    }

    @Test
    void aRampUsesUpTheSizeAndTimeBasedOverridesTheCount() {
        assertThat(row(fio("--size=400k --ramp_time=40ms"), SLOW_DEVICE).messages())
                .isBetween(60L, 61L);
        assertThat(row(fio("--size=400k --ramp_time=1"), SLOW_DEVICE).messages())
                .isEqualTo(100);
        assertThat(row(fio("--number_ios=10 --time_based --runtime=50ms"), SLOW_DEVICE)
                        .messages())
                .isEqualTo(50);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--verify_backlog=8"})
    void verifyReadsBackEachWriteAtTheSpeedOfItsChecksum(String option) {
        List<Row> rows = rows(fio("--rw=write --bs=128k --iodepth=4 --size=12800k --verify=md5 " + option));
        assertThat(rows)
                .extracting(Row::label, Row::messages)
                .containsExactly(tuple("job read", 100L), tuple("job write", 100L));
        double md5Gbps = 8 * 2.6 / 4.1;
        assertThat(rows.get(0).gbps()).isCloseTo(option.isEmpty() ? md5Gbps : md5Gbps / 2, withinPercentage(8));
    }

    @ParameterizedTest
    @CsvSource({
        "--rw=read --bs=16m --numjobs=4 --ramp_time=3ms --runtime=7ms, node0",
        "--rw=write --bs=4m --numjobs=4 --ramp_time=2ms --runtime=3ms, node[0-1]",
        "--rw=write --bs=128k --iodepth=16 --runtime=2ms, node[0-1]",
        "--rw=read --bs=8m --numjobs=3 --runtime=60, node[0-1]"
    })
    void onlyWhatMovedWhileMeasuredCounts(String options, String from) {
        Row row = row(
                fio("--time_based " + options),
                "fabric.generate=star:hosts=3",
                "workload.w.from=" + from,
                "workload.w.to=node2");
        assertThat(row.gbps()).isBetween(95.0, 100.0);
    }

    @Test
    void hostsAreAddedUpWhateverTheirTimes() {
        Scenario scenario = Runs.scenario("""
                fabric.generate = "star:hosts=4"
                hosts.device = "ideal"
                [[workload]]
                command = "fio --name=a --ioengine=libaio --direct=1 --bs=1m --iodepth=4 --size=20m"
                from = "node[0-1]"
                to = "node[2-3]"
                [[group]]
                on = "node1"
                profile.pcie.rate = "20Gb/s"
                """);
        assertThat(row(scenario).gbps()).isCloseTo(99 + 20, withinPercentage(2));
    }

    @Test
    void rowsFollowFiosReportingOptions() {
        assertThat(rows(fio("--number_ios=10 --name=a --name=b --group_reporting --name=c --stats=0"
                        + " --name=d --rw=rw --unified_rw_reporting=1")))
                .extracting(Row::label, Row::messages)
                .containsExactly(tuple("a read", 20L), tuple("d mixed", 10L));
    }

    @Test
    void jobsOnOneCoreShareItAndACoreThatIsMissingIsRefused() {
        String jobs = "--rw=randread --iodepth=16 --numjobs=2 --number_ios=1000 --cpus_allowed=";
        assertThat(iops(row(fio(jobs + "2-3")))).isGreaterThan(1.7 * iops(row(fio(jobs + "3"))));
        assertThatThrownBy(() -> row(fio(jobs + "0-63")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("hosts.cores");
    }

    @Test
    void aLongJobMeetsItsTimeout() {
        RunResult result = Runs.run(command("timeout 10 fio --name=a --direct=1 --bs=1m --time_based --runtime=60"));
        assertThat(result.workloads().get(0).error()).contains("timeout");
    }

    /** A faster link can slow a job that fills its core, and only by raising more interrupts. */
    @Test
    void interruptsAreWhyTheLinkMattersToAFullCore() {
        Scenario costly = fio("--rw=randread --bs=16k --iodepth=32 --number_ios=2000")
                .with("hosts.device=connectx-7")
                .with("hosts.jitter=0")
                .with("hosts.cq.moderation=off");
        Row slowLink = row(costly, "fabric.link=4xEDR");
        Row fastLink = row(costly, "fabric.link=4xNDR");
        double moreInterrupts =
                fastLink.extras().get("host_irq_per_io") - slowLink.extras().get("host_irq_per_io");
        double interruptSeconds = (2600 + 500 + 250) / 2.6e9;
        assertThat(1 / iops(fastLink))
                .isCloseTo(1 / iops(slowLink) + moreInterrupts * interruptSeconds, withinPercentage(0.3));

        Scenario free = costly.with("hosts.profile.host.interrupt=0ns")
                .with("hosts.profile.cq.softirq=0ns")
                .with("hosts.profile.cq.arm=0ns");
        assertThat(iops(row(free, "fabric.link=4xNDR")))
                .isCloseTo(iops(row(free, "fabric.link=4xEDR")), withinPercentage(0.1));
    }

    @Property(tries = 60)
    void anyMixOfOptionsEndsWithinTheLinkOrIsRefused(@ForAll long seed) {
        List<String> options =
                List.of(("--rw=randrw --rw=randwrite --rw=randread --bs=256k --bsrange=4k-64k --iodepth=9"
                                + " --iodepth=32 --numjobs=3 --direct=0 --ioengine=psync --ioengine=posixaio --iodepth_batch=4"
                                + " --iodepth_batch_complete=5 --iodepth_low=2 --rate=300m --rate_process=poisson --thinktime=50"
                                + " --thinktime_spin=20 --thinktime_blocks=7 --fsync=3 --end_fsync=1 --sync=1 --verify=crc32c"
                                + " --verify_backlog=5 --time_based --ramp_time=300us --loops=2 --startdelay=100us-400us"
                                + " --startdelay=3ms --stonewall --exitall --group_reporting --new_group --wait_for=j0")
                        .split(" ", -1));
        Random random = new Random(seed);
        StringBuilder jobs = new StringBuilder("--size=2m --runtime=2ms --name=j0");
        for (int i = 1; i < 16; i++) {
            jobs.append(' ').append(i % 6 == 0 ? "--name=j" + i : options.get(random.nextInt(options.size())));
        }
        Scenario scenario = fio(jobs.toString()).with("fidelity=" + (random.nextBoolean() ? "fast" : "packet"));
        // What was read ahead before a ramp ends comes from memory, and buffered writes may stay there.
        boolean buffered = jobs.indexOf("direct=0") >= 0;
        double mostGbps = buffered ? 100 : 54.6;
        try {
            assertThat(rows(scenario, "fabric.link=4xFDR"))
                    .as(jobs.toString())
                    .isNotEmpty()
                    .filteredOn(row -> !buffered || row.label().endsWith("read"))
                    .allSatisfy(row -> assertThat(row.gbps()).isBetween(0.0, mostGbps));
        } catch (InputException e) {
            assertThat(e).hasMessageContaining("job j");
        }
    }

    private static Row row(Scenario scenario, String... settings) {
        return rows(scenario, settings).get(0);
    }

    private static List<Row> rows(Scenario scenario, String... settings) {
        return FioTest.rows(Runs.finished(scenario, settings));
    }
}
