package io.ibemu.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.PluginException;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.Fidelity;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.report.RunReport;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.hfi1.BalancedSelection;
import io.ibemu.hfi1.EngineSelection;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Selections that look at the engines' load, as a user would write them, on the example {@code sdma-dlid}. */
public class SdmaSelectionTest {
    private static final String LEAST_LOADED = "hosts.sdma.selection=least-loaded";
    private static final String CARELESS = "hosts.sdma.keep_order=0";
    private static final String STREAM = "workload.fan.stream.";

    /** That of the manual. */
    public static final class LeastLoaded implements BalancedSelection {
        @Override
        public String name() {
            return "least-loaded";
        }

        @Override
        public Balancer newBalancer(PluginParameters parameters) {
            boolean keepsOrder = parameters.integer("keep_order", 1, 0, 1) == 1;
            return request -> request.pending()
                    .filter(engine -> keepsOrder)
                    .orElseGet(() -> Collections.min(request.engines(), Comparator.comparingLong(Engine::queuedBytes)));
        }
    }

    /** Leaves requests at their home, or with {@code stray}, takes the first engine that it ever saw. */
    public static final class Homely implements BalancedSelection {
        @Override
        public String name() {
            return "homely";
        }

        @Override
        public Balancer newBalancer(PluginParameters parameters) {
            boolean strays = parameters.integer("stray", 0, 0, 1) == 1;
            return new Balancer() {
                private final List<Engine> homes = new ArrayList<>();
                private long largestBytes;

                @Override
                public Engine choose(Request request) {
                    largestBytes = Math.max(largestBytes, request.bytes());
                    homes.add(request.home());
                    return strays ? homes.get(0) : request.home();
                }

                @Override
                public void gauges(Gauges out) {
                    out.put("largest_bytes", largestBytes);
                }
            };
        }
    }

    /** Deals requests to engines in turn, whatever their addresses. */
    public static final class InTurn implements EngineSelection {
        @Override
        public String name() {
            return "in-turn";
        }

        @Override
        public Selector newSelector() {
            AtomicInteger requests = new AtomicInteger();
            return (context, subcontext, dlid) -> requests.getAndIncrement();
        }
    }

    private PluginFolder plugins;

    @BeforeEach
    void plugIn(@TempDir Path folder) throws IOException {
        plugins = new PluginFolder(folder);
        plugins.list(
                EngineSelection.class,
                List.of(LeastLoaded.class.getName(), Homely.class.getName(), InTurn.class.getName()));
    }

    @AfterEach
    void unplug() throws IOException {
        plugins.close();
    }

    @Test
    void nothingIsSkippedUnderAUsersSelection() {
        Scenario stream = Runs.scenario("[[workload]]%ncommand = '%s'", "osu_bw -m 1048576:1048576 -i 130")
                .with("hosts.device=omni-path-100");
        assertThat(Runs.finished(stream).played().fidelity()).isEqualTo(Fidelity.FAST);
        assertThat(Runs.finished(stream, LEAST_LOADED).played().fidelity()).isEqualTo(Fidelity.PACKET);
    }

    @Test
    void leastLoadedKeepsEveryOtherHostOffTheSlowOnesEngine() {
        RunResult byDlid = run();
        RunResult byLoad = run(LEAST_LOADED);
        assertThat(worstOtherNs(byDlid)).isGreaterThan(meanNs(Runs.row(byDlid, 0)) / 2);
        assertThat(worstOtherNs(byLoad)).isLessThan(meanNs(Runs.row(byLoad, 0)) / 2);
        assertThat(resent(byLoad)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"least-loaded", "in-turn"})
    void eagerMessagesThatOvertakeAreSentAgainAndBlamed(String selection) {
        RunResult careless = run("hosts.sdma.selection=" + selection, CARELESS);
        assertThat(resent(careless)).isPositive();
        assertThat(Runs.row(careless, 0).gbps()).isLessThan(Runs.row(run(), 0).gbps());
        assertThat(careless.findings()).anyMatch(finding -> finding.message().contains("pending"));
    }

