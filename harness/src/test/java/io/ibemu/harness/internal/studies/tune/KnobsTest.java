package io.ibemu.harness.internal.studies.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KnobsTest {
    private static final Map<String, String> COMMAND_BY_KEY = Map.of(
            "ipoib", "iperf3 -t 0.001",
            ".cq.", "fio --name=a --rw=read --size=64k",
            "hfi1", "ib_write_bw -n 5",
            "opensm", "ib_write_bw -n 5");

    @TempDir
    Path folder;

    /** A misspelled or absent parameter would get a note, and a wrong line would give another run. */
    @ParameterizedTest
    @EnumSource(Revision.class)
    void eachLineDoesWhatItsScenarioKeyDoes(Revision revision) throws IOException {
        Scenario revised = Scenario.empty().with("fabric.generate=star:hosts=2");
        for (Mechanism mechanism : Mechanism.values()) {
            revised = revised.with("revisions." + mechanism.label() + "=" + revision);
        }
        for (Knob knob : Knobs.of(revised)) {
            for (Change change : knob.positions()) {
                String keys = change.settings().keySet().toString();
                String part = COMMAND_BY_KEY.keySet().stream()
                        .filter(keys::contains)
                        .findAny()
                        .orElseThrow();
                Scenario base = revised.with("hosts.device=" + deviceFor(part, change))
                        .withWorkload("w", Map.of("command", COMMAND_BY_KEY.get(part)), Origin.NONE);
                RunResult byKey = Simulation.run(change.apply(base));
                assertThat(byKey.notes())
                        .as(change.name())
                        .noneMatch(note -> note.matches(".*(is ignored|driver takes|entries: it).*"));
                if (change.target() != Change.Target.SHELL) {
                    String key = change.target() == Change.Target.OPENSM ? "opensm.config=" : "hosts.modprobe=";
                    RunResult byLine = Simulation.run(base.with(
                            key + Files.write(Files.createTempFile(folder, "line", ".conf"), change.lines())));
                    assertThat(byLine.digest()).as(change.name()).isEqualTo(byKey.digest());
                    assertThat(byLine.notes()).as(change.name()).hasSameSizeAs(byKey.notes());
                }
            }
        }
    }

    private static String deviceFor(String part, Change change) {
        if (change.lines().toString().matches(".*(ethtool -G|adaptive-rx|ipoib_enhanced).*")) {
            return "connectx-5";
        }
        return part.equals("hfi1") ? "omni-path-100" : "tavor";
    }

    @ParameterizedTest
    @CsvSource({
        "connectx-2, 1, mode=connected recv_queue_size, rx_ring ipoib_enhanced",
        "connectx-7, 1, rx_ring tx_ring, mode=connected recv_queue_size send_queue_size ipoib_enhanced gro",
        "connectx-7, 0, ipoib_enhanced=1 recv_queue_size, mode=connected rx_ring"
    })
    void onlyTheKnobsOfTheDriverThatRanAreInUse(String device, int enhanced, String offered, String withheld) {
        Scenario scenario = Scenario.empty()
                .with("fabric.generate=star:hosts=2")
                .with("hosts.device=" + device)
                .with("hosts.ib_ipoib.ipoib_enhanced=" + enhanced)
                .withWorkload("w", Map.of("command", COMMAND_BY_KEY.get("ipoib")), Origin.NONE);
        RunResult result = Simulation.run(scenario);

        assertThat(Knobs.of(scenario).stream()
                        .filter(knob -> knob.inUse().test(result))
                        .flatMap(knob -> knob.positions().stream())
                        .map(Change::name)
                        .collect(Collectors.joining(" ")))
                .contains(offered.split(" "))
                .doesNotContain(withheld.split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hosts.cq.moderation", "hosts.ipoib.rx_usecs"})
    void moderationIsTriedOnAFullPcieLink(String key) {
        assertThat(Knobs.of(Scenario.empty()))
                .filteredOn(knob -> knob.positions().get(0).settings().containsKey(key))
                .isNotEmpty()
                .allMatch(knob -> knob.kinds().contains(FindingKind.PCIE));
    }

    @Test
    void offloadsThatAScenarioTurnsOffAreTried() {
        Scenario scenario = Scenario.empty()
                .with("fabric.generate=star:hosts=2")
                .with("hosts.ipoib.tso=off")
                .withWorkload("w", Map.of("command", COMMAND_BY_KEY.get("ipoib")), Origin.NONE);
        RunResult result = Simulation.run(scenario);

        assertThat(Knobs.of(scenario))
                .anyMatch(knob -> knob.inUse().test(result)
                        && knob.positions().get(0).lines().get(0).startsWith("ethtool -K"));
    }
}
