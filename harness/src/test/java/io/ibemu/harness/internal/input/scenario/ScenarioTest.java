package io.ibemu.harness.internal.input.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.harness.Damage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioTest {
    private static final String TEXT = """
            format = 1
            [fabric]
            topology = "a.topo"
            link_delay = "50ns"
            [hosts]
            cores = 16
            jitter = 0.25
            ib_ipoib.recv_queue_size = 512
            hfi1.krcvqs = [2, 4]
            [[workload]]
            name = "bw"
            size = "2MiB"
            [[workload]]
            from = ["a", "b"]
            """;

    private final Scenario scenario = Scenario.parse(TEXT, "s.toml", Path.of("/data"));

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void readsTypedValuesWithTheirLines(String newline) {
        Section root = Scenario.parse(TEXT.replace("\n", newline), "s.toml").open();
        Section hosts = root.table("hosts");
        assertThat(root.table("fabric").picos("link_delay", 0)).isEqualTo(50_000);
        assertThat(hosts.integer("cores", 1, 1, 64)).isEqualTo(16);
        assertThat(hosts.decimal("jitter", 0, 0, 1)).isEqualTo(0.25);
        assertThat(hosts.choice("revision", Revision.PATCH)).isEqualTo(Revision.PATCH);
        Map<String, Setting> rest = hosts.remaining();
        assertThat(rest.keySet()).containsExactly("ib_ipoib.recv_queue_size", "hfi1.krcvqs");
        assertThat(rest.get("hfi1.krcvqs").text()).isEqualTo("2,4");
        assertThat(rest.get("ib_ipoib.recv_queue_size").origin()).hasToString("s.toml:8");
        assertThat(root.tables("workload").get(1).origin()).hasToString("s.toml:13");
        root.rejectUnknown();
    }

    @Test
    void refusalsNameThePlaceAndTheCure() {
        Section hosts = scenario.open().table("hosts");
        hosts.has("core");
        hosts.remainingDotted();
        assertThatThrownBy(hosts::rejectUnknown)
                .hasMessage("s.toml:6: unknown key 'hosts.cores'; did you mean 'core'?");
        assertThatThrownBy(() -> hosts.integer("cores", 1, 1, 8))
                .hasMessage("s.toml:6: hosts.cores must be from 1 to 8, not '16'");
        assertThatThrownBy(() -> scenario.with("workload.bww.size=1")).hasMessageContaining("did you mean 'bw'?");
        assertThatThrownBy(() -> scenario.with("workload.size=1")).hasMessageContaining("workload.bw.KEY");
        assertThatThrownBy(() -> Scenario.parse("format = 2", "s")).hasMessageStartingWith("s:1: format must be 1");
        assertThatThrownBy(() -> Scenario.parse("\nsize = 4KiB", "s")).hasMessageStartingWith("s:2: not a TOML");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[", "{a=", "1\na.", "1\n[a"})
    void refusesDeepNesting(String opening) {
        String text =
                "x = " + (opening.contains("\n") ? opening + "a.".repeat(50_000) + "a = 1" : opening.repeat(50_000));
        assertThatThrownBy(() -> Scenario.parse(text, "s")).isInstanceOf(InputException.class);
    }

    @Test
    void changesMakeACopy() {
        List<Section> workloads = scenario.with("workload.bw.size=4KiB")
                .with("workload.2.from=[\"c\"]")
                .withWorkload("new", Map.of("command", "ping"), Origin.NONE)
                .open()
                .tables("workload");
        assertThat(workloads.get(0).bytes("size", 0)).isEqualTo(4096);
        assertThat(workloads.get(1).list("from")).map(Setting::text).containsExactly("c");
        assertThat(workloads.get(2).string("command", "")).isEqualTo("ping");
        assertThat(scenario.open().tables("workload").get(0).bytes("size", 0)).isEqualTo(2 << 20);
        assertThat(scenario.without("workload.bw").open().tables("workload")).hasSize(1);
    }

    @Test
    void aWrittenScenarioFindsItsFilesFromAnywhere() {
        String toml = scenario.with("opensm.config=pom.xml").toToml();
        Section root = Scenario.parse(toml, "copy", Path.of("/elsewhere")).open();
        assertThat(root.table("fabric").path("topology")).contains(Path.of("/data/a.topo"));
        assertThat(root.table("opensm").path("config"))
                .contains(Path.of("pom.xml").toAbsolutePath());
    }

    @Property(tries = 300)
    void anyTextSurvivesWriting(@ForAll String text, @ForAll boolean awkward) {
        String value = awkward ? text + "\u00A0\"\\\n" : text;
        String toml =
                scenario.withWorkload("bw", Map.of("to", value), Origin.NONE).toToml();
        assertThat(Scenario.parse(toml, "copy").open().tables("workload").get(0).string("to", "?"))
                .isEqualTo(value);
    }

    @Property(tries = 500)
    void damageGivesAScenarioOrAnError(@ForAll long seed) {
        try {
            String toml = Scenario.parse(Damage.of(TEXT, seed), "s.toml")
                    .with(Damage.of("workload.bw.size=[1]", seed))
                    .toToml();
            assertThat(Scenario.parse(toml, "copy").toToml()).isEqualTo(toml);
        } catch (InputException e) {
            assertThat(e.getMessage()).matches("(?s)(s.toml|--set).*");
        }
    }
}
