package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.hfi1.kapi.Hfi1Module;
import io.ibemu.verbs.kapi.Testbed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One pair of ranks sends by PIO, on adapters whose memory is divided among more or fewer contexts. */
final class PioCreditsExperiment implements Experiment {
    private static final String COMMAND = "workload.pair.command=";

    /** The rate of 10 windows is that of the example's 100, to within a percent. */
    private static final String BRIEFLY = " -i 10 -x 2";

    private static final int EXAMPLE_BYTES = 8192;
    private static final List<Integer> CONTEXTS = List.of(8, 16, 32, 40, 48, 56, 64, 72, 96, 128, 140);
    private static final List<Integer> SOME_CONTEXTS = List.of(32, 48, 64, 128);

    /** The last is the largest that a send which does not block takes by PIO. */
    private static final List<Integer> SIZES_BYTES = List.of(512, 2048, 4096, 6144, EXAMPLE_BYTES, 16_000);

    /** The profile's constants on the way of a PIO packet and of its credits. */
    private static final List<String> CONSTANTS = List.of(
            "pcie.latency", "hfi1.send_latency", "hfi1.pio_packet", "hfi1.pio_copy", "hfi1.pio_block", "mpi.copy");

    private static final Variant SDMA_OFF = Variant.of(
            "SDMA off", "hosts.hfi1.cap_mask=0x4c09008cb98", COMMAND + "ib_write_bw -s 65536 -m 4096 -n 100");
    private static final Variant OLD_THRESHOLD =
            Variant.of("patch, old threshold", "revisions.pio-credits=patch", "hosts.pio.kernel_return_percent=100");
    private static final int VL15_PACKETS = 2000;

    private static final Figure RATE =
            new Figure("Gb/s", true, result -> row(result).gbps());

    /** One place on the map. */
    private record Cell(int contexts, int sizeBytes) {
        Variant variant() {
            return cores(contexts).then(size(sizeBytes));
        }

        @Override
        public String toString() {
            return contexts + " contexts and " + sizeBytes + " B";
        }
    }

    @Override
    public Claim claim() {
        return new Claim(
                "Small kernel contexts leave more PIO credits to PSM, which helps most with many contexts, and verbs keep their performance.",
                Claim.NOTABLE_GAIN,
                false);
    }

    @Override
    public Figure figure() {
        return rate("of 8 KiB messages between one pair of ranks");
    }

    @Override
    public Grid grid() {
        return new Grid(
                "8 to 140 contexts by 512 B to 16000 B; and at 8 KiB with 32 to 128 contexts, 4 pairs, and the costs of PIO and"
                        + " the latency of PCIe halved and doubled",
                Stream.concat(
                                cells().map(Cell::variant),
                                Variant.cross(
                                        otherSetUps(),
                                        SOME_CONTEXTS.stream()
                                                .map(PioCreditsExperiment::cores)
                                                .toList())
                                        .stream())
                        .toList());
    }

    @Override
    public List<Cost> costs() {
        Variant smallWrites = Variant.of("256 B", COMMAND + "ib_write_bw -s 256 -l 16 -n 1024");
        return List.of(
                new Cost(
                        new Figure(
                                "Mean latency, in ns, of 8 B RC writes",
                                false,
                                result -> Objects.requireNonNull(row(result).latency())
                                        .meanNs()),
                        Variant.of("8 B", COMMAND + "ib_write_lat -s 8 -n 200")),
                new Cost(rate("of 256 B RC writes, posted 16 at a time"), smallWrites),
                new Cost(
                        rate("of those, with the latency of PCIe doubled"),
                        smallWrites.then(Estimates.halvedAndDoubled("omni-path-100", List.of("pcie.latency"))
                                .get(1))),
                new Cost(rate("of 64 KiB RC writes with SDMA off"), SDMA_OFF));
    }

    @Override
    public List<Outcome.Table> tables(Runs runs) {
        return List.of(
                map("Gain, by contexts and message size", runs, setUp -> runs.gain(RATE, setUp)),
                map(
                        "Time that the sender waits for credits, before and after",
                        runs,
                        setUp -> sides(runs, setUp, PioCreditsExperiment::stalled)),
                byConstant(runs),
                management(runs));
    }

    @Override
    public List<String> remarks(Runs runs) {
        ToDoubleFunction<Cell> gain = cell -> runs.gain(RATE, cell.variant());
        Cell best = cells().max(Comparator.comparingDouble(gain)).orElseThrow();
        Cell worst = cells().min(Comparator.comparingDouble(gain)).orElseThrow();
        return List.of(
                "The patch gives no measurement: all of this is a prediction.",
                String.format(
                        Locale.ROOT,
                        "Of the map's %d cells, %d gain a tenth or more, and %d lose as much. The best is %.2f, at %s; the worst is %.2f, at %s.",
                        cells().count(),
                        cells().mapToDouble(gain)
                                .filter(each -> each >= Claim.NOTABLE_GAIN)
                                .count(),
                        cells().mapToDouble(gain)
                                .filter(each -> each <= 1 / Claim.NOTABLE_GAIN)
                                .count(),
                        gain.applyAsDouble(best),
                        best,
                        gain.applyAsDouble(worst),
                        worst),
                "Credits matter only while a context cannot hold the packets that are written during their way back. With few"
                        + " contexts both revisions have enough, and a sender waits only because the bus is full. With many, the patch"
                        + " adds few. Packets grow with the context, up to half of it, and so does the return threshold; so a few"
                        + " more credits can also lose.");
    }

