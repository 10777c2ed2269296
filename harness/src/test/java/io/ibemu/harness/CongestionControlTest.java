package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A victim beside an incast. It shares an uplink with one of five senders, and so can have four fifths of it. */
class CongestionControlTest {

    private static final double LINK_GBPS = 99.3;

    private static Scenario example(String command) {
        return Examples.scenario("congestion-control")
                .with("workload.incast.command=" + command)
                .with("workload.victim.command=" + command);
    }

    private static Scenario example() {
        return example("ib_write_bw -t 16 -D 0.008");
    }

    @ParameterizedTest
    @CsvSource({
        "ib_write_bw, 0",
        "ib_write_bw, 1",
        "ib_send_bw, 0",
        "ib_write_bw -c UC, 0",
        "ib_send_bw -c UD -s 4096, 0"
    })
    void theVictimRecoversAndTheIncastKeepsItsLink(String tool, int portControl) {
        Scenario scenario =
                example(tool + " -t 64 -D 0.015").with("opensm.cc_ca_cong_setting_port_control=" + portControl);
        RunResult without = Runs.finished(scenario, "opensm.congestion_control=false");
        RunResult with = Runs.finished(scenario);
        assertThat(Runs.row(without, 1).gbps()).isCloseTo(LINK_GBPS / 5, withinPercentage(5));
        assertThat(Runs.row(with, 1).gbps()).isGreaterThan(0.7 * LINK_GBPS);
        assertThat(Runs.row(with, 0).gbps()).isGreaterThan(0.9 * LINK_GBPS);
        assertThat(with.totals().drops()).isEmpty();
    }

    /** The uplink waits for credits, and so is no root. */
    @Test
    void onlyTheRootMarksUnlessTheVictimMaskSaysOtherwise() {
        Scenario neverSlowed = example().with("opensm.cc_ca_cong_setting_ccti_increase=0");
        assertThat(markers(Runs.finished(neverSlowed)).entrySet())
                .filteredOn(port -> port.getValue() > 20)
                .extracting(Map.Entry::getKey)
                .containsExactly("leaf1[1]");
        assertThat(markers(Runs.finished(
                        neverSlowed,
                        "opensm.cc_sw_cong_setting_control_map=0x15",
                        "opensm.cc_sw_cong_setting_victim_mask=0x80")))
                .hasEntrySatisfying("leaf0[7]", marks -> assertThat(marks).isGreaterThan(500));
    }

    @Test
    void oneInSoManyCongestedPacketsIsMarkedAndEachMarkComesBack() {
        RunResult result =
                Runs.finished(example("ib_write_bw -t 16 -n 200"), "opensm.cc_ca_cong_setting_ccti_increase=0");
        assertThat(markers(result).get("leaf1[1]")).isCloseTo(5 * 200 * 16 / 11L, withinPercentage(10));
        assertThat(sum(result, Metric.BECNS_RECEIVED))
                .isCloseTo(sum(result, Metric.PORT_FECN_MARKS), withinPercentage(1));
        assertThat(markers(
                        Runs.finished(example("ib_write_bw -t 16 -n 200"), "opensm.cc_sw_cong_setting_packet_size=70")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "cc_ca_cong_setting_ccti_increase=31",
        "cc_ca_cong_setting_ccti_timer=0",
        "cc_ca_cong_setting_ccti_min=31"
    })
    void harshParametersUnderuseTheLink(String setting) {
        assertThat(Runs.row(Runs.finished(example(), "opensm." + setting), 0).gbps())
                .isLessThan(0.9 * LINK_GBPS);
    }

    /** Entry 4 of the table rests for one packet's time after each. */
    @ParameterizedTest
    @CsvSource({"0, 1, 0.5", "0, 2, 1", "1, 2, 0.5"})
    void anIndexSetsTheRateOfAQpOrOfAllOnItsSl(int portControl, int qps, double share) {
        RunResult result = Runs.finished(
                example("ib_write_bw -n 50 -q " + qps),
                "workload.incast.from=node7",
                "opensm.cc_ca_cong_setting_ccti_min=4",
                "opensm.cc_ca_cong_setting_port_control=" + portControl);
        assertThat(Runs.row(result, 0).gbps()).isCloseTo(share * LINK_GBPS, withinPercentage(2));
    }

    /** The index takes 64 ms to fall through its table, and rates look steady long before. */
    @Test
    void aFastRunWaitsForASlowTimer() {
        Scenario scenario = example("ib_write_bw -t 16 -D 0.15")
                .with("workload.incast.command=ib_write_bw -t 16 -D 0.004")
                .with("opensm.cc_ca_cong_setting_ccti_timer=2000")
                .with("opensm.cc_cct=0:0" + ",0:3".repeat(31))
                .with("opensm.cc_ca_cong_setting_ccti_increase=31");
        Fidelities.of(scenario).assertAgree();
    }

    private static Map<String, Long> markers(RunResult result) {
        return result.counters().stream()
                .filter(counter -> counter.is(Metric.PORT_FECN_MARKS))
                .collect(Collectors.toMap(RunResult.Counter::where, RunResult.Counter::value));
    }

    private static long sum(RunResult result, Metric metric) {
        return result.counters().stream()
                .filter(counter -> counter.is(metric))
                .mapToLong(RunResult.Counter::value)
                .sum();
    }
}
