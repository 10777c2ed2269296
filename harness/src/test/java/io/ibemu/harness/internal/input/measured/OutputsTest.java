package io.ibemu.harness.internal.input.measured;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.core.Inputs;
import io.ibemu.core.Notes;
import io.ibemu.core.kapi.text.TextFile;
import io.ibemu.harness.Printed;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class OutputsTest {
    private static final String WRITE =
            Printed.table(Benchmark.IB_WRITE_BW, new TreeMap<>(Map.of(2L, 0.08, 65536L, 97.0)));
    private static final String OSU = Printed.table(Benchmark.OSU_BW, new TreeMap<>(Map.of(1L, 0.06, 65536L, 95.0)));
    private static final String CONFLICT =
            "Conflicting CPU frequency values detected: 1199.960000 != 3400.000000. CPU Frequency is not max.\n";

    private static final List<String> CHATTER = List.of(
            CONFLICT,
            "[1690000000.123456] [node1:4242 :0]     ucp_context.c:1774 UCX  WARN  UCP version is incompatible\n",
            "[node1:04242] 1 more process has sent help message help-mpi-btl-openib.txt / no device params found\n",
            "srun: Job step aborted: Waiting up to 32 seconds for job step to finish.\n",
            "2 total processes killed (some possibly by mpirun during cleanup)\n",
            "[user@login1 ~]$ \n",
            "\n");

    private final Notes notes = new Notes();

    record Table(Benchmark benchmark, Map<Long, Double> figures) {}

    /** The ways in which a saved output differs from the printed one. */
    enum Wear {
        CRLF,
        ONE_SPACE,
        TABS,
        INDENTED,
        SRUN,
        OPEN_MPI,
        HYDRA,
        PDSH,
        QUOTED,
        TIMED,
        COLOURED;

        String on(String text) {
            return switch (this) {
                case CRLF -> text.replace("\n", "\r\n");
                case ONE_SPACE -> text.replaceAll("[ \t]+", " ");
                case TABS -> text.replaceAll(" {2,}", "\t");
                case INDENTED -> before("    ", text);
                case SRUN -> before(" 0: ", text);
                case OPEN_MPI -> before("[1,0]<stdout>:", text);
                case HYDRA -> before("[0] ", text);
                case PDSH -> before("node-017: ", text);
                case QUOTED -> before("> > ", text);
                case TIMED -> before("2026-03-01T10:00:00.123Z ", text);
                case COLOURED -> before("\u001b[0;32m", text);
            };
        }

        private static String before(String prefix, String text) {
            return text.replaceAll("(?m)^", prefix);
        }
    }

    @Provide
    Arbitrary<Table> table() {
        Arbitrary<Map<Long, Double>> figures = Arbitraries.maps(
                        Arbitraries.integers().between(0, 23).map(bit -> 1L << bit),
                        Arbitraries.doubles().between(0.5, 400))
                .ofMinSize(1)
                .ofMaxSize(6);
        return Combinators.combine(Arbitraries.of(Benchmark.class), figures)
                .as((benchmark, some) -> new Table(benchmark, new TreeMap<>(some)));
    }

    @Provide
    Arbitrary<List<Table>> tables() {
        return table().list().ofMinSize(1).ofMaxSize(4);
    }

    @Property(tries = 80, seed = "1")
    void tablesAreReadBackWhateverStandsAroundThem(
            @ForAll("tables") List<Table> tables,
            @ForAll @Size(max = 6) List<@IntRange(max = 1000) Integer> chatter,
            @ForAll Wear wear) {
        List<String> lines = new ArrayList<>();
        tables.forEach(table ->
                Printed.table(table.benchmark(), table.figures()).lines().forEach(line -> lines.add(line + "\n")));
        chatter.forEach(at -> lines.add(at % (lines.size() + 1), CHATTER.get(at % CHATTER.size())));
        List<Measurement> read = read(wear.on(String.join("", lines)));
        assertThat(read).hasSameSizeAs(tables);
        for (int i = 0; i < tables.size(); i++) {
            assertHolds(read.get(i), tables.get(i));
        }
    }

    @Property(tries = 300, seed = "2")
    void aWarningMayLandAnywhereInARow(
            @ForAll("table") Table table, @ForAll @IntRange(max = 1000) int place, @ForAll boolean twice) {
        String rows = Printed.rows(table.benchmark(), table.figures());
        int first = rows.indexOf('\n') + 1;
        int at = first + place % (rows.replaceAll("-+\n", "").length() - first);
        assertHolds(
                read(Printed.banner(table.benchmark())
                                + rows.substring(0, at)
                                + CONFLICT.repeat(twice ? 2 : 1)
                                + rows.substring(at))
                        .get(0),
                table);
    }

    @Property(tries = 300, seed = "5")
    void anOutputThatIsCutOffGivesNoWrongFigure(@ForAll("table") Table table, @ForAll @IntRange(max = 150) int lost) {
        Map<Long, Double> figures = new TreeMap<>(table.figures());
        figures.put(1L << 24, 123.45);
        String text = Printed.table(table.benchmark(), figures).replaceAll("-+\n$", "");
        int end = Math.max(text.length() - lost, text.lastIndexOf(String.valueOf(1L << 24)));

        List<Figure> read = read(text.substring(0, end)).get(0).figures();

        assertThat(read)
                .hasSizeGreaterThanOrEqualTo(table.figures().size())
                .allSatisfy(figure ->
                        assertThat(figure.value()).isCloseTo(figures.get(figure.sizeBytes()), withinPercentage(0.1)));
    }

    @Property(tries = 50, seed = "3")
    void aCommandStandsInForAMissingBanner(@ForAll("table") Table table) {
        String command = "root@node1:~# /opt/bin/" + table.benchmark().program()
                + (table.benchmark() == Benchmark.OSU_MBW_MR ? " -p 4" : "") + " | tee log\n";
        assertHolds(
                read(command + Printed.rows(table.benchmark(), table.figures())).get(0), table);
    }

    @Property(tries = 300, seed = "4")
    void aDamagedOutputIsReadOrRefused(
            @ForAll("table") Table table, @ForAll @Size(max = 4) List<@IntRange(max = 100_000) Integer> edits) {
        StringBuilder text = new StringBuilder(Printed.table(table.benchmark(), table.figures()));
        List<String> scraps = List.of("", "0", "99999999999999999999", "\n", " ", ".", "-", "#", "]", ":", "nan");
        edits.forEach(
                edit -> text.replace(edit % text.length(), edit % text.length() + 1, scraps.get(edit % scraps.size())));
        try {
            assertThat(read(text.toString())).allSatisfy(read -> {
                assertThat(read.shape().command())
                        .contains(read.shape().benchmark().program());
                assertThat(read.figures())
                        .isNotEmpty()
                        .allSatisfy(figure ->
                                assertThat(figure.value()).isPositive().isFinite());
            });
        } catch (InputException refusal) {
            assertThat(refusal).hasMessageStartingWith("out.txt").hasMessageContaining("; ");
        }
    }

    @ParameterizedTest
    @CsvSource({"MB/sec, 11000.00, 92.275", "MiB/sec, 11000.00, 92.275", "Gb/sec, 92.27, 92.27"})
    void perftestsMegabyteIsBinaryUnderBothNames(String unit, String figure, double gbps) {
        String text = "RDMA_Write BW Test\n#bytes #iterations BW peak[" + unit + "] BW average[" + unit
                + "]\n65536 5000 0.00 " + figure;
        assertThat(read(text).get(0).figures().get(0).value()).isCloseTo(gbps, within(0.001));
    }

    @Test
    void aCoarselyRoundedBandwidthComesFromTheMessageRate() {
        String text = """
                Send BW Test
                #bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps] CPU_Util[%]
                8 5000 0.18 0.18 2.849480 6.25
                """;
        assertThat(read(text).get(0).figures().get(0).value()).isCloseTo(0.18237, within(0.00001));
    }

    @Test
    void aTimedLatencyTestHasOnlyItsMean() {
        String text =
                "Send Latency Test\n #bytes        #iterations       t_avg[usec]    tps average\n 2  1200000  1.25  400000.12";
        assertThat(read(text).get(0).figures().get(0).value()).isEqualTo(1.25);
    }

    @Test
    void theBannerShapesTheRunAndOverrulesTheCommand() {
        String text = "$ ib_write_bw -t 1024 -q $QPS --use_hugepages node2\n"
                + WRITE.replace("Write BW", "Write Bidirectional Post List BW")
                        .replace("qps   : 1", "qps   : 4")
                        .replace(": RC", ": UC")
                        .replace(": 128", ": 64\n Post List       : 8")
                        .replace(": 100", ": 8")
                        .replace("4096[B]", "2048[B]\n Max inline data : 60[B]");
        assertThat(read(text).get(0).shape().command())
                .isEqualTo("ib_write_bw -c UC -q 4 -t 64 -l 8 -Q 8 -m 2048 -I 60 -b");
    }

    @Test
    void theCommandTellsWhatTheBannerDoesNot() {
        List<Measurement> read = read("$ mpirun -np 2 -x UCX_TLS=rc ./osu_bw -W 16 H H\n" + OSU + OSU);
        assertThat(read).map(table -> table.shape().command()).containsExactly("osu_bw -W 16", "osu_bw");
    }

    @Test
    void aFilesNameStandsInForAMissingBannerWithANote() {
        String rows = Printed.rows(Benchmark.OSU_BIBW, Map.of(8L, 1.0));
        assertThat(Outputs.read(new TextFile("osu_bw/osu_bibw_rack4.log", rows), notes)
                        .get(0)
                        .shape()
                        .benchmark())
                .isEqualTo(Benchmark.OSU_BIBW);
        assertThat(notes.list()).singleElement().asString().contains("the file's name");
    }

    @Test
    void otherBenchmarksInAJobsOutputArePassedOverWithANote() {
        String text = OSU + "# OSU MPI Allreduce Latency Test v7.4\n# Size       Avg Latency(us)\n4 2.50\n"
                + "# OSU MPI_Put Bandwidth Test v7.4\n# Size      Bandwidth (MB/s)\n1 3.00\n"
                + "#bytes #repetitions t[usec] Mbytes/sec\n0 1000 1.10 0.00\n";
        assertThat(read(text))
                .singleElement()
                .satisfies(table -> assertThat(table.figures()).hasSize(2));
        assertThat(notes.list()).hasSize(3).anyMatch(note -> note.contains("Allreduce"));
    }

    @Test
    void processesThatPrintAtOnceAreToldApart() {
        Iterator<String> osu = OSU.lines().iterator();
        String text = WRITE.lines()
                .map(line -> "0: " + line + "\n" + (osu.hasNext() ? "1: " + osu.next() + "\n" : ""))
                .collect(Collectors.joining());
        assertThat(read(text))
                .map(table -> table.shape().benchmark())
                .containsExactly(Benchmark.OSU_BW, Benchmark.IB_WRITE_BW);
    }

    @Test
    void aServersTableGivesWayToItsClients(@TempDir Path folder) throws IOException {
        Path server = Files.writeString(folder.resolve("server"), "\uFEFF" + WRITE.replaceAll(" TX depth.*\n", ""));
        Path client = folder.resolve("client.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(client))) {
            out.write(WRITE.getBytes(StandardCharsets.UTF_8));
        }
        assertThat(Outputs.read(List.of(server, client), new Inputs(), notes))
                .map(Measurement::byServer)
                .containsExactly(false);
        assertThat(Outputs.read(List.of(server), new Inputs(), notes))
                .map(Measurement::byServer)
                .containsExactly(true);
        assertThat(notes.list()).singleElement().asString().contains("TX depth");
    }

    static Stream<Arguments> unreadable() {
        return Stream.of(
                Arguments.of("", "no table"),
                Arguments.of(Printed.banner(Benchmark.IB_WRITE_BW) + "Couldn't connect to node2:18515\n", "no table"),
                Arguments.of(Printed.table(Benchmark.IB_WRITE_BW, Map.of()), "did its run fail"),
                Arguments.of("1 7.53\n2 15.07\n", "under no heading"),
                Arguments.of(Printed.rows(Benchmark.OSU_BW, Map.of(1L, 1.0)), "has no banner"),
                Arguments.of("workload  size  messages  Gb/s\nosu_bw  1 B  6400  0.05\n", "a prediction of ibemu's"),
                Arguments.of(WRITE.replace("Link type       : IB", "Link type       : Ethernet"), "RoCE"),
                Arguments.of(WRITE.replace("Dual-port       : OFF", "Dual-port       : ON"), "two ports"),
                Arguments.of(WRITE.replace("LID 0x02", "LID 0x01"), "nothing crossed a link"),
                Arguments.of(WRITE.replace("MiB/sec", "Gb/sec"), "check the unit"),
                Arguments.of(WRITE.replace("RDMA_Write BW", "Send Latency"), "not the columns of ib_send_lat"),
                Arguments.of(WRITE.substring(0, WRITE.indexOf("\t\t", WRITE.indexOf("#bytes"))), "not a whole row"),
                Arguments.of(OSU.replace("65536", "999999999999999"), "limit of 2 GiB"),
                Arguments.of("initializing CUDA\n" + WRITE, "GPU memory"),
                Arguments.of("$ ib_write_bw --rate_limit=10 node2\n" + WRITE, "paced"),
                Arguments.of(OSU.replace("7.50", "7,50"), "not a whole row"),
                Arguments.of(OSU.replace("7.50", "-nan"), "not a whole row"),
                Arguments.of(OSU.replace("7.50", "7.50 Fail"), "validation"),
                Arguments.of(OSU.replace("MPI ", "MPI-ROCM "), "GPU memory"),
                Arguments.of("$ srun osu_bw D D\n" + OSU, "GPU memory"),
                Arguments.of(
                        OSU.replace("# Size", "# Send Buffer on HOST (H) and Receive Buffer on DEVICE (D)\n# Size"),
                        "GPU memory"),
                Arguments.of(
                        Printed.table(Benchmark.OSU_MBW_MR, Map.of(1L, 1.0)).replaceAll(".*pairs.*", ""),
                        "how many pairs"));
    }

    @ParameterizedTest
    @MethodSource("unreadable")
    void whatCannotBeReadIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("out.txt")
                .hasMessageContaining(cause);
    }

    @Test
    void aGpuBuildWithBuffersOnTheHostsIsRead() {
        String text = OSU.replace("MPI ", "MPI-CUDA ")
                .replace("# Size", "# Send Buffer on HOST (H) and Receive Buffer on HOST (H)\n# Size");
        assertThat(read(text)).hasSize(1);
    }

    private List<Measurement> read(String text) {
        return Outputs.read(new TextFile("out.txt", text), notes);
    }

    private static void assertHolds(Measurement read, Table table) {
        assertThat(read.shape().benchmark()).isEqualTo(table.benchmark());
        assertThat(read.figures())
                .map(Figure::sizeBytes)
                .containsExactlyElementsOf(table.figures().keySet());
        assertThat(read.figures())
                .zipSatisfy(
                        table.figures().values(),
                        (figure, value) -> assertThat(figure.value()).isCloseTo(value, withinPercentage(0.1)));
    }
}
