package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.RunResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One long cable among short ones. Hosts 0 to 3 are on leaf0, and 4 to 7 on leaf1. */
class LongCablesTest {
    private static final String TOO_SMALL = "its buffer of 64 KiB is too small for its delay of 20 us each way";

    @ParameterizedTest
    @CsvSource({
        "node0,node0[1] -> leaf0[1]",
        "leaf0[5],leaf0[5] -> spine0[1]",
        "leaf1[5],spine0[2] -> leaf1[5]",
        "node4,leaf1[1] -> node4[1]"
    })
    void itIsNamedWhereverItLies(String cable, String link) {
        assertThat(Runs.finished(scenario(cable, write("a", "node0", "node4", 100)))
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.where()).isEqualTo(link);
                    assertThat(finding.message()).contains(TOO_SMALL, "fabric.vl_buffer", "[[fabric.port]]");
                });
    }

    @Test
    void theBufferThatItAsksForIsEnoughAndHalfIsNot() {
        Scenario scenario = scenario("leaf0[5]", write("a", "node0", "node4", 400));
        assertThat(Runs.finished(scenario).findings().get(0).message()).contains("its full rate takes 512 KiB");
        assertThat(Runs.finished(scenario, "fabric.vl_buffer=512KiB").findings())
                .noneMatch(RunFinding::isWarning);
        assertThat(Runs.finished(scenario, "fabric.vl_buffer=256KiB")
                        .findings()
                        .get(0)
                        .message())
                .contains("256 KiB is too small");
    }

    @Test
    void itIsNamedForFlowsThatPartBeyondIt() {
        RunResult result = Runs.finished(
                scenario("leaf1[5]", write("a", "node0", "node4", 100) + write("b", "node1", "node5", 100)));
        assertThat(result.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.where()).isEqualTo("spine0[2] -> leaf1[5]");
            assertThat(finding.message()).contains(TOO_SMALL);
            assertThat(finding.workloads()).containsExactlyInAnyOrder("a", "b");
        });
    }

    @Test
    void aLinkBeyondItThatAnotherFillsIsNotBlamed() {
        RunResult result = Runs.finished(
                scenario("leaf1[5]", write("far", "node0", "node4", 100) + write("near", "node5", "node4", 1000)));
        assertThat(result.findings())
                .filteredOn(finding -> finding.workloads().contains("far"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).contains(TOO_SMALL));
    }

    @Test
    void itIsNotBlamedWhereALinkBeyondItIsSlowerStill() {
        RunResult result = Runs.finished(scenario(
                "leaf1[5]", write("a", "node0", "node4", 50) + "[[fabric.port]]\nname = 'node4'\nlink = '4xSDR'"));
        assertThat(result.findings()).extracting(RunFinding::where).containsExactly("leaf1[1] -> node4[1]");
    }

    private static String write(String name, String from, String to, int messages) {
        return "[[workload]]\nname = '%s'\ncommand = 'ib_write_bw -n %d'\nfrom = '%s'\nto = '%s'\n"
                .formatted(name, messages, from, to);
    }

    private static Scenario scenario(String cable, String tables) {
        return Runs.scenario("""
                [fabric]
                generate = "fat-tree:leaves=2,spines=1,hosts_per_leaf=4"
                [[fabric.port]]
                name = "%s"
                link_delay = "20us"
                %s
                """, cable, tables);
    }
}
