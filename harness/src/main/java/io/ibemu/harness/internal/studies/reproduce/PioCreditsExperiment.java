package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** MPI and verbs send by PIO on adapters with ever more contexts, with PIO memory divided as in each revision. */
final class PioCreditsExperiment implements Experiment {
    private static final String NAME = "pio-credits";
    private static final List<Integer> CONTEXTS = List.of(8, 16, 24, 32, 40, 48, 64, 72, 96, 128, 140);

    private static final int VL15_CONTEXTS = 72;
    private static final int VL15_PACKETS = 2000;
    private static final List<Integer> FEW_AND_MANY = List.of(8, 32, 128);
    private static final String SDMA_OFF = "hosts.hfi1.cap_mask=0x4c09008cb98";

    private record Case(int contexts, Revision revision) {
        Scenario scenario() {
            return Examples.scenario(NAME).with("hosts.cores=" + contexts).with("revisions." + NAME + "=" + revision);
        }

        RunResult run(String command, String... settings) {
            Scenario scenario =
                    scenario().without("workload").withWorkload("verbs", Map.of("command", command), Origin.NONE);
            for (String setting : settings) {
                scenario = scenario.with(setting);
            }
            return Simulation.run(scenario);
        }
    }

    /** The cells of one case, and the one that the headline takes. */
    private record Line(double pairMpps, List<Object> cells) {}

    @Override
    public List<String> scenarios() {
        return List.of(NAME);
    }

    @Override
    public Outcome run(DoubleConsumer progress) {
        List<Case> cases = cases(CONTEXTS, Revision.values());
        List<Line> lines = Batch.map(cases, PioCreditsExperiment::measure, progress);
        ToDoubleFunction<Case> rate = each -> lines.get(cases.indexOf(each)).pairMpps();
        double before = geometricMean(cases(CONTEXTS, Revision.BEFORE).stream().mapToDouble(rate));
        double after = geometricMean(cases(CONTEXTS, Revision.PATCH).stream().mapToDouble(rate));
        return new Outcome(
                NAME,
                "Small kernel contexts leave more PIO credits to PSM, which helps most with many contexts, and verbs keep their performance.",
                new Outcome.Headline(
                        "Predicted Mpps between one pair of ranks, as the geometric mean over 1 to 32 KiB and 8 to 140 contexts",
                        before,
                        after,
                        after / before),
                List.of(
                        new Outcome.Table(
                                "MPI with one pair (1 to 32 KiB) and a pair on every context (4 KiB); RC writes of 8 B and 256 B (predicted)",
                                List.of(
                                        "contexts",
                                        "revision",
                                        "user credits",
                                        "pair Mpps",
                                        "stalled",
                                        "all Mpps",
                                        "kernel credits",
                                        "verbs us",
                                        "verbs Mpps"),
                                lines.stream().map(Line::cells).toList()),
                        management(),
                        withoutSdma()),
                List.of(
                        "The patch gives no measurement: all of this is a prediction.",
                        extremes(rate),
                        "Credits matter only while a buffer is too small to cover the round trip of their return. With few contexts the gain in"
                                + " credits is large and unused. With many it is small, and the return threshold grows with it, so a few more"
                                + " credits can even lose. With every context sending, the adapter's rate binds instead.",
                        "Linux 6.1 has fewer user credits than the patch, since up to 8 contexts for accelerated IP share the pool."));
    }

    private static String extremes(ToDoubleFunction<Case> rate) {
        ToDoubleFunction<Integer> gain = contexts -> rate.applyAsDouble(new Case(contexts, Revision.PATCH))
                / rate.applyAsDouble(new Case(contexts, Revision.BEFORE));
        int best = Collections.max(CONTEXTS, Comparator.comparingDouble(gain));
        int worst = Collections.min(CONTEXTS, Comparator.comparingDouble(gain));
        return String.format(
                Locale.ROOT,
                "The gain runs from %.2f with %d contexts to %.2f with %d.",
                gain.applyAsDouble(worst),
                worst,
                gain.applyAsDouble(best),
                best);
    }

    private static List<Case> cases(List<Integer> contexts, Revision... revisions) {
        return contexts.stream()
                .flatMap(count -> Stream.of(revisions).map(revision -> new Case(count, revision)))
                .toList();
    }

