package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.workloads.Row;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One rank sends to a slow host and to three others. The figure is the latency of those others. */
final class SdmaDlidExperiment implements Experiment {
    private static final String SLOW = "workload.fan.stream.slow.";
    private static final String OTHERS = "workload.fan.stream.others.";
    private static final String DURATION = "workload.fan.duration=";
    private static final String SLOT = "group.slow.profile.pcie.rate=";

    private static final Variant ONE_VL = Variant.of("num_vls = 1", "hosts.hfi1.num_vls=1");
    private static final Variant COLLIDING = lids("colliding LIDs", 0x003, 0x102, 0x201, 0x300);
    private static final Variant DEEP_OTHERS = Variant.of("the others queue 16 too", OTHERS + "window=16");
    private static final Variant NO_SLOW_HOST = Variant.of("no host is slow", SLOT + "126Gb/s", DURATION + "3ms");

    /** Ranks 0 and 1 are on the sending host, and have contexts with different engines. */
    private static final Variant NEIGHBOUR = Variant.of(
            "a second rank sends to the others",
            "workload.fan.on=node[0-4]",
            "workload.fan.ranks_per_host=2",
            SLOW + "to=2",
            OTHERS + "from=1",
            OTHERS + "to=4,6,8");

    private static final List<Variant> SET_UPS = List.of(
            Variant.of("num_vls = 4", "hosts.hfi1.num_vls=4"),
            ONE_VL,
            Variant.of("8 engines, so 1 for each VL", "hosts.hfi1.num_sdma=8"),
            lids("strided LIDs", 16, 32, 48, 64),
            COLLIDING,
            ONE_VL.then(COLLIDING),
            Variant.of("the slow one queues 1", SLOW + "window=1", DURATION + "4ms"),
            Variant.of("the slow one queues 4", SLOW + "window=4"),
            Variant.of("the slow one queues 64", SLOW + "window=64", DURATION + "60ms"),
            DEEP_OTHERS,
            size("8000 B, by PIO", 8000, 3),
            size("20000 B", 20_000, 8),
            size("256 KiB, by rendezvous", 256 << 10, 60),
            Variant.of("the slow slot has 1 Gb/s", SLOT + "1Gb/s", DURATION + "80ms"),
            Variant.of("the slow slot has 32 Gb/s", SLOT + "32Gb/s", DURATION + "4ms"),
            NO_SLOW_HOST);

    /** The profile's constants on the way of an SDMA packet. */
    private static final List<String> CONSTANTS =
            List.of("hfi1.sdma_call", "hfi1.sdma_packet", "hfi1.interrupt_latency", "pcie.read_latency");

    private static final Figure LATENCY = new Figure(
            "Mean latency, in us, of the rows of the three other hosts",
            false,
            result -> meanUs(rows(result, "others")));

    @Override
    public Claim claim() {
        return new Claim(
                "With the DLID in the choice of SDMA engine, a congested destination no longer holds up a rank's other messages.",
                Claim.NOTABLE_GAIN,
                false);
    }

    @Override
    public Figure figure() {
        return LATENCY;
    }

    @Override
    public Grid grid() {
        return new Grid(
                "1 to 16 engines on the VL; consecutive, strided and colliding LIDs; 1 to 64 messages queued for the slow host,"
                        + " and 1 or 16 for the others; 8000 B to 256 KiB; a slow slot of 1 Gb/s to none; and the VL's buffer, the"
                        + " packet size and the costs of SDMA, halved and doubled",
                Stream.concat(SET_UPS.stream(), estimates().stream()).toList());
    }

    @Override
    public List<Cost> costs() {
        return List.of(
                new Cost(
                        new Figure(
                                "Mean latency, in us, of a second rank that sends only to healthy hosts",
                                false,
                                LATENCY.reader()),
                        NEIGHBOUR),
                new Cost(
                        new Figure("Gb/s to the slow host", true, result -> gbps(rows(result, "slow"))),
                        Variant.AS_IT_STANDS),
                new Cost(
                        new Figure(
                                "Gb/s to the others when they queue 16 too",
                                true,
                                result -> gbps(rows(result, "others"))),
                        DEEP_OTHERS),
                new Cost(
                        new Figure("Gb/s to all four when no host is slow", true, result -> gbps(rows(result, ""))),
                        NO_SLOW_HOST),
                new Cost(
                        new Figure(
                                "SDMA interrupts per MB when no host is slow, with num_vls = 1",
                                false,
                                result ->
                                        1e6 * total(result, Metric.SDMA_INTERRUPTS) / total(result, Metric.SDMA_BYTES)),
                        NO_SLOW_HOST.then(ONE_VL)));
    }

