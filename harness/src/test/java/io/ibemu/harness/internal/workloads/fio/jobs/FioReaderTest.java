package io.ibemu.harness.internal.workloads.fio.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.harness.Damage;
import io.ibemu.harness.internal.input.command.Overrides;
import io.ibemu.harness.internal.input.command.ToolCommand;
import io.ibemu.harness.internal.input.scenario.Setting;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are those of fio 3.33 or, for arithmetic, which Debian builds it without, of fio's grammar. */
class FioReaderTest {
    private static final String DIRECT = "fio --direct=1 --name=a ";
    private static final String JOBS = """
            ; two phases
            [global]
            ioengine=libaio
            direct=1
            bs=8k,16k
            iodepth=4   # deep enough
            percentile_list=99.999:50
            cpus_allowed=0-1,5

            [fill]
            rw=write
            size=10%
            loops=2
            bssplit=4k/50:64k/:1m/

            [global]
            numjobs=3

            [mixed]
            stonewall
            description="a; b"
            readwrite=randrw
            rwmixwrite=30
            rate_iops=1k,
            time_based
            ramp_time=500ms
            runtime=2m
            """;

    private final Notes notes = new Notes();

    @Test
    void readsAJobFileAsFioDoes() throws IOException {
        List<FioJob> jobs = readFile(JOBS, "fio");
        FioJob fill = jobs.get(0);
        FioJob mixed = jobs.get(1);
        assertThat(jobs).extracting(FioJob::name).containsExactly("fill", "mixed");
        assertThat(jobs).extracting(each -> each.threads().clones()).containsExactly(1, 3);
        assertThat(jobs).extracting(job -> job.load().mix().readPercent()).containsExactly(0, 70);
        assertThat(jobs).extracting(job -> job.timing().start().stonewall()).containsExactly(false, true);
        assertThat(fill.timing().extent().bytesOf(0)).isEqualTo(2 * 24 * 4096);
        assertThat(fill.load().mix().writes().sizes().shares())
                .extracting(BlockSizes.Share::percent)
                .containsExactly(25, 25, 50);
        assertThat(mixed.timing().extent().longestPs()).isEqualTo(120_500 * Time.MILLISECOND);
        assertThat(mixed.timing().extent().bytesOf(0)).isEqualTo(FioJob.UNLIMITED);
        assertThat(mixed.load().mix().reads().intervalPs(8192)).isEqualTo(Time.SECOND / 1024);
        assertThat(mixed.load().mix().writes()).isEqualTo(new FioJob.Direction(BlockSizes.only(16_384), 0, false));
        assertThat(mixed.queueing().depth()).isEqualTo(4);
        assertThat(mixed.threads().cores().cores()).containsExactly(0, 1, 5);
        assertThat(mixed.reporting().percentiles())
                .extracting(BigDecimal::toPlainString)
                .containsExactly("50", "99.999");
        assertThat(notes.list()).isEmpty();
    }

    @Test
    void aFileAsPeopleSaveItMeansTheSame() throws IOException {
        String untidy = "\uFEFF$ cat jobs.fio\n"
                + JOBS.replace("iodepth=", "iodepth = ")
                        .replace("\n", " \r\n\t")
                        .replace("8k", "8K");
        assertThat(readFile(untidy, "fio"))
                .usingRecursiveComparison()
                .ignoringFields("origin")
                .isEqualTo(readFile(JOBS, "fio"));
    }

    @Test
    void optionsBeforeANameAreGlobalAndMayBeCutShort() throws IOException {
        List<FioJob> jobs = read("fio --direct=1 --ioeng libaio --rw randwrite -bs=512 --name a --iodepth=2 --numjob=3"
                + " --name=global --group_rep --name=b --stonewall --rw=read --output-format=json -m");
        assertThat(jobs).extracting(job -> job.load().mix().readPercent()).containsExactly(0, 100);
        assertThat(jobs).extracting(job -> job.queueing().depth()).containsExactly(2, 1);
        assertThat(jobs).extracting(job -> job.threads().clones()).containsExactly(3, 1);
        assertThat(jobs).extracting(job -> job.reporting().grouped()).containsExactly(false, true);
        assertThat(jobs.get(1).load().mix().reads().sizes()).isEqualTo(BlockSizes.only(512));
        assertThat(readFile(JOBS.replace("loops=2", "no such line"), "fio --section=mixed"))
                .extracting(FioJob::name)
                .containsExactly("mixed");
    }

