package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files of format 1 keep opening, and those of a later format are refused by name. */
public class StoredFormatsTest {
    public static Path fixture(String name) {
        return resource("format-1/" + name);
    }

    static Path resource(String name) {
        try {
            return Path.of(StoredFormatsTest.class.getResource(name).toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aScenarioAndAProfileWithEveryKeyRun() {
        Scenario scenario = Scenario.read(fixture("scenario.toml"));
        RunResult result = Runs.finished(scenario);
        assertThat(result.workloads())
                .extracting(
                        WorkloadResult::name, workload -> workload.rows().get(0).messages())
                .containsExactly(
                        tuple("perftest", 10L),
                        tuple("pattern", 12L),
                        tuple("streams", 4L),
                        tuple("iperf", 1L),
                        tuple("fio", 6L),
                        tuple("osu", 4L),
                        tuple("goal", 1L));
        assertThat(result.notes()).contains("device ours.profile: of format 1");
        assertThat(result.notes())
                .filteredOn(note -> note.contains("ignored"))
                .satisfiesExactly(
                        note -> assertThat(note).contains("recv_queue_size", "Enhanced IPoIB"),
                        note -> assertThat(note).contains("use_am", "overrides"));
        assertThat(Simulation.run(Scenario.parse(scenario.toToml(), "saved.toml"))
                        .digest())
                .isEqualTo(result.digest());
    }

    @Test
    void aScenarioWithAGeneratorRuns() {
        assertThat(Runs.row(Runs.finished(Scenario.read(fixture("generated.toml"))), 0)
                        .gbps())
                .isBetween(16.0, 32.0);
    }

    @Test
    void aResultReadsBack() {
        RunResult result = ResultJson.read(fixture("result.json"));
        assertThat(Runs.row(result, 0).messages()).isEqualTo(20);
        assertThat(Runs.row(result, 0).extras()).containsEntry("mtu_bytes", 4096.0);
        assertThat(result.workloads().get(1).error()).contains("time_limit");
        assertThat(result.totals().drops()).isNotEmpty();
        assertThat(result.findings()).isNotEmpty();
        assertThat(result.counters()).isNotEmpty();
    }

    @Test
    void laterFormatsAreRefusedBeforeTheirNewKeys(@TempDir Path folder) throws IOException {
        Path profile = Files.writeString(folder.resolve("new.profile"), "new.key = 1\nprofile.format = 2\n[new]\n");
        assertThat(Cli.run("run", "--set", "hosts.device=" + profile).err())
                .contains("new.profile:2: a profile of format '2'", "later ibemu");
        assertThatThrownBy(() -> Scenario.parse("new = 1\nformat = 2", "new.toml"))
                .hasMessageStartingWith("new.toml:2: format must be 1");
        assertThatThrownBy(() -> ResultJson.parse("{\"format\": 2}", Origin.of("new.json")))
                .hasMessageStartingWith("new.json: a result of format 2");
    }

    @Property(tries = 300)
    void aDamagedScenarioRunsOrIsRefusedWithAPlace(@ForAll long seed) throws IOException {
        Path file = fixture("scenario.toml");
        try {
            Scenario scenario =
                    Scenario.parse(Damage.of(Files.readString(file), seed), "damaged.toml", file.getParent());
            assertThat(Runs.run(scenario, "time_limit=2ms").workloads())
                    .isNotEmpty()
                    .allMatch(workload ->
                            workload.error() != null || !workload.rows().isEmpty());
        } catch (InputException e) {
            assertThat(e).hasMessageMatching("(?s)(damaged\\.toml:\\d+|.*format-1.*): .+");
        }
    }
}
