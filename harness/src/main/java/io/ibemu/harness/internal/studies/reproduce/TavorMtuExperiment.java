package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.format.TextTable;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.verbs.kapi.profile.DeviceProfile;
import io.ibemu.verbs.kapi.profile.DeviceProfiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** A newer host writes to a Tavor over rdma_cm, beside a pair of other hosts. */
final class TavorMtuExperiment implements Experiment {
    private static final int TO_TAVOR = 0;
    private static final int OTHERS = 1;
    private static final String WORKLOAD = "workload.to-tavor.";
    private static final String PENALTY = "adapter.slow_packet_time";

    /** Beside the 64 KiB of the example. */
    private static final List<Integer> SIZES = List.of(1024, 4096);

    /** The grid needs no more than the one workload, and a few turns of its queue. */
    private static final Variant BRIEF = new Variant(
            "brief",
            example -> example.without("workload.others")
                    .with(WORKLOAD + "option.iters=32")
                    .with(WORKLOAD + "option.tx-depth=8"));

    /** On the example's links a Tavor's bus is the limit, which hides the cost of more headers. */
    private static final Variant NARROW =
            Variant.of("1xSDR", "fabric.link=1xSDR").then(BRIEF);

    private static final Variant AWAY = Variant.of("from the Tavor", WORKLOAD + "from=node0", WORKLOAD + "to=node1");

    /** What a Tavor may take for a packet above 1K: no more than for any other, and then half, once and twice the estimate. */
    private final List<Long> slowPacketTimesPs;

    private final Variant withoutPenalty;

    TavorMtuExperiment() {
        DeviceProfile tavor = new DeviceProfiles().named("tavor", Origin.NONE);
        long estimatePs = tavor.picos(PENALTY);
        slowPacketTimesPs = List.of(tavor.picos("adapter.packet_time"), estimatePs / 2, estimatePs, 2 * estimatePs);
        withoutPenalty = slowPacketTime(slowPacketTimesPs.get(0));
    }

    @Override
    public Claim claim() {
        return new Claim(
                "With enable_quirks, paths to or from a Tavor get an MTU of 1K, which suits that adapter best.",
                Claim.NOTABLE_GAIN,
                true);
    }

    @Override
    public Figure figure() {
        return gbps("Gb/s to the Tavor", TO_TAVOR);
    }

    @Override
    public Grid grid() {
        List<Variant> verbs = Stream.of("write", "read", "send")
                .map(verb -> Variant.of(verb, WORKLOAD + "command=ib_" + verb + "_bw -R")
                        .then(BRIEF))
                .toList();
        List<Variant> changes = Stream.concat(
                        SIZES.stream().map(bytes -> Variant.of(bytes + " bytes", WORKLOAD + "option.size=" + bytes)),
                        slowPacketTimesPs.stream().map(TavorMtuExperiment::slowPacketTime))
                .toList();
        List<Variant> variants =
                new ArrayList<>(Variant.cross(Variant.cross(verbs, List.of(Variant.AS_IT_STANDS, AWAY)), changes));
        variants.add(NARROW);
        return new Grid(
                "writes, reads and sends, by either end: of 1 to 64 KiB, and at 64 KiB with the tavor profile's "
                        + PENALTY + " from no penalty to double; and writes over a 1xSDR link",
                variants);
    }

    @Override
    public List<Cost> costs() {
        return List.of(
                new Cost(gbps("Gb/s to the Tavor, without its penalty", TO_TAVOR), withoutPenalty),
                new Cost(gbps("the same over a 1xSDR link", TO_TAVOR), NARROW.then(withoutPenalty)),
                new Cost(gbps("Gb/s between two other hosts", OTHERS), Variant.AS_IT_STANDS),
                new Cost(
                        gbps("Gb/s from the Tavor's client to another host", OTHERS),
                        Variant.of("one client", "workload.others.from=node1")));
    }

    @Override
    public List<Outcome.Table> tables(Runs runs) {
        return List.of(revisions(runs), penalties(runs));
    }

    @Override
    public List<String> remarks(Runs runs) {
        return List.of(
                "What the model tests is the first table: which paths get a 1K MTU, and that no larger packet then reaches the Tavor.",
                "No measurement of a Tavor at 1K against 2K is known. The gain follows from the tavor profile's "
                        + PENALTY
                        + ", so it is an assumption, not a result. Without that penalty the gain is "
                        + TextTable.figure(runs.gain(figure(), withoutPenalty))
                        + ", as the Tavor's bus is then the limit. Where the link is, the headers of more packets make it "
                        + TextTable.figure(runs.gain(figure(), NARROW.then(withoutPenalty))) + ".");
    }

    private static Outcome.Table revisions(Runs runs) {
        List<List<Object>> rows = new ArrayList<>();
        for (Revision revision : Revision.values()) {
            for (String quirks : revision == Revision.BEFORE ? List.of("true") : List.of("true", "false")) {
                RunResult result = runs.of(Variant.of(quirks, "opensm.enable_quirks=" + quirks), revision);
                long slowPackets = result.counters().stream()
                        .filter(counter -> counter.is(Metric.SLOW_PACKETS))
                        .mapToLong(RunResult.Counter::value)
                        .sum();
                rows.add(List.of(
                        revision.toString(),
                        quirks.toUpperCase(Locale.ROOT),
                        mtuBytes(result, TO_TAVOR),
                        slowPackets,
                        row(result, TO_TAVOR).gbps(),
                        mtuBytes(result, OTHERS)));
            }
        }
        return new Outcome.Table(
                "ib_write_bw -R to a Tavor, and between two other hosts",
                List.of(
                        "revision",
                        "enable_quirks",
                        "MTU to Tavor",
                        "packets above 1K at Tavor",
                        "Gb/s (assumed)",
                        "MTU of others"),
                rows);
    }

    private Outcome.Table penalties(Runs runs) {
        List<List<Object>> rows = new ArrayList<>();
        for (long timePs : slowPacketTimesPs) {
            rows.add(List.of(
                    timePs / Time.NANOSECOND,
                    figure().of(runs.of(slowPacketTime(timePs), Revision.BEFORE)),
                    figure().of(runs.of(slowPacketTime(timePs), Revision.PATCH))));
        }
        return new Outcome.Table(
                "The example, by the time that a Tavor is assumed to take for a packet above 1K",
                List.of("slow_packet_time in ns", "Gb/s at 2K", "Gb/s at 1K"),
                rows);
    }

    private static Variant slowPacketTime(long timePs) {
        String time = timePs / Time.NANOSECOND + "ns";
        return Variant.of(time, "group.old.profile." + PENALTY + "=" + time);
    }

    private static Figure gbps(String metric, int workload) {
        return new Figure(metric, true, result -> row(result, workload).gbps());
    }

    private static Row row(RunResult result, int workload) {
        return result.workloads().get(workload).rows().get(0);
    }

    private static double mtuBytes(RunResult result, int workload) {
        return Objects.requireNonNull(row(result, workload).extras().get("mtu_bytes"));
    }
}
