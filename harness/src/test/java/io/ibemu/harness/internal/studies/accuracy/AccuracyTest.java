package io.ibemu.harness.internal.studies.accuracy;

import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import io.ibemu.harness.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual records each comparison's present error, and these tests hold the model to that record, met aim or not. */
class AccuracyTest {
    private static final String RENEW =
            "If the new error is the right one, put the output of 'ibemu accuracy --markdown' in docs/accuracy.md";

    /** The comparisons that take more than a second or two. */
    private static final String SLOW = "nvmeof-.*|.*(mbw-mr|alltoall|-vl-).*";

    static Stream<String> quickComparisons() {
        return Catalogue.all().stream().map(Catalogue.Entry::name).filter(name -> !name.matches(SLOW));
    }

    @ParameterizedTest
    @MethodSource("quickComparisons")
    void aQuickComparisonHasItsRecordedError(String name) throws IOException {
        Agreement agreement = entry(name).run(fraction -> {});
        assertThat(summaryRows(AccuracyTables.markdown(List.of(agreement))))
                .as(RENEW)
                .hasSize(1)
                .isEqualTo(summaryRows(manual()).stream()
                        .filter(row -> row.get(0).equals(name))
                        .toList());
    }

    @Test
    @Tag("slow")
    void everyFigureIsTheRecordedOne() throws IOException {
        String manual = manual();
        assertThat(Cli.run("accuracy", "--markdown").out())
                .as(RENEW)
                .isEqualTo(manual.substring(manual.indexOf("## Results")));
    }

    /** Renewing the record must not lose these. */
    @Test
    void theCentralComparisonsMeetTheirAims() throws IOException {
        assertThat(summaryRows(manual()))
                .filteredOn(row -> row.contains("met"))
                .extracting(row -> row.get(0))
                .contains(
                        "qdr-cx2-write-bw-2.9ghz",
                        "qdr-cx2-write-bw-1.8ghz",
                        "fdr-cx3-send-bw",
                        "ndr200-cx7-send-bw",
                        "edr-cx4-osu-latency",
                        "edr-cx4-osu-bw",
                        "hdr100-cx6-osu-latency",
                        "hdr100-cx6-osu-bw",
                        "hdr100-cx6-osu-bibw",
                        "opa100-psm2-latency",
                        "opa-lanl-osu-mbw-mr",
                        "ipoib-tcp-qdr",
                        "ipoib-tcp-edr-cx4",
                        "nvmeof-cx5-iops",
                        "nvmeof-cx5-iops-writes",
                        "nvmeof-cx5-dim-gain");
    }

    @Test
    void aModelInWhichModerationGainsNothingMissesThatAim() {
        Catalogue.Entry gain = entry("nvmeof-cx5-dim-gain");
        List<Point> points = Published.read(NvmeComparisons.DIM_TABLE).lines().stream()
                .map(NvmeComparisons.SteadyLoad::of)
                .map(load -> Point.of(load.label(), load.bytes(), load.gain(), 1))
                .toList();
        assertThat(new Agreement(gain.comparison(), gain.aim(), points).meetsAim())
                .isFalse();
    }

    @Test
    void theManualExplainsEachLargeMiss() throws IOException {
        String manual = manual();
        assertThat(manual.substring(manual.indexOf("## Where it misses"), manual.indexOf("## Not calibrated")))
                .contains(summaryRows(manual).stream()
                        .filter(row -> Math.abs(Double.parseDouble(row.get(6).replace("%", "")))
                                > 100 * AccuracyTables.LARGE_MISS)
                        .map(row -> "`" + row.get(0) + "`")
                        .toList());
    }

    @Test
    void theReadmeStatesTheErrorsOnHeldOutClustersAndTheWorst() throws IOException {
        String manual = manual();
        String heldOut = manual.substring(manual.indexOf("Over the "), manual.indexOf("| " + Role.HELD_OUT.heading));
        assertThat(Files.readString(Prerequisites.root().resolve("README.md")))
                .contains(Pattern.compile("[\\d.]+%")
                        .matcher(heldOut)
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"109,102,true", "89,102,false", "109,96,false"})
    void bothMediansMustBeWithinTheAim(double small, double large, boolean met) {
        List<Point> points =
                List.of(Point.ofSize(1, 100, small), Point.ofSize(2, 100, 500), Point.ofSize(1 << 20, 100, large));
        assertThat(new Agreement(Catalogue.all().get(0).comparison(), Aim.BENCHMARK, points).meetsAim())
                .isEqualTo(met);
    }

    @Test
    void aHeldOutClusterHasNoOtherRole() {
        Map<Boolean, Set<String>> hardwareByHeldOut = Catalogue.all().stream()
                .map(Catalogue.Entry::comparison)
                .collect(partitioningBy(
                        each -> each.role() == Role.HELD_OUT,
                        mapping(each -> each.table().hardware(), toSet())));
        assertThat(hardwareByHeldOut.get(true))
                .hasSizeGreaterThanOrEqualTo(8)
                .doesNotContainAnyElementsOf(hardwareByHeldOut.get(false));
    }

    /** Those of IPoIB and NVMe-oF are reshaped into plain numbers, and some others come straight from their sources. */
    @Test
    void theBundledTablesAreThePublishedOnes() throws IOException {
        Path published = Prerequisites.shared("measured");
        Path bundled =
                Prerequisites.root().resolve("harness/src/main/resources/io/ibemu/harness/internal/studies/accuracy");
        try (Stream<Path> files = Files.list(bundled)) {
            assertThat(files.filter(file -> !file.getFileName().toString().matches("(ipoib|nvmeof)-.*"))
                            .filter(file -> Files.exists(published.resolve(file.getFileName()))))
                    .hasSizeGreaterThanOrEqualTo(16)
                    .allSatisfy(file -> assertThat(Files.readAllLines(published.resolve(file.getFileName())))
                            .containsExactlyElementsOf(
                                    Files.readAllLines(file).stream().skip(2).toList()));
        }
    }

    @Test
    void theCommandPrintsEachFormWithTheSource() {
        assertThat(Cli.run("accuracy", "FDR_cx3", "--points").out()).contains("50.57", "lore.kernel.org", "met");
        assertThat(Cli.run("accuracy", "fdr-cx3", "--markdown").out())
                .contains("| 64 KiB | 50.57 |", "lore.kernel.org");
        assertThat(Cli.run("accuracy", "fdr-cx3", "--json").json().getAsJsonArray("comparisons"))
                .hasSize(1);
        assertThat(Cli.run("accuracy", "fdr-cx9").exitCode()).isEqualTo(2);
    }

    private static Catalogue.Entry entry(String name) {
        return Catalogue.all().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static String manual() throws IOException {
        return Files.readString(Prerequisites.root().resolve("docs/accuracy.md"));
    }

    /** The cells of each comparison's row. */
    private static List<List<String>> summaryRows(String markdown) {
        return markdown.lines()
                .filter(line -> line.matches(".*\\| (met|missed) \\|.*"))
                .map(line -> Stream.of(line.substring(1).split("\\|"))
                        .map(String::strip)
                        .toList())
                .toList();
    }
}
