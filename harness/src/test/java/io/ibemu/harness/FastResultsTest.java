package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.Fidelity;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.format.Tails;
import io.ibemu.harness.internal.results.format.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is printed and saved of a run that was not played in full, and what has a run played in full. */
class FastResultsTest {
    private static final String STEADY = "ib_write_bw -s 65536 -t 16 -n 5000";
    private static final String SAMPLED_ROW = "(?m)^[^~\n]* us +[\\d.]+ us( +~[\\d.]+ us){4} [^~\n]*$";

    @TempDir
    Path folder;

    private static Cli steady(Object... args) {
        Cli cli =
                Cli.run(Stream.concat(Stream.of(args), Stream.of("--", STEADY)).toArray());
        assertThat(cli.exitCode()).as(cli.err()).isZero();
        return cli;
    }

    @Test
    void textAndReportSayWhatWasPlayedAndMarkTheTails() {
        Cli fast = steady("run", "--set", "fidelity=fast", "--out", folder);
        RunResult result = ResultJson.read(folder.resolve("result.json"));
        String share = TextTable.figure(100.0 * (double) result.played().dataPackets() / 80_000);
        assertThat(result.played().dataPackets()).isLessThan(40_000);
        assertThat(fast.out())
                .containsPattern(SAMPLED_ROW)
                .contains(Tails.LEGEND, share + "% of the data packets were played");
        assertThat(folder.resolve("report.html"))
                .content()
                .contains(Tails.LEGEND, share + "% of the data packets were played", ">~");
    }

    @ParameterizedTest
    @CsvSource({"packet, 20000", "auto, 20000", "fast, 10"})
    void aRunThatWasPlayedInFullShowsNothingOfIt(String fidelity, int messages) {
        assertThat(Cli.run("run", "--set", "fidelity=" + fidelity, "--", "ib_write_bw -s 4096 -n " + messages)
                        .out())
                .contains("ib_write_bw")
                .doesNotContain("~", "played");
    }

    @Test
    void aFastResultReadsBack() {
        String json = steady("run", "--set", "fidelity=fast", "--json").out();
        RunResult result = ResultJson.parse(json, Origin.NONE);
        assertThat(result.played().fidelity()).isEqualTo(Fidelity.FAST);
        assertThat(Tails.areSampled(Runs.row(result, 0))).isTrue();
        assertThat(ResultJson.write(result)).isEqualTo(json);
    }

    @Test
    void aResultThatDoesNotSayWasPlayedInFull() {
        RunResult result = ResultJson.read(StoredFormatsTest.fixture("result.json"));
        assertThat(result.played())
                .isEqualTo(new RunResult.Played(
                        Fidelity.PACKET, result.simulatedNs(), result.totals().dataPacketsDelivered()));
        assertThat(Tails.areSampled(Runs.row(result, 0))).isFalse();
        assertThat(ResultJson.parse(ResultJson.write(result), Origin.NONE)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource({"--pcap, capture, fast", "--journal, journal, fast", "--pcap, capture, auto"})
    void aWitnessHasTheRunPlayedInFull(String option, String witness, String fidelity) {
        Path saved = folder.resolve("saved");
        Cli cli = steady("run", "--set", "fidelity=" + fidelity, "--json", option, saved);
        JsonObject inFull = steady("run", "--set", "fidelity=packet", "--json").json();
        for (String field : List.of("fidelity", "played", "digest")) {
            assertThat(cli.json().get(field)).isEqualTo(inFull.get(field));
        }
        assertThat(cli.err().contains("played in full, since the " + witness)).isEqualTo(fidelity.equals("fast"));
        if (witness.equals("journal")) {
            assertThat(Cli.run("replay", saved).out()).contains("Verified: ");
        }
    }

    @Test
    void aSweepMarksOnlyTheSampledTailsAndResumesWithThem() throws IOException {
        Object[] args = {
            "sweep", "--vary", "fidelity=packet,fast", "--seeds=1", "--show=latency_max_ns", "--out", folder
        };
        Cli sweep = steady(args);
        assertThat(sweep.out())
                .containsPattern("(?m)^packet [^~]*\nfast [^~]* us +~[\\d.]+ us +~\\d+ ")
                .contains(Tails.LEGEND);
        for (String name : List.of("sweep.csv", "runs.csv")) {
            assertThat(Files.readAllLines(folder.resolve(name)))
                    .map(line -> line.substring(line.lastIndexOf(',') + 1))
                    .containsExactly("\"tails_sampled\"", "\"false\"", "\"true\"");
        }
        assertThat(folder.resolve("sweep.json"))
                .content()
                .containsSubsequence("\"tails_sampled\": false", "\"tails_sampled\": true");
        assertThat(folder.resolve("report.html")).content().contains(Tails.LEGEND);

        Cli again = steady(args);
        assertThat(again.err()).contains("2 of 2 runs are already in");
        assertThat(again.out()).isEqualTo(sweep.out());
    }

    @Test
    void aScenarioThatSetsSampleOpensWithANote() {
        RunResult result = Runs.finished(Runs.scenario("[[workload]]\ncommand = 'ib_write_bw -n 100'\nsample = '1us'"));
        assertThat(Runs.row(result, 0).messages()).isEqualTo(100);
        assertThat(result.notes()).anyMatch(note -> note.startsWith("test.toml:3: 'sample' is passed over"));
    }
}