    @Override
    public List<Outcome.Table> tables(Runs runs) {
        List<Variant> setUps = new ArrayList<>(List.of(Variant.AS_IT_STANDS));
        setUps.addAll(SET_UPS);
        setUps.addAll(List.of(NEIGHBOUR, NEIGHBOUR.then(ONE_VL)));
        return List.of(table("By set-up", setUps, runs), table("By estimated constant", estimates(), runs));
    }

    @Override
    public List<String> remarks(Runs runs) {
        RunResult patched = runs.of(Variant.AS_IT_STANDS, Revision.PATCH);
        DoubleSummaryStatistics othersUs = rows(patched, "others")
                .mapToDouble(row -> meanUs(Stream.of(row)))
                .summaryStatistics();
        return List.of(
                "The patch gives no measurement: all of this is a prediction.",
                String.format(
                        Locale.ROOT,
                        "With the default of 8 VLs, a VL has 2 engines, so every second destination still shares the slow host's:"
                                + " the others wait from %.0f to %.0f us. With num_vls = 1 each has its own, and the gain is %.1f.",
                        othersUs.getMin(),
                        othersUs.getMax(),
                        runs.gain(LATENCY, ONE_VL)),
                "An engine blocks only because its VL does. The slow host's packets fill the switch's buffer for that VL, and then each one"
                        + " that leaves admits one packet from each engine. So the patch spares the others the queue in the ring, and its"
                        + " gain grows with that queue. While the VL is blocked, no engine gets more than the slow host's rate.",
                String.format(
                        Locale.ROOT,
                        "Before the patch, a rank kept to one engine, which shielded it from a neighbour on another. With the patch, some"
                                + " of its destinations share the engine of that neighbour's slow host, and its mean latency is %.1f times as long.",
                        1 / runs.gain(LATENCY, NEIGHBOUR)));
    }

    private static Outcome.Table table(String title, List<Variant> setUps, Runs runs) {
        List<List<Object>> rows = new ArrayList<>();
        for (Variant setUp : setUps) {
            RunResult before = runs.of(setUp, Revision.BEFORE);
            RunResult after = runs.of(setUp, Revision.PATCH);
            rows.add(List.of(
                    setUp.label(),
                    LATENCY.of(before),
                    LATENCY.of(after),
                    LATENCY.gain(before, after),
                    gbps(rows(before, "others")),
                    gbps(rows(after, "others")),
                    gbps(rows(after, "slow")),
                    Share.percent(total(after, Metric.PORT_XMIT_WAIT) / (double) after.simulatedNs())));
        }
        return new Outcome.Table(
                title + " (predicted)",
                List.of(
                        "set-up",
                        "others us, before",
                        "after",
                        "gain",
                        "others Gb/s, before",
                        "after",
                        "slow Gb/s",
                        "VL blocked"),
                rows);
    }

    /** No packet is larger than 10240 B, so its size cannot be doubled. */
    private static List<Variant> estimates() {
        List<Variant> variants = new ArrayList<>(Estimates.halvedAndDoubled("omni-path-100", CONSTANTS));
        for (double factor : List.of(0.5, 2.0)) {
            variants.add(setting("fabric.vl_buffer=" + (long) (factor * WireSettings.DEFAULT.vlBufferBytes())));
        }
        variants.add(setting("hosts.profile.psm.mtu_bytes=4096"));
        variants.add(setting("hosts.profile.psm.mtu_bytes=10240"));
        return variants;
    }

    private static Variant setting(String assignment) {
        return Variant.of(assignment, assignment);
    }

    private static Variant size(String label, int bytes, int durationMs) {
        return Variant.of(label, SLOW + "size=" + bytes, OTHERS + "size=" + bytes, DURATION + durationMs + "ms");
    }

    /** Those of the four receivers, the slow one first. */
    private static Variant lids(String label, int... lids) {
        String tables = IntStream.range(0, lids.length)
                .mapToObj(i -> "[[fabric.port]]\nname = 'node" + (i + 1) + "'\nlid = " + lids[i] + "\n")
                .collect(Collectors.joining());
        return new Variant(label, scenario -> Scenario.parse(scenario.toToml() + tables, label));
    }

    private static Stream<Row> rows(RunResult result, String stream) {
        return result.workloads().get(0).rows().stream()
                .filter(row -> Objects.requireNonNull(row.label()).startsWith(stream));
    }

    /** Each row counts once, so that a quick host's many messages do not hide a blocked one's few. */
    private static double meanUs(Stream<Row> rows) {
        return rows.mapToDouble(row -> Objects.requireNonNull(row.latency()).meanNs() / 1000)
                .average()
                .orElseThrow();
    }

    private static double gbps(Stream<Row> rows) {
        return rows.mapToDouble(Row::gbps).sum();
    }

    /** On the sending host. */
    private static double total(RunResult result, Metric metric) {
        return result.counters().stream()
                .filter(counter -> counter.is(metric) && counter.where().startsWith("node0"))
                .mapToDouble(counter -> (double) counter.value())
                .sum();
    }
}