    private static Line measure(Case each) {
        RunResult pair = Simulation.run(each.scenario());
        RunResult all = Simulation.run(each.scenario()
                .with("workload.mpi.ranks_per_host=" + each.contexts())
                .with("workload.mpi.command=osu_mbw_mr -m 4096:4096 -i 1 -x 0"));
        RunResult latency = each.run("ib_write_lat -s 8 -n 200");
        RunResult rate = each.run("ib_write_bw -s 256 -n 1000");
        return new Line(
                mpps(pair),
                List.of(
                        each.contexts(),
                        each.revision().toString(),
                        largest(pair, "user", Metric.PIO_CREDITS),
                        mpps(pair),
                        stalled(pair, "user"),
                        mpps(all),
                        largest(rate, "kernel", Metric.PIO_CREDITS),
                        Objects.requireNonNull(row(latency).latency()).p50Ns() / 1000,
                        mpps(rate)));
    }

    /** The middle row parts the patch's two changes: it has the small context, but the threshold by the old rule. */
    private static Outcome.Table management() {
        Scenario before = new Case(VL15_CONTEXTS, Revision.BEFORE).scenario();
        Scenario patch = new Case(VL15_CONTEXTS, Revision.PATCH).scenario();
        return new Outcome.Table(
                "A burst of 2 KiB packets on VL15, with " + VL15_CONTEXTS + " user contexts (predicted)",
                List.of("revision", "credits", "threshold", "Mpps", "stalled"),
                List.of(
                        burst("before", before, Revision.BEFORE),
                        burst("patch, old threshold", patch, Revision.BEFORE),
                        burst("patch", patch, Revision.PATCH)));
    }

    /** Runs on the first host of a scenario, in place of its workloads. */
    private static List<Object> burst(String label, Scenario scenario, Revision thresholdRule) {
        Testbed testbed = new Simulation(scenario.without("workload")).setup().testbed();
        IbDevice port = testbed.device(testbed.wire().topology().hosts().get(0).defaultPort());
        Hfi1Module.Burst burst = Hfi1Module.managementBurst(port, VL15_PACKETS, thresholdRule);
        return List.of(
                label,
                burst.credits(),
                burst.returnThreshold(),
                (double) burst.packets() * Time.MICROSECOND / burst.elapsedPs(),
                Share.percent(burst.stalledPs(), burst.elapsedPs()));
    }

    private static Outcome.Table withoutSdma() {
        List<List<Object>> rows = new ArrayList<>();
        for (Case each : cases(FEW_AND_MANY, Revision.BEFORE, Revision.PATCH)) {
            RunResult result = each.run("ib_write_bw -s 65536 -m 4096 -n 100", SDMA_OFF);
            rows.add(List.of(
                    each.contexts(),
                    each.revision().toString(),
                    largest(result, "kernel", Metric.PIO_CREDITS),
                    largest(result, "kernel", Metric.PIO_RETURN_THRESHOLD),
                    largest(result, "kernel", Metric.PIO_CREDIT_RETURNS),
                    stalled(result, "kernel"),
                    row(result).gbps()));
        }
        return new Outcome.Table(
                "RC writes of 64 KiB with SDMA off (predicted)",
                List.of("contexts", "revision", "kernel credits", "threshold", "credit returns", "stalled", "Gb/s"),
                rows);
    }

    /** Of the contexts of one type. */
    private static long largest(RunResult result, String type, Metric metric) {
        return result.counters().stream()
                .filter(counter -> counter.is(metric) && counter.where().contains(" " + type + " "))
                .mapToLong(RunResult.Counter::value)
                .max()
                .orElse(0);
    }

    private static String stalled(RunResult result, String type) {
        return Share.percent((double) largest(result, type, Metric.PIO_STALL) / result.simulatedNs());
    }

    /** The geometric mean over sizes. At any one size, much depends on how whole packets happen to divide the threshold. */
    private static double mpps(RunResult result) {
        return geometricMean(result.workloads().get(0).rows().stream()
                .mapToDouble(row -> row.gbps() * 1000 / Byte.SIZE / row.sizeBytes()));
    }

    private static double geometricMean(DoubleStream values) {
        return StrictMath.exp(values.map(StrictMath::log).average().orElseThrow());
    }

    private static Row row(RunResult result) {
        return result.workloads().get(0).rows().get(0);
    }
}
