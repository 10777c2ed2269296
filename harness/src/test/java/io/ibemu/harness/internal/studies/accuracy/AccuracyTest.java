package io.ibemu.harness.internal.studies.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.testing.Prerequisites;
import io.ibemu.harness.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccuracyTest {
    /** Each meets its aim today, and takes a second or two at most. */
    @ParameterizedTest
    @ValueSource(
            strings = {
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
                "ipoib-tcp-qdr"
            })
    void aQuickComparisonStaysWithinItsAim(String name) {
        Catalogue.Entry entry = Catalogue.all().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        Agreement agreement = entry.run(fraction -> {});
        assertThat(agreement.meetsAim())
                .as(() -> AccuracyTables.text(List.of(agreement), true))
                .isTrue();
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
    void manyRanksAndTwoWayTrafficStayOutOfTheFit() {
        assertThat(Catalogue.all())
                .filteredOn(entry -> entry.name().matches(".*(mbw-mr|alltoall|bibw).*"))
                .hasSizeGreaterThanOrEqualTo(5)
                .noneMatch(entry -> entry.comparison().role() == Role.FITTED);
    }

    /** The tables of IPoIB and NVMe-oF are reshaped into plain numbers, so they cannot be compared by line. */
    @Test
    void theBundledTablesAreThePublishedOnes() throws IOException {
        Path published = Prerequisites.shared("measured");
        Path bundled =
                Prerequisites.root().resolve("harness/src/main/resources/io/ibemu/harness/internal/studies/accuracy");
        try (Stream<Path> files = Files.list(bundled)) {
            assertThat(files.filter(file -> !file.getFileName().toString().matches("(ipoib|nvmeof)-.*")))
                    .isNotEmpty()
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
}