    @Test
    void theCommandLineReachesOnlyTheFirstFile(@TempDir Path folder) throws IOException {
        Path first = Files.writeString(folder.resolve("first.fio"), "[global]\ndirect=1\n[b]\n");
        Path second = Files.writeString(folder.resolve("second.fio"), "[c]\ndirect=1\n");
        List<FioJob> jobs = read("fio --bs=8k --name=a --direct=1 '" + first + "' '" + second + "'");
        assertThat(jobs)
                .extracting(job -> job.load().mix().reads().sizes().largestBytes())
                .containsExactly(8192, 8192, 4096);
        assertThat(jobs).extracting(job -> job.timing().start().stonewall()).containsExactly(false, false, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --bs=4Ki                   | 4096  | 4096
            --bs=4KiB                  | 4000  | 4000
            --kb_base=1000 --bs=4KiB   | 4096  | 4096
            --kb_base=1000 --bs=4kb    | 4000  | 4000
            --bs=4k --kb_base=1000     | 4096  | 4096
            --bs=0x2000                | 8192  | 8192
            --bs=4k-16k                | 4096  | 16384
            --bs=16k --bs=,8k          | 16384 | 8192
            --bs=8k,                   | 8192  | 4096
            --bssplit=8k/100 --bs=16k  | 8192  | 8192
            '--bs="(1k+2*512)"'        | 2048  | 2048
            '--bs="(2^13-7/2*1024)"'   | 5120  | 5120
            '--bs="(1.5*4096)"'        | 6144  | 6144
            """)
    void sizesAreFios(String options, int readBytes, int writeBytes) {
        FioJob.Mix mix = read(DIRECT + options).get(0).load().mix();
        assertThat(mix.reads().sizes().largestBytes()).isEqualTo(readBytes);
        assertThat(mix.writes().sizes().largestBytes()).isEqualTo(writeBytes);
    }

    @ParameterizedTest
    @CsvSource({
        "--bsrange=4k-16k, 10240",
        "--bsrange=4k-10k, 6963",
        "--bssplit=4k/30:8k/30, 6963",
        "--bssplit=8k/50:12k/50, 8192"
    })
    void drawnSizesHaveFiosMean(String option, double meanBytes) {
        BlockSizes sizes = read(DIRECT + option).get(0).load().mix().reads().sizes();
        RandomStream random = new RandomStream(1, "sizes");
        assertThat(IntStream.range(0, 50_000)
                        .map(i -> sizes.draw(random))
                        .average()
                        .orElseThrow())
                .isCloseTo(meanBytes, within(50.0));
    }

    @ParameterizedTest
    @CsvSource({
        "--size=10k --loops=3, 24576",
        "--size=64k --io_size=1m, 1048576",
        "--size=1m --io_size=50%, 524288",
        "--size=1m --offset=512k, 1048576",
        "--offset=590400, 409600",
        "--filesize=1m --nrfiles=4, 4194304",
        "--size=1m --filesize=256k --nrfiles=2, 524288"
    })
    void extentsAreFios(String options, long bytes) {
        assertThat(read(DIRECT + options).get(0).timing().extent().bytesOf(0)).isEqualTo(bytes);
    }

    @Test
    void aFileTakesVariablesKeywordsAndItsBaseFirst() throws IOException {
        FioJob job = readFile(
                        "[a]\ndirect=1\nsize=${SIZE}k\nbs=2*$pagesize\nnumjobs=$ncpus\nfilename=${UNSET}\n"
                                + "runtime=(2*60)\niodepth=$mb_memory/2\nioengine=libaio\nkb_base=1000",
                        "SIZE=8192 fio")
                .get(0);
        assertThat(job.timing().extent().bytesOf(0)).isEqualTo(8_192_000);
        assertThat(job.load().mix().reads().sizes()).isEqualTo(BlockSizes.only(8192));
        assertThat(job.threads().clones()).isEqualTo(12);
        assertThat(job.queueing().depth()).isEqualTo(32);
        assertThat(job.timing().extent().runtimePs()).isEqualTo(120 * Time.SECOND);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bs = 8k               | 8    | 0       | is 8 to fio
            bs=8 k                | 8    | 0       | is 8 to fio
            bs=4.5k               | 4    | 0       | is 4 to fio
            bs=0x10k              | 16   | 0       | is 16 to fio
            bs=8kbytes            | 8192 | 0       |
            bs = 512              | 512  | 0       |
            bssplit = 8k/100      | 8192 | 0       |
            runtime=60sec         | 4096 | 60      | is 60 us to fio
            runtime=1.5s          | 4096 | 1000000 | is 1 s to fio
            runtime = 2ms         | 4096 | 2000000 | is 2 s to fio
            runtime = 2s          | 4096 | 2000000 |
            runtime=5msecs        | 4096 | 5000    |
            """)
    void whatFioDropsOfAValueIsDroppedWithANote(String line, int bytes, long runtimeUs, String note)
            throws IOException {
        FioJob job = readFile("[a]\n" + line, "fio").get(0);
        assertThat(job.load().mix().reads().sizes().largestBytes()).isEqualTo(bytes);
        assertThat(job.timing().extent().runtimePs())
                .isEqualTo(runtimeUs == 0 ? FioJob.UNLIMITED : runtimeUs * Time.MICROSECOND);
        assertThat(notes.list())
                .filteredOn(each -> each.contains(" to fio"))
                .hasSize(note == null ? 0 : 1)
                .allMatch(each -> each.contains(note));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--rw=write --numjobs=6",
                "--rw=randwrite --size=1t --fsync=1000",
                "--rw=write --size=1t --rate=100k --runtime=10",
                "--rw=randread --size=1g --number_ios=1000 --norandommap --numjobs=4 --filename=f"
            })
    void bufferedJobsRunWhereMemoryAndHitsCannotMatter(String options) {
        assertThat(read("fio --name=a " + options)).hasSize(1);
    }

