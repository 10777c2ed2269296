package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.InputException;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.workloads.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsTest {
    private static final Scenario FAN = Examples.scenario("sdma-dlid").with("workload.fan.duration=10ms");

    /** By Little's law, a window that is always full is the product of its rate and its latency. */
    @ParameterizedTest
    @CsvSource({"omni-path-100, 63000", "connectx-5, 4096", "connectx-5, 65536"})
    void aRowShowsItsWindowAndItsReceiversLimit(String device, int bytes) {
        Row row = Runs.row(
                Runs.finished(
                        FAN.without("workload.fan.stream.others"),
                        "hosts.device=" + device,
                        "workload.fan.stream.slow.size=" + bytes),
                0);
        double inFlight = row.gbps() * Objects.requireNonNull(row.latency()).meanNs() / Byte.SIZE / bytes;
        assertThat(inFlight).isCloseTo(16, withinPercentage(8));
        assertThat(row.gbps()).isBetween(3.0, 4.0);
    }

    @Test
    void eachReceiverHasARowForAllItsSenders() {
        RunResult result = Runs.finished(Runs.scenario("""
                hosts.device = "connectx-5"
                [[workload]]
                duration = "200us"
                stream = [{ from = "0-2", to = [0, 1], window = 2 }, { name = "ping", from = 3, to = 0, size = 8 }]
                """));
        assertThat(result.workloads().get(0).rows())
                .allMatch(row -> row.messages() > 0)
                .extracting(Row::label)
                .containsExactly("1 to 0", "1 to 1", "ping to 0");
    }

    @Test
    void theMeanLatencyDoesNotDependOnTheDuration() {
        ToDoubleFunction<Scenario> othersNs = scenario ->
                rows(scenario).stream().skip(1).mapToDouble(StreamsTest::meanNs).sum();
        assertThat(othersNs.applyAsDouble(FAN))
                .isCloseTo(othersNs.applyAsDouble(FAN.with("workload.fan.duration=50ms")), withinPercentage(5));
    }

    @Test
    void aDurationThatIsTooShortGetsANote() {
        assertThat(Runs.finished(FAN, "workload.fan.duration=1us").notes())
                .anyMatch(note -> note.contains("slow to 1") && note.contains("raise duration"));
    }

    @Test
    void portsWhoseLidsCollideShareAnEngine() {
        Scenario wide = FAN.with("hosts.hfi1.num_vls=1");
        List<Row> apart = rows(withLids(wide, 0x003, 0x103));
        List<Row> colliding = rows(withLids(wide, 0x003, 0x102));
        assertThat(meanNs(apart.get(1))).isLessThan(meanNs(apart.get(0)) / 2);
        assertThat(meanNs(colliding.get(1))).isGreaterThan(meanNs(colliding.get(0)) / 2);
        assertThatThrownBy(() -> rows(withLids(wide, 7, 7))).hasMessageContainingAll("free", "node2");
    }

    @Test
    void portsCanTradeTheLidsOfATopologyFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("pair.txt"), """
                Ca 1 "H-0000000000000010" # "node1 HCA-1"
                [1](11) "H-0000000000000020"[1] # lid 1 lmc 0 "node2 HCA-1" lid 2 4xEDR

                Ca 1 "H-0000000000000020" # "node2 HCA-1"
                [1](21) "H-0000000000000010"[1] # lid 2 lmc 0 "node1 HCA-1" lid 1 4xEDR
                """);
        Scenario pair = Runs.scenario("fabric.topology = '%s'%n[[workload]]%nduration = '50us'%nstream = [{}]", file);
        assertThat(rows(withLids(pair, 2, 1))).hasSize(1);
        assertThatThrownBy(() -> rows(withLids(pair, 2, 2))).hasMessageContaining("free");
    }

    @ParameterizedTest
    @CsvSource({"omni-path-100, 5ms, 1ms", "connectx-5, 5ms, 1ms", "omni-path-100, 100us, 20ms"})
    void aMessageThatIsHeldUpAtTheEndShowsInItsRowsTail(String device, String at, String length) {
        RunResult result = Runs.finished(
                Runs.scenario("%s[[fault]]%nlink = 'node2'%nat = '%s'%nfor = '%s'", FAN.toToml(), at, length),
                "hosts.device=" + device);
        assertThat(Objects.requireNonNull(
                                result.workloads().get(0).rows().get(1).latency())
                        .maxNs())
                .isGreaterThan(7e6);
        assertThat(result.notes()).filteredOn(note -> note.contains("held up")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stream.slow.to=node1    | names their hosts
            stream.slow.to=3-2      | from 3 to
            stream.slow.to=0        | only to itself
            stream.slow.to=1-2000   | at most 1024 receivers
            stream.slow.size=0      | at least 1 byte
            stream.slow.windwo=2    | did you mean
            duration=0s             | longer than
            """)
    void badKeysAreRefused(String assignment, String words) {
        assertThatThrownBy(() -> Runs.run(FAN, "workload.fan." + assignment))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(words);
    }

    private static Scenario withLids(Scenario scenario, int slow, int other) {
        return Runs.scenario(
                "%s[[fabric.port]]%nname = 'node1'%nlid = %d%n[[fabric.port]]%nname = 'node2'%nlid = %d",
                scenario.toToml(), slow, other);
    }

    private static List<Row> rows(Scenario scenario) {
        return Runs.finished(scenario).workloads().get(0).rows();
    }

    private static double meanNs(Row row) {
        return Objects.requireNonNull(row.latency()).meanNs();
    }
}
