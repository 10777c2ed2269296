package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The part done that a run reports stays close, on average, to the part of its packets that has been played. */
class RunProgressTest {
    @TempDir
    Path folder;

    private static void assertEven(Scenario scenario, double tolerance) {
        List<Double> reports = new ArrayList<>();
        Simulation simulation = new Simulation(scenario);
        List<Long> packets = new ArrayList<>();
        simulation.run(done -> {
            reports.add(done);
            packets.add(simulation.setup().testbed().wire().dataPacketsDelivered());
        });
        double all = (double) packets.get(packets.size() - 1);
        assertThat(IntStream.range(0, reports.size())
                        .mapToDouble(i -> Math.abs(reports.get(i) - (double) packets.get(i) / all))
                        .average()
                        .orElseThrow())
                .isLessThan(tolerance);
    }

    private static Scenario two(String first, String second, String secondStart) {
        return Runs.scenario("""
                fidelity = "packet"
                workload = [
                  {command = "%s", from = "node1", to = "node0"},
                  {command = "%s", from = "node3", to = "node2", start = "%s"}]
                """, first, second, secondStart);
    }

    @ParameterizedTest
    @CsvSource({"packet, ib_write_bw -a -n 50, 0.05", "fast, ib_write_bw -a -n 1000 -t 8, 0.1"})
    void sizesCountByTheirWork(String fidelity, String command, double tolerance) {
        assertEven(Runs.ideal("star:hosts=2", command, "node1", "node0").with("fidelity=" + fidelity), tolerance);
    }

    @Test
    void aShortLateJobDoesNotHoldTheBarAtZero() {
        assertEven(two("ib_write_bw -D 0.02", "ib_write_lat -n 10", "18ms"), 0.05);
    }

    @Test
    void jobsInTurnShareTheBar() {
        assertEven(two("ib_write_bw -n 2000", "ib_write_bw -n 2000", "1s"), 0.05);
    }

    @Test
    void backgroundLoadLastsUntilTheJobThatItWaitsFor() {
        assertEven(two("ib_write_bw --run_infinitely -D 0.001", "ib_write_lat -n 10", "20ms"), 0.05);
    }

    @Test
    void aSchedulesMessagesCountByTheirSize() throws IOException {
        StringBuilder[] ranks = {new StringBuilder(), new StringBuilder()};
        for (int i = 0; i < 200; i++) {
            int bytes = i < 150 ? 8 : 1 << 20;
            ranks[0].append("l" + i + ": send " + bytes + "b to 1 tag " + i + "\n");
            ranks[1].append("l" + i + ": recv " + bytes + "b from 0 tag " + i + "\n");
            ranks[0].append(i == 0 ? "" : "l" + i + " requires l" + (i - 1) + "\n");
        }
        Path goal = Files.writeString(
                folder.resolve("a.goal"), "num_ranks 2\nrank 0 {\n" + ranks[0] + "}\nrank 1 {\n" + ranks[1] + "}\n");
        assertEven(Runs.scenario("[[workload]]\ngoal = '%s'", goal), 0.05);
    }

    @Test
    void aBatchHearsOfItsRunsBeforeTheyEnd() {
        List<Double> reports = new ArrayList<>();
        Batch.map(
                List.of(Runs.ideal("star:hosts=2", "ib_write_bw -n 2000", "node1", "node0")),
                (scenario, own) -> new Simulation(scenario).run(own),
                1,
                reports::add);
        assertThat(reports).anyMatch(done -> done > 0.3 && done < 0.7).endsWith(1.0);
    }

    @Test
    void aLongRunSaysWhyItIsPlayedInFullAndKeepsItsResult() {
        Object[] args = {"run", "--json", "--set", "fidelity=packet", "--", "ib_write_bw"};
        Cli slow = Cli.runSlowly(args);
        assertThat(slow.err())
                .containsPattern("run will take .*; it is played in full because of fidelity = \"packet\"\n")
                .doesNotContainPattern("[\\p{Cntrl}&&[^\n]]");
        assertThat(slow.out()).isEqualTo(Cli.run(args).out());
        assertThat(Cli.runSlowly("run", "--journal", folder, "--", "ib_write_bw")
                        .err())
                .contains("played in full because of the journal");
    }
}