    @Test
    void whatCannotChangeTheAnswerIsPassedOver() {
        assertThat(
                        read(
                                DIRECT + "--ba=4k --ss=iops:1% --overwrite=1 --clocksource=cpu --thread --norandommap"
                                        + " --gtod_reduce=1 --latency_target=0 --zonemode=none --ioscheduler=noop --eta-newline=1 --output out.txt"))
                .isEqualTo(read(DIRECT));
        assertThat(notes.list()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --iod=4                                  | is ambiguous
            --iodpeth=4                              | did you mean '--iodepth'?
            --ioengine=rbd --pool=p                  | is not one that reads and writes
            --ioengine=libaio --hipri                | only after ioengine=io_uring
            --ioengine=io_uring --sqthread_poll      | a second thread
            --latency_target=1ms                     | steer or end the job
            --rw=randtrim                            | needs trim
            --rate=1m --rate_iops=5                  | both rate and rate_iops
            --rw=write --readonly                    | --readonly forbids
            --wait_for=b --name=b                    | stands before job a
            --size=2k                                | less than one block
            --bs=100                                 | whole sectors
            --client=server1                         | 'from'
            --section=b                              | is named 'b'
            --ioengine=libaio --iodepth=8 --iodepth_batch=8 | would merge
            --rw=rw --verify=md5                     | verify_backlog
            --direct=0 --rw=randread --norandommap   | add direct=1
            --buffered=1 --filename=f --numjobs=2    | each other's blocks
            --buffered=1 --rw=write --size=3g        | host_memory is at least 30GiB
            --buffered=1 --rw=write --numjobs=7      | host_memory
            --buffered=1 --invalidate=0              | touched before
            """)
    void whatIsNotModelledIsRefused(String options, String message) {
        assertThatThrownBy(() -> read(DIRECT + options))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [a]~iodeth=4          | :2: unknown fio option 'iodeth'; did you mean 'iodepth'?
            [a]~numjob=4          | did you mean 'numjobs'?
            [a]~BS=8k             | did you mean 'bs'?
            [a]~rw=randraed       | did you mean 'randread'?
            [a]~bs=0              | :2: bs must be from 1 byte to 64m
            [a]~size=1.5g         | (fio drops the unit of size=1.5g, as it does after a space or a fraction) has less than
            [a]~direct=1~bs = 8k  | fio drops the unit of bs= 8k
            [a]~rw=rw~rwmixread=70% | without '%'
            [a]~direct            | needs a value
            [a]~rate_iops=10,000  | thousands separators
            [a]~runtime=${TIME}   | put NAME=VALUE before fio
            [a]~size=(1/0)        | must be arithmetic
            [a]~runtime=999d      | at most 30d
            [a]~numjobs=99999     | from 1 to 4096
            [a]~bssplit=4k/70:8k/70 | add up to 100
            [a~rw=read            | :2: this option is outside any section
            [a]~rw read           | :2: 'rw read' is not a fio option
            [Global]~[a]          | in lower case
            [global]~rw=read      | has no fio job
            [a]~include jobs.fio  | no section in an included file
            """)
    void badInputIsNamed(String lines, String message) {
        assertThatThrownBy(() -> readFile(lines.replace('~', '\n'), "fio"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Property(tries = 1500)
    void aDamagedFileGivesJobsThatCanRunOrAClearError(@ForAll long seed) throws IOException {
        List<FioJob> jobs;
        try {
            jobs = readFile(Damage.of(JOBS, seed), "fio");
        } catch (InputException e) {
            assertThat(e).hasMessageContaining(".fio");
            return;
        }
        assertThat(jobs).isNotEmpty().allSatisfy(job -> {
            assertThat(job.load().mix().writes().sizes().draw(new RandomStream(seed, "sizes")))
                    .isPositive();
            assertThat(job.timing().extent().bytesOf(0)).isPositive();
        });
    }

    @Property(tries = 1500)
    void aDamagedCommandGivesJobsOrAClearError(@ForAll long seed) {
        try {
            assertThat(read("fio "
                            + Damage.of(
                                    "--name=a --direct=1 --rw=randrw --bsrange=4k-64k --rate=1m,2m --size=50%"
                                            + " --cpumask=0x3 --runtime 10 --startdelay=1-2 '--io_size=(2^4*3k%7)'",
                                    seed)))
                    .isNotEmpty();
        } catch (InputException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }

    private List<FioJob> read(String command) {
        return FioReader.read(
                ToolCommand.parse(new Setting("command", command, Origin.of("test"), Path.of("")), notes),
                Overrides.NONE,
                new Site(1_000_000, 64 << 20, () -> 12),
                new Inputs(),
                notes);
    }

    private List<FioJob> readFile(String text, String command) throws IOException {
        Path folder = Files.createTempDirectory("fio");
        Path file = Files.writeString(folder.resolve("jobs.fio"), text);
        try {
            return read(command + " '" + file + "'");
        } finally {
            Files.delete(file);
            Files.delete(folder);
        }
    }
}
