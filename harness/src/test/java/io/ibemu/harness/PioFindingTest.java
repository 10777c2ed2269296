package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.RunResult;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The finding {@code pio-credits} against what following its advice does. */
class PioFindingTest {
    private static final Pattern CHANGE = Pattern.compile("hfi1 (\\w+) from \\d+ to (\\d+)");

    @ParameterizedTest
    @CsvSource({
        "osu_bw -m 8192:8192 -i 3 -x 1, 64",
        "osu_bw -m 8192:8192 -i 3 -x 1, 96",
        "osu_bw -m 2048:2048 -i 3 -x 1, 140",
        "osu_bw -m 4096:4096 -i 3 -x 1, 140",
        "osu_bw -m 15000:15000 -i 3 -x 1, 128",
        "osu_latency -m 8192:8192 -i 20 -x 2, 140"
    })
    void theAdviceWinsBackWhatTheStallsCost(String command, int contexts) {
        Scenario scenario = pair(command, contexts);
        RunResult stalled = Runs.finished(scenario);
        RunFinding finding = finding(stalled).orElseThrow();
        RunResult advised = Runs.finished(follow(finding, scenario));
        double lost = 1 - Runs.row(stalled, 0).gbps() / Runs.row(advised, 0).gbps();
        int ends = command.startsWith("osu_latency") ? 2 : 1;
        assertThat(ends * finding.share()).isCloseTo(lost, within(0.06));
        assertThat(finding(advised)).isEmpty();
    }

    /** Here the bus, a core or the link is the limit, and senders wait for credits only because of that. */
    @ParameterizedTest
    @CsvSource({
        "osu_bw -m 8192:8192 -i 3 -x 1, 48, workload.w.ranks_per_host=1",
        "osu_mbw_mr -m 8192:8192 -i 1 -x 1, 140, workload.w.ranks_per_host=4",
        "osu_alltoall -m 8192:8192 -i 4 -x 1, 96, workload.w.ranks_per_host=4",
        "osu_bibw -m 2048:2048 -i 3 -x 1, 140, workload.w.ranks_per_host=1",
        "osu_bw -m 8192:8192 -i 3 -x 1, 64, fabric.link=1xOPA"
    })
    void stallsThatCostNothingAreNoFinding(String command, int contexts, String setting) {
        Scenario scenario = pair(command, contexts).with(setting);
        RunResult stalled = Runs.finished(scenario);
        assertThat(stalled.counters())
                .anyMatch(counter -> counter.is(Metric.PIO_STALL) && counter.value() > stalled.simulatedNs() / 10);
        assertThat(Runs.row(Runs.finished(scenario, "hosts.hfi1.num_user_contexts=4"), 0)
                        .gbps())
                .isLessThan(1.05 * Runs.row(stalled, 0).gbps());
        assertThat(finding(stalled)).isEmpty();
    }

    @Test
    void creditsAreNotBlamedForASlowReceiver() {
        RunResult result = Runs.finished(Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts = { device = "omni-path-100", cores = 140 }
                group = [{ on = "node1", profile.pcie.rate = "4Gb/s" }]
                workload = [{ command = "osu_bw -m 4096:4096 -W 512 -i 1" }]
                """));
        assertThat(result.counters())
                .anyMatch(counter -> counter.is(Metric.PIO_STALL) && counter.value() > result.simulatedNs() / 2);
        assertThat(finding(result)).isEmpty();
    }

    @Test
    void aSmallKernelContextNamesPiothreshold() {
        Scenario writes = pair("ib_write_bw -s 256 -n 500", 32)
                .with("hosts.profile.verbs.post_send=0")
                .with("hosts.profile.pcie.latency=2us");
        assertThat(finding(Runs.finished(writes)).orElseThrow().message()).contains("18 credits", "piothreshold");
        assertThat(finding(Runs.finished(writes, "hosts.hfi1.piothreshold=4096")))
                .isEmpty();
    }

    @Test
    void aFewSizesAmongManyAreNamed() {
        RunResult result = Runs.finished(pair("osu_bw -m 1024:262144 -i 2 -x 1", 128));
        assertThat(finding(result).orElseThrow().message())
                .startsWith("at 8 KiB")
                .contains("less at 2 KiB, 4 KiB)");
    }

    @Test
    void skippedTimeCounts() {
        RunResult result = Runs.finished(pair("osu_bw -m 8192:8192 -i 5000", 64), "fidelity=fast");
        assertThat(result.findings().get(0).kind()).isEqualTo(FindingKind.PIO_CREDITS);
    }

    private static Scenario pair(String command, int contexts) {
        return Runs.scenario("""
                fabric.generate = "star:hosts=2"
                hosts = { device = "omni-path-100", hfi1.num_user_contexts = %d }
                workload = [{ name = "w", command = "%s" }]
                """, contexts, command);
    }

    private static Optional<RunFinding> finding(RunResult result) {
        return result.findings().stream()
                .filter(each -> each.kind() == FindingKind.PIO_CREDITS)
                .findFirst();
    }

    private static Scenario follow(RunFinding finding, Scenario scenario) {
        Scenario changed = scenario;
        for (MatchResult change : CHANGE.matcher(finding.message()).results().toList()) {
            changed = changed.with("hosts.hfi1." + change.group(1) + "=" + change.group(2));
        }
        return changed;
    }
}
