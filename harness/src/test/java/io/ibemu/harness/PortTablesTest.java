package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.input.FabricPlan;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.workloads.kinds.Workloads;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code [[fabric.port]]}. Each leaf has hosts in ports 1 and 2, and spines in 3 and 4. */
class PortTablesTest {
    private static final String FABRIC = """
            fabric.generate = "fat-tree:leaves=3,spines=2,hosts_per_leaf=2"
            fabric.link_delay = "10ns"
            """;

    private static Scenario scenario(String... tables) {
        StringBuilder text = new StringBuilder(FABRIC);
        for (String table : tables) {
            text.append("[[fabric.port]]\n").append(table.replace(';', '\n')).append('\n');
        }
        return Scenario.parse(text.toString(), "test.toml");
    }

    private static FabricPlan fabric(Scenario scenario) {
        return Workloads.resolve(scenario).cluster().fabric();
    }

    private static Port port(FabricPlan fabric, String name) {
        return new NodeNames(fabric.topology()).port(name, Origin.NONE);
    }

    private static List<Long> delaysNs(FabricPlan fabric, String... ports) {
        return Stream.of(ports)
                .map(name -> fabric.wire().cableDelayPs(port(fabric, name)) / Time.NANOSECOND)
                .toList();
    }

    @Test
    void aDelayIsTheCablesFromBothEnds() {
        FabricPlan fabric = fabric(scenario(
                "name = 'leaf[0-1][3-4]'; link_delay = '1us'", "name = ['node[4-5]', 'node0']; link_delay = '0ns'"));
        assertThat(delaysNs(fabric, "leaf0[3]", "leaf1[4]", "spine0[1]", "spine1[2]"))
                .containsOnly(1000L);
        assertThat(delaysNs(fabric, "node0", "node4", "node5", "leaf2[2]")).containsOnly(0L);
        assertThat(delaysNs(fabric, "node1", "leaf2[3]", "spine1[3]")).containsOnly(10L);
    }

    /** The latency is half a round trip, and the other cables take 10 ns. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node0          | node0 | node1 | 1
            node0          | node2 | node0 | 1
            node0          | node1 | node2 | 0
            leaf0[3-4]     | node0 | node2 | 1
            leaf0[3-4]     | node0 | node1 | 0
            leaf0[3-4]     | node2 | node4 | 0
            leaf[0-1][3-4] | node0 | node2 | 2
            """)
    void aLongCableDelaysExactlyThoseWhoCrossIt(String cables, String from, String to, int crossed) {
        Scenario usual = scenario("name = '" + cables + "'")
                .with("hosts.device=ideal")
                .withWorkload("w", Map.of("command", "ib_write_lat -s 8 -n 50", "from", from, "to", to), Origin.NONE);
        double usualNs = Runs.row(Runs.finished(usual), 0).latency().meanNs();
        String longer = "fabric.port.\"" + cables + "\".link_delay=1244ns";
        assertThat(Runs.row(Runs.finished(usual, longer), 0).latency().meanNs())
                .isCloseTo(usualNs + crossed * 1234, within(0.01));
    }

    @Test
    void theLastTableToSetAKeyWinsAndAnMtuIsOnlyThePorts() {
        FabricPlan fabric = fabric(scenario(
                "name = 'leaf0'; link_delay = '1us'; link = '4xFDR'; mtu_cap = 2048",
                "name = 'spine0[1]'; link_delay = '2us'; mtu_cap = 1024",
                "name = 'spine1[1]'; link = '1xSDR'"));
        assertThat(delaysNs(fabric, "leaf0[3]", "leaf0[4]")).containsExactly(2000L, 1000L);
        assertThat(Stream.of("leaf0[3]", "leaf0[4]", "leaf1[4]")
                        .map(name -> "" + port(fabric, name).rate()))
                .containsExactly("4xFDR", "1xSDR", "4xEDR");
        assertThat(Stream.of("leaf0[3]", "spine0[1]", "spine1[1]")
                        .map(name -> port(fabric, name).mtuCapBytes()))
                .containsExactly(2048, 1024, 4096);
    }

    @Test
    void setReachesATableByItsNameOrItsPositionAndItIsSavedSo() {
        Scenario changed = scenario("name = 'leaf0[3-4]'", "name = ['node0', 'node1']")
                .with("fabric.port.\"leaf0[3-4]\".link_delay=3us")
                .with("fabric.port.2.link_delay=4us");
        assertThat(delaysNs(fabric(Scenario.parse(changed.toToml(), "")), "leaf0[4]", "node1"))
                .containsExactly(3000L, 4000L);
        assertThatThrownBy(() -> changed.with("fabric.port.leaf0[3-4].link_delay=3us"))
                .hasMessageContaining("in double quotes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            name = 'node0'; link_delay = '2s'   | test.toml:5: fabric.port.node0.link_delay must be at most 1s
            name = 'node0'; link_delay = '-1ns' | test.toml:5:
            name = 'node0'; link_dealy = '1us'  | did you mean 'link_delay'?
            name = 'leaf0[3-5]'                 | test.toml:4: 'leaf0' has no cable in port 5
            name = ['node0', 'node9']           | test.toml:4: no node 'node9'
            name = []                           | test.toml:4: the list is empty
            link_delay = '1us'                  | name is missing
            """)
    void refusesWithThePlaceAndTheCause(String table, String message) {
        assertThatThrownBy(() -> fabric(scenario(table)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