    @Test
    void windowsMayOvertakeEachOther() {
        RunResult result = run(
                LEAST_LOADED,
                CARELESS,
                STREAM + "slow.size=1MiB",
                STREAM + "slow.window=1",
                STREAM + "others.size=8000");
        assertThat(result.counters().stream().filter(each -> each.is(Metric.SDMA_PACKETS) && each.value() > 0))
                .hasSize(2);
        assertThat(resent(result)).isZero();
    }

    /** A run of streams ends only when each message has arrived, and each send has completed, exactly once. */
    @ParameterizedTest
    @CsvSource({"1, 17000, 64, 0", "8, 63000, 2048, 0.02", "1, 300000, 64, 0.02", "4, 300000, 2048, 0"})
    void noOrderOfEnginesLosesAMessage(int vls, int bytes, int descriptors, double lossShare) {
        RunResult result = Runs.finished(
                lossy(lossShare),
                LEAST_LOADED,
                CARELESS,
                "workload.fan.duration=1ms",
                "hosts.hfi1.num_vls=" + vls,
                "hosts.hfi1.sdma_descq_cnt=" + descriptors,
                STREAM + "slow.size=" + bytes,
                STREAM + "others.window=4");
        assertThat(resent(result)).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"63000", "256KiB"})
    void onALossyLinkABalancerThatStaysAtHomeGivesItsSelectorsRunAndIsNotBlamed(String size) {
        Scenario scenario = lossy(0.01).with("workload.fan.duration=5ms").with(STREAM + "slow.size=" + size);
        RunResult balanced = Runs.finished(scenario, "hosts.sdma.selection=homely");
        assertThat(resent(balanced)).isPositive();
        assertThat(balanced.digest())
                .isEqualTo(
                        Runs.finished(scenario, "hosts.sdma.selection=context").digest());
        assertThat(balanced.findings()).noneMatch(finding -> finding.message().contains("pending"));
    }

    @Test
    void aBalancersGaugesReachTheTimelines() {
        Scenario scenario = example().with("hosts.sdma.selection=homely");
        Simulation simulation = new Simulation(scenario);
        RunReport report = new RunReport(simulation, scenario);
        assertThat(report.html(simulation.run(fraction -> {}))).contains("homely.largest");
    }

    @Test
    void anEngineThatIsTiedToAnotherCpuIsRefused() {
        assertThatThrownBy(() -> run(
                        "hosts.sdma.selection=homely",
                        "hosts.sdma.stray=1",
                        "revisions.sdma-dlid=current",
                        "hosts.sdma.cpu_list0=0",
                        "hosts.sdma.cpu_list1=1",
                        "workload.fan.ranks_per_host=2",
                        STREAM + "slow.to=2",
                        STREAM + "others.from=1"))
                .isInstanceOf(PluginException.class)
                .hasMessageContainingAll("Homely", "not among");
    }

    @Test
    void badParametersAreRefused() {
        assertThatThrownBy(() -> run(LEAST_LOADED, "hosts.sdma.keep_order=2")).isInstanceOf(InputException.class);
        assertThatThrownBy(() -> run(LEAST_LOADED, "hosts.sdma.keep_ordre=1")).hasMessageContaining("'keep_order'");
    }

    private static Scenario example() {
        return Examples.scenario("sdma-dlid").with("workload.fan.duration=10ms");
    }

    private static Scenario lossy(double share) {
        return Scenario.parse(
                Examples.text("sdma-dlid") + "[[fault]]\nlink = 'node0'\naction = 'corrupt'\nshare = " + share,
                "lossy.toml");
    }

    private static RunResult run(String... assignments) {
        return Runs.finished(example(), assignments);
    }

    private static double worstOtherNs(RunResult result) {
        return result.workloads().get(0).rows().stream()
                .skip(1)
                .mapToDouble(SdmaSelectionTest::meanNs)
                .max()
                .orElseThrow();
    }

    private static double meanNs(Row row) {
        return Objects.requireNonNull(row.latency()).meanNs();
    }

    private static long resent(RunResult result) {
        return result.counters().stream()
                .filter(counter -> counter.is(Metric.SDMA_RESENT_PACKETS))
                .mapToLong(RunResult.Counter::value)
                .sum();
    }
}