    private static Outcome.Table map(String title, Runs runs, Function<Variant, Object> figure) {
        List<List<Object>> rows = new ArrayList<>();
        for (int contexts : CONTEXTS) {
            List<Object> row = new ArrayList<>(List.of(
                    contexts,
                    sides(
                            runs,
                            new Cell(contexts, EXAMPLE_BYTES).variant(),
                            result -> largest(result, Metric.PIO_CREDITS))));
            SIZES_BYTES.forEach(bytes -> row.add(figure.apply(new Cell(contexts, bytes).variant())));
            rows.add(row);
        }
        return table(
                title,
                Stream.concat(
                        Stream.of("contexts", "credits"), SIZES_BYTES.stream().map(bytes -> bytes + " B")),
                rows);
    }

    private static Outcome.Table byConstant(Runs runs) {
        List<List<Object>> rows = new ArrayList<>();
        for (Variant setUp : otherSetUps()) {
            List<Object> row = new ArrayList<>(List.of(setUp.label()));
            SOME_CONTEXTS.forEach(contexts -> row.add(runs.gain(RATE, setUp.then(cores(contexts)))));
            rows.add(row);
        }
        return table(
                "Gain at 8 KiB, by set-up or estimated constant",
                Stream.concat(Stream.of("set-up"), SOME_CONTEXTS.stream().map(contexts -> contexts + " contexts")),
                rows);
    }

    /** The middle row parts the patch's two changes: it has the small contexts, but the threshold by the old rule. */
    private static Outcome.Table management(Runs runs) {
        List<List<Object>> rows = new ArrayList<>();
        for (Variant side : List.of(runs.revision(Revision.BEFORE), OLD_THRESHOLD, runs.revision(Revision.PATCH))) {
            Hfi1Module.Burst burst = burst(side.change().apply(Examples.scenario("pio-credits")));
            rows.add(List.of(
                    side.label(),
                    burst.credits(),
                    burst.returnThreshold(),
                    (double) burst.packets() * Time.MICROSECOND / burst.elapsedPs(),
                    Share.percent(burst.stalledPs(), burst.elapsedPs())));
        }
        return table(
                "A burst of 2 KiB packets on VL15, which no workload can send",
                Stream.of("revision", "credits", "threshold", "Mpps", "waits"),
                rows);
    }

    /** Runs on the first host of a scenario, in place of its workloads. */
    private static Hfi1Module.Burst burst(Scenario scenario) {
        Testbed testbed = new Simulation(scenario.without("workload")).setup().testbed();
        return Hfi1Module.managementBurst(
                testbed.device(testbed.wire().topology().hosts().get(0).defaultPort()), VL15_PACKETS);
    }

    private static Outcome.Table table(String title, Stream<String> headings, List<List<Object>> rows) {
        return new Outcome.Table(title + " (predicted)", headings.toList(), rows);
    }

    private static Stream<Cell> cells() {
        return CONTEXTS.stream().flatMap(contexts -> SIZES_BYTES.stream().map(bytes -> new Cell(contexts, bytes)));
    }

    private static List<Variant> otherSetUps() {
        List<Variant> setUps = new ArrayList<>(List.of(Variant.of(
                "4 pairs", COMMAND + "osu_mbw_mr -m 8192:8192" + BRIEFLY, "workload.pair.ranks_per_host=4")));
        for (Variant estimate : Estimates.halvedAndDoubled("omni-path-100", CONSTANTS)) {
            setUps.add(new Variant(
                    estimate.label(), size(EXAMPLE_BYTES).then(estimate).change()));
        }
        return setUps;
    }

    /** The driver makes a user context for each core. */
    private static Variant cores(int count) {
        return Variant.of(count + " contexts", "hosts.cores=" + count);
    }

    private static Variant size(int bytes) {
        return Variant.of(bytes + " B", COMMAND + "osu_bw -m " + bytes + ":" + bytes + BRIEFLY);
    }

    private static Figure rate(String ofWhat) {
        return new Figure(RATE.metric() + " " + ofWhat, true, RATE.reader());
    }

    private static String sides(Runs runs, Variant setUp, Function<RunResult, Object> figure) {
        return figure.apply(runs.of(setUp, Revision.BEFORE)) + " to " + figure.apply(runs.of(setUp, Revision.PATCH));
    }

    private static String stalled(RunResult result) {
        return Share.percent(largest(result, Metric.PIO_STALL), result.simulatedNs());
    }

    private static long largest(RunResult result, Metric metric) {
        return result.counters().stream()
                .filter(counter -> counter.is(metric))
                .mapToLong(RunResult.Counter::value)
                .max()
                .orElse(0);
    }

    private static Row row(RunResult result) {
        return result.workloads().get(0).rows().get(0);
    }
}
