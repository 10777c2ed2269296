package io.ibemu.harness;

import static io.ibemu.harness.internal.input.measured.Benchmark.IB_READ_BW;
import static io.ibemu.harness.internal.input.measured.Benchmark.IB_SEND_BW;
import static io.ibemu.harness.internal.input.measured.Benchmark.IB_SEND_LAT;
import static io.ibemu.harness.internal.input.measured.Benchmark.IB_WRITE_BW;
import static io.ibemu.harness.internal.input.measured.Benchmark.IB_WRITE_LAT;
import static io.ibemu.harness.internal.input.measured.Benchmark.OSU_BW;
import static io.ibemu.harness.internal.input.measured.Benchmark.OSU_LATENCY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.ibemu.harness.internal.input.measured.Benchmark;
import io.ibemu.harness.internal.workloads.Row;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FitTest {
    private static final String PUBLISHED = "/io/ibemu/harness/internal/studies/accuracy/";

    private final Path folder;
    private final Path profile;

    FitTest(@TempDir Path folder) {
        this.folder = folder;
        profile = folder.resolve("ours.profile");
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "0.02, 4"})
    void perftestGivesBackPlantedConstants(double noise, double percent) throws IOException {
        String[] planted = {
            "hosts.device=connectx-6", "hosts.profile.verbs.post_send=800 cycles", "hosts.profile.pcie.rate=170Gb/s"
        };
        Cli fit = fit(
                "connectx-6",
                null,
                save("write", Printed.table(IB_WRITE_BW, noisy(simulate(IB_WRITE_BW, 4, planted), noise))));
        assertRecovers(fit, percent, Map.of("verbs.post_send", 800.0, "pcie.rate", 170.0));
        assertThat(fit.json().get("error_before").getAsDouble()).isGreaterThan(0.25);
        assertThat(fit.json().get("error_after").getAsDouble()).isLessThan(percent / 100);
    }

    @Test
    void osuGivesBackPlantedConstantsAndTheProfileRepeatsTheRuns() throws IOException {
        String[] planted = {
            "hosts.device=connectx-6",
            "fabric.link=2xHDR",
            "hosts.profile.mpi.post=600 cycles",
            "hosts.profile.pcie.latency=450ns"
        };
        Map<Long, Double> latency = simulate(OSU_LATENCY, 16, planted);
        Map<Long, Double> bandwidth = simulate(OSU_BW, 16, planted);
        Cli fit = fit(
                "connectx-6",
                "2xHDR",
                save("job.out", Printed.table(OSU_LATENCY, latency) + Printed.table(OSU_BW, bandwidth)));
        assertRecovers(fit, 2, Map.of("mpi.post", 600.0, "pcie.latency", 450.0));
        simulate(OSU_BW, 16, "hosts.device=" + profile)
                .forEach((size, gbps) -> assertThat(gbps).isCloseTo(bandwidth.get(size), withinPercentage(2)));
    }

    @Test
    void aDipInAStreamIsNotTakenForADelay() throws IOException {
        Map<Long, Double> figures = published("qdr-cx2-ib_write_bw", IB_WRITE_BW);
        Cli fit = fit("connectx-2", null, save("write", Printed.table(IB_WRITE_BW, figures)));
        assertThat(constants(fit)).containsOnlyKeys("verbs.post_send", "pcie.rate");
    }

    @Test
    void hostsThatMatchTheBaseChangeNothing() throws IOException {
        Cli fit = fit(
                "connectx-4",
                null,
                save(
                        "read",
                        Printed.table(IB_READ_BW, noisy(simulate(IB_READ_BW, 4, "hosts.device=connectx-4"), 0.02))));
        assertRecovers(fit, 0, Map.of());
    }

    @ParameterizedTest
    @CsvSource({
        "IB_WRITE_BW, 65536, 85, pcie.rate",
        "IB_WRITE_BW, 2, 0.04, verbs.post_send",
        "IB_WRITE_LAT, 2, 1.6, pcie.latency"
    })
    void oneSizeDeterminesOneConstant(Benchmark benchmark, long size, double figure, String key) throws IOException {
        Cli fit = fit("connectx-5", null, save("one", Printed.table(benchmark, Map.of(size, figure))));
        assertThat(constants(fit)).containsOnlyKeys(key);
        assertThat(fit.json().get("error_after").getAsDouble()).isLessThan(0.01);
        assertThat(fit.json().get("error_on").getAsString()).isEqualTo("fitted");
    }

    @Test
    void theDefaultRunsOfBandwidthAndLatencyEachDetermineOne() throws IOException {
        String text = Printed.table(IB_WRITE_BW, Map.of(65536L, 85.0)) + Printed.table(IB_WRITE_LAT, Map.of(2L, 1.6));
        Cli fit = fit("connectx-5", null, save("both", text));
        assertThat(constants(fit)).containsOnlyKeys("pcie.rate", "pcie.latency");
        assertThat(fit.json().get("error_after").getAsDouble()).isLessThan(0.01);
    }

    @Test
    void aPlateauJustBelowTheLinkSaysNothingOfTheSlot() throws IOException {
        assertRecovers(
                fit("connectx-6", "2xHDR", save("one", Printed.table(IB_WRITE_BW, Map.of(65536L, 96.5)))), 0, Map.of());
    }

    @Test
    void aSlotIsFoundThoughTheBasesHasPlentyToSpare() throws IOException {
        Cli fit = fit("connectx-6", "2xHDR", save("one", Printed.table(IB_WRITE_BW, Map.of(65536L, 80.0))));
        assertRecovers(fit, 2, Map.of("pcie.rate", 90.0));
    }

    @Test
    void aSlotOfHalfTheRateIsFittedWithANote() throws IOException {
        Cli fit = fit("connectx-6", null, save("one", Printed.table(IB_WRITE_BW, Map.of(65536L, 112.0))));
        assertRecovers(fit, 2, Map.of("pcie.rate", 126.0));
        assertThat(fit.err()).contains("LnkSta");
    }

    @ParameterizedTest
    @CsvSource({"connectx-6, 98.2, 2xHDR, 4xHDR", "connectx-7, 196, 2xNDR, 4xNDR", "connectx-3, 31.2, 4xQDR, 4xFDR"})
    void aSlowerLinkThatIsJustFilledIsTakenUnlessAnotherWasStated(String base, double gbps, String link, String stated)
            throws IOException {
        Path output = save("one", Printed.table(IB_WRITE_BW, Map.of(65536L, gbps)));
        Path own = save("own.profile", "extends = " + base + "\nadapter.link = " + stated + "\n");
        assertThat(fit(base, stated, output).err()).contains("the link is degraded or --link is wrong");
        assertThat(fit(own.toString(), null, output).err()).contains("the link is degraded or --link is wrong");

        Cli fit = fit(base, null, output);

        assertRecovers(fit, 0, Map.of());
        assertThat(fit.err()).contains("the profile is for " + link);
        assertThat(profile).content().contains("adapter.link = " + link);
    }

    /** The figures of ndr-umich-perftest. */
    @Test
    void readsThatStayBelowWritesGetAProfileAndANote() throws IOException {
        String text = Printed.table(IB_WRITE_BW, Map.of(65536L, 392.34))
                + Printed.table(IB_SEND_BW, Map.of(65536L, 390.55))
                + Printed.table(IB_READ_BW, Map.of(65536L, 328.61));

        Cli fit = fit("connectx-7", null, save("three", text));

        assertRecovers(fit, 0, Map.of());
        assertThat(fit.err()).contains("misses ib_read_bw by a median of");
    }

    @Test
    void aStallInTheLastRowIsNotTakenForASlowSlot() throws IOException {
        String text = Printed.table(IB_WRITE_BW, new TreeMap<>(Map.of(32768L, 98.0, 65536L, 9.8)));

        Cli fit = fit("connectx-5", null, save("stalled", text));

        assertRecovers(fit, 0, Map.of());
        assertThat(fit.err()).contains("less than a quarter");
    }

    @Test
    void mpisFiguresDoNotSlowTheInterruptsOfVerbs() throws IOException {
        String text = Printed.table(OSU_LATENCY, new TreeMap<>(Map.of(8L, 1.31, 63000L, 23.3, 131072L, 53.9)));

        assertThat(constants(fit("omni-path-100", null, save("psm2", text))))
                .isNotEmpty()
                .doesNotContainKey("hfi1.interrupt_latency");
    }

    @Test
    void theFiguresLeftOutDoNotMoveTheFit() throws IOException {
        Map<Long, Double> figures = new TreeMap<>(Map.of(2L, 0.04, 4L, 0.08, 8L, 0.16, 16L, 0.32));
        Cli first = fit("connectx-5", null, save("one", Printed.table(IB_WRITE_BW, figures)));
        Files.delete(profile);
        figures.put(8L, 0.16 / 1.1);
        Cli second = fit("connectx-5", null, save("one", Printed.table(IB_WRITE_BW, figures)));
        assertThat(constants(second)).isNotEmpty().isEqualTo(constants(first));
        assertThat(second.json().get("error_after").getAsDouble()).isCloseTo(0.1, withinPercentage(10));
    }

    @Test
    void aUsersOwnBaseIsCarriedOverAndFileNamesStayComments() throws IOException {
        Path base =
                save("base.profile", "extends = connectx-4\nhost.clock_ghz = 2.0 # lscpu\nverbs.post_send = 300ns\n");
        Path output = save("a\npcie.rate = 5Gb", Printed.table(IB_WRITE_BW, Map.of(2L, 0.04)));
        Cli fit = Cli.run("fit", output, "--device", base, "--out", profile);
        assertThat(fit.out()).contains("verbs.post_send", "300ns", "hosts.device=" + profile);
        assertThat(Files.readAllLines(profile))
                .contains("profile.format = 1", "extends = connectx-4", "host.clock_ghz = 2.0  # lscpu")
                .anyMatch(line ->
                        line.matches("verbs.post_send = [\\d.]+ns  # fitted to ib_write_bw at 2 B; it was 300ns"))
                .anyMatch(line -> line.matches("# Median error .* before, .* after."))
                .noneMatch(line -> line.startsWith("pcie.rate"));
    }

    @Test
    void theSameInputGivesTheSameProfileAndReplacesNothingUnasked() throws IOException {
        Path output = save("one", Printed.table(IB_SEND_LAT, Map.of(2L, 1.5)));
        String first = fit("connectx-5", null, output).out();
        String written = Files.readString(profile);
        assertThat(fit("connectx-6", null, output).err()).contains("--force");
        assertThat(Cli.run("fit", output, "--device", "connectx-5", "--out", output, "--force")
                        .err())
                .contains("is an input");
        assertThat(Cli.run("fit", output, "--device", profile, "--out", profile, "--force")
                        .err())
                .contains("is an input");
        assertThat(Cli.run("fit", output, "--device", "connectx-5", "--out", profile, "--force", "--json")
                        .out())
                .isEqualTo(first);
        assertThat(profile).hasContent(written);
    }

    static Stream<Arguments> unexplained() {
        String plain = Printed.table(IB_WRITE_BW, Map.of(65536L, 97.0));
        return Stream.of(
                Arguments.of("connectx-5", Printed.table(IB_WRITE_BW, Map.of(65536L, 196.0)), "as in --link 4xHDR"),
                Arguments.of(
                        "connectx-5",
                        Printed.table(OSU_LATENCY, Map.of(1048576L, 40.0)),
                        "faster than a link of 4xEDR"),
                Arguments.of("connectx-6", Printed.table(IB_WRITE_BW, Map.of(65536L, 49.0)), "the link is degraded"),
                Arguments.of("connectx-5", Printed.table(IB_WRITE_BW, Map.of(65536L, 28.0)), "PCIe slot"),
                Arguments.of("connectx-5", Printed.table(OSU_LATENCY, Map.of(1L, 0.15)), "within one host"),
                Arguments.of("connectx-5", Printed.table(OSU_LATENCY, Map.of(1L, 60.0)), "TCP"),
                Arguments.of(
                        "connectx-5", plain + Printed.table(IB_WRITE_BW, Map.of(65536L, 60.0)), "this contradicts"),
                Arguments.of(
                        "connectx-5",
                        Printed.table(IB_WRITE_BW, Map.of(1L << 20, 98.0))
                                + Printed.table(IB_READ_BW, Map.of(1L << 20, 40.0)),
                        "may contradict"),
                Arguments.of("connectx-5", plain.replace("ibp1s0", "hfi1_0"), "omni-path-100"),
                Arguments.of("connectx-5", plain.replace(": RC", ": DC"), "DC"),
                Arguments.of("connectx-5", plain.replace("qps   : 1", "qps   : 129"), "limit"),
                Arguments.of("ideal", plain, "no costs to fit"),
                Arguments.of("connectx-5", "hello", "no table"));
    }

    @ParameterizedTest
    @MethodSource("unexplained")
    void whatCannotBeExplainedGetsAMessageAndNoProfile(String base, String output, String cause) throws IOException {
        Path file = save("out.txt", output);
        Cli fit = fit(base, null, file);
        assertThat(fit.exitCode()).isEqualTo(2);
        assertThat(fit.err()).contains(cause);
        assertThat(fit.out()).isEmpty();
        assertThat(folder.toFile().list()).containsExactly("out.txt");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "connectx-4, OSU_LATENCY OSU_BW, 0, 3, mpi.eager_bytes=16384; mpi.copy=0.4 cycles/B; pcie.read_latency=900ns",
        "connectx-7, OSU_LATENCY OSU_BW, 0.02, 10, mpi.post=800 cycles; pcie.latency=400ns; mpi.rendezvous=4000 cycles; pcie.rate=370Gb/s",
        "connectx-6, IB_WRITE_LAT IB_READ_BW, 0.02, 10, verbs.post_send=900 cycles; pcie.latency=500ns; pcie.read_latency=800ns",
        "omni-path-100, OSU_LATENCY OSU_BW, 0, 3, psm.send=900 cycles; hfi1.iommu_map=500ns",
        "omni-path-100, IB_WRITE_LAT IB_WRITE_BW, 0.02, 10, hfi1.interrupt_latency=7us; hfi1.verbs_copy=0.9 cycles/B"
    })
    void wholeSweepsGiveBackPlantedConstants(
            String base, String benchmarks, double noise, double percent, String constants) throws IOException {
        List<String> settings = new ArrayList<>(List.of("hosts.device=" + base));
        Map<String, Double> planted = new TreeMap<>();
        for (String constant : constants.split("; ", -1)) {
            settings.add("hosts.profile." + constant);
            planted.put(constant.split("=", 2)[0], numberOf(constant.split("=", 2)[1]));
        }
        StringBuilder text = new StringBuilder();
        for (String name : benchmarks.split(" ", -1)) {
            Benchmark benchmark = Benchmark.valueOf(name);
            text.append(Printed.table(
                    benchmark, noisy(simulate(benchmark, 2, settings.toArray(String[]::new)), noise)));
        }
        assertRecovers(fit(base, null, save("out.txt", text.toString())), percent, planted);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "hdr-cx6-osu_bw, OSU_BW, connectx-6 connectx-7, 4xHDR, 0.05",
        "hdr-cx6-ib_write_bw, IB_WRITE_BW, connectx-6 connectx-5, 4xHDR, 0.05",
        "hdr-cx6-ib_read_bw, IB_READ_BW, connectx-6 connectx-7, 4xHDR, 0.05",
        "edr-cx4-osu, OSU_LATENCY OSU_BW OSU_BIBW, connectx-4 connectx-3, 4xEDR, 0.05",
        "hdr100-cx6-osu, OSU_LATENCY OSU_BW OSU_BIBW, connectx-6 connectx-5, 2xHDR, 0.05",
        "qdr-cx2-ib_write_bw, IB_WRITE_BW, connectx-2 connectx-3, 4xQDR, 0.05",
        "ndr200-cx7-ib_send_bw, IB_SEND_BW, connectx-7 connectx-6, 2xNDR, 0.12"
    })
    void publishedTablesAreMetOnTheSizesLeftOut(
            String table, String benchmarks, String bases, String link, double mostError) throws IOException {
        StringBuilder text = new StringBuilder();
        for (String benchmark : benchmarks.split(" ", -1)) {
            text.append(Printed.table(Benchmark.valueOf(benchmark), published(table, Benchmark.valueOf(benchmark))));
        }
        for (String base : bases.split(" ", -1)) {
            Files.deleteIfExists(profile);
            Cli fit = fit(base, link, save("out.txt", text.toString()));
            assertThat(fit.exitCode()).as(fit.err()).isZero();
            assertThat(fit.json().get("error_on").getAsString()).isEqualTo("left-out");
            assertThat(fit.json().get("error_after").getAsDouble()).as(base).isLessThan(mostError);
        }
    }

    private Cli fit(String base, @Nullable String link, Path output) {
        return link == null
                ? Cli.run("fit", output, "--device", base, "--out", profile, "--json")
                : Cli.run("fit", output, "--device", base, "--link", link, "--out", profile, "--json");
    }

    private Path save(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** What {@code ibemu run} gives for sizes from 2 B to 4 MiB, each so many times the last. */
    private static Map<Long, Double> simulate(Benchmark benchmark, int factor, String... settings) {
        Map<Long, Double> figures = new TreeMap<>();
        for (long size = 2; size <= 4 << 20; size *= factor) {
            String command = benchmark.program()
                    + (benchmark.isPerftest()
                            ? " -s " + size
                                    + (benchmark.isLatency()
                                            ? " -n 50"
                                            : " -Q 100 -n " + Math.min(5000, (32 << 20) / size))
                            : " -m " + size + ":" + size + (benchmark.isLatency() ? " -x 2 -i 50" : " -x 1 -i 4"));
            Row row = Runs.row(Runs.finished(Runs.scenario("workload = [{ command = '%s' }]", command), settings), 0);
            figures.put(
                    size,
                    benchmark.isLatency()
                            ? Objects.requireNonNull(row.latency()).meanNs() / 1000
                            : row.gbps());
        }
        return figures;
    }

    private static Map<Long, Double> noisy(Map<Long, Double> figures, double deviation) {
        Random random = new Random(1);
        figures.replaceAll((size, figure) -> figure * (1 + deviation * random.nextGaussian()));
        return figures;
    }

    /** Where a table has two runs, the first. */
    private static Map<Long, Double> published(String table, Benchmark benchmark) throws IOException {
        List<List<String>> lines;
        try (InputStream in = Objects.requireNonNull(FitTest.class.getResourceAsStream(PUBLISHED + table + ".tsv"))) {
            lines = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split("\t", -1)))
                    .toList();
        }
        int column = lines.get(0)
                .indexOf(
                        benchmark.isPerftest()
                                ? "Mpps"
                                : benchmark.program().substring("osu_".length())
                                        + (benchmark.isLatency() ? "_us" : "_MBps"));
        Map<Long, Double> figures = new TreeMap<>();
        for (List<String> line : lines.subList(1, lines.size())) {
            long size = Long.parseLong(line.get(lines.get(0).indexOf("bytes")));
            if (!line.get(column).isEmpty()) {
                double figure = Double.parseDouble(line.get(column));
                figures.putIfAbsent(
                        size,
                        benchmark.isLatency()
                                ? figure
                                : figure * (benchmark.isPerftest() ? size : 1) * Byte.SIZE / 1000);
            }
        }
        return figures;
    }

    /** The numbers of the fitted values, by key. */
    private static Map<String, Double> constants(Cli fit) {
        assertThat(fit.exitCode()).as(fit.err()).isZero();
        Map<String, Double> constants = new TreeMap<>();
        for (JsonElement constant : fit.json().getAsJsonArray("constants")) {
            JsonObject fields = constant.getAsJsonObject();
            constants.put(
                    fields.get("key").getAsString(), numberOf(fields.get("to").getAsString()));
        }
        return constants;
    }

    private static double numberOf(String quantity) {
        return Double.parseDouble(quantity.replaceAll("[^\\d.].*", ""));
    }

    private static void assertRecovers(Cli fit, double percent, Map<String, Double> planted) {
        Map<String, Double> found = constants(fit);
        assertThat(found.keySet()).as(found.toString()).isEqualTo(planted.keySet());
        planted.forEach((key, value) -> assertThat(found.get(key)).as(key).isCloseTo(value, withinPercentage(percent)));
    }
}
