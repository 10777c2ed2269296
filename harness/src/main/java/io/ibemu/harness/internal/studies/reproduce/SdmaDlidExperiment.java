package io.ibemu.harness.internal.studies.reproduce;

import io.ibemu.core.Revision;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.harness.internal.input.Examples;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.workloads.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One rank sends to a slow destination and to three others, with its engines chosen in each revision. */
final class SdmaDlidExperiment implements Experiment {
    private static final String NAME = "sdma-dlid";
    private static final String SENDER = "node0";
    private static final int DEEP = 16;
    private static final List<Integer> CONSECUTIVE = List.of(2, 3, 4, 5);
    private static final List<Integer> STRIDED = List.of(16, 32, 48, 64);
    private static final List<Integer> COLLIDING = List.of(0x003, 0x102, 0x201, 0x300);

    /** Rows of a replay: all messages, those to the slow rank, and then those to each other rank. */
    private static final int FIRST_OTHER_ROW = 2;

    private record Case(String label, FanOut traffic, Revision revision, String setting) {}

    @Override
    public List<String> scenarios() {
        return List.of(NAME);
    }

    @Override
    public Outcome run(DoubleConsumer progress) {
        String oneVl = "hosts.hfi1.num_vls=1";
        FanOut usual = new FanOut(CONSECUTIVE, DEEP, 1);
        List<Case> byLids = new ArrayList<>();
        add(byLids, "consecutive", usual, oneVl, Revision.values());
        add(byLids, "strided", new FanOut(STRIDED, DEEP, 1), oneVl, Revision.values());
        add(byLids, "colliding", new FanOut(COLLIDING, DEEP, 1), oneVl, Revision.values());
        Revision[] two = {Revision.BEFORE, Revision.PATCH};
        List<Case> byLimit = new ArrayList<>();
        add(byLimit, "as above", usual, oneVl, two);
        add(byLimit, "2 engines on the VL", usual, "hosts.hfi1.num_vls=8", two);
        add(byLimit, "others queue 16 too", new FanOut(CONSECUTIVE, DEEP, DEEP), oneVl, two);
        add(byLimit, "slow one queues 1", new FanOut(CONSECUTIVE, 1, 1), oneVl, two);

        Scenario base = Examples.scenario(NAME);
        List<RunResult> results = Batch.map(
                Stream.concat(byLids.stream(), byLimit.stream()).toList(),
                each -> each.traffic().run(base.with(each.setting()).with("revisions." + NAME + "=" + each.revision())),
                progress);
        double before = othersLatencyUs(results.get(0));
        double after = othersLatencyUs(results.get(1));
        return new Outcome(
                NAME,
                "With the DLID in the choice of SDMA engine, a congested destination no longer holds up a rank's other messages.",
                new Outcome.Headline(
                        "Predicted mean latency, in us, of " + FanOut.MESSAGE_BYTES
                                + " B messages to three hosts while 16 are queued for a slow one; consecutive LIDs, 16 engines",
                        before,
                        after,
                        before / after),
                List.of(
                        table("By the destinations' LIDs", "LIDs", byLids, results.subList(0, byLids.size())),
                        table("What binds", "change", byLimit, results.subList(byLids.size(), results.size()))),
                List.of(
                        "The patch gives no measurement: all of this is a prediction.",
                        "An engine blocks only because its VL does. The slow host's packets fill the switch's buffer for that VL, and then each one"
                                + " that leaves admits one packet from each engine. So the patch spares the others the queue in the ring,"
                                + " but as long as the VL is blocked it cannot give an engine more than the slow host's rate.",
                        "It cannot help LIDs with one hash, a destination that shares its engine for want of more, or streams that are as deep as the slow one."));
    }

    private static void add(List<Case> cases, String label, FanOut traffic, String setting, Revision... revisions) {
        for (Revision revision : revisions) {
            cases.add(new Case(label, traffic, revision, setting));
        }
    }

    private static Outcome.Table table(String title, String heading, List<Case> cases, List<RunResult> results) {
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i < cases.size(); i++) {
            RunResult result = results.get(i);
            double elapsedNs = (double) result.simulatedNs();
            double sharedShare = senderCounters(result, Metric.SDMA_SHARED)
                            .mapToLong(RunResult.Counter::value)
                            .max()
                            .orElse(0)
                    / elapsedNs;
            double blockedShare = senderCounters(result, Metric.PORT_XMIT_WAIT)
                            .mapToLong(RunResult.Counter::value)
                            .sum()
                    / elapsedNs;
            rows.add(List.of(
                    cases.get(i).label(),
                    cases.get(i).revision().toString(),
                    othersLatencyUs(result),
                    others(result).mapToDouble(Row::gbps).average().orElseThrow(),
                    rows(result).get(FIRST_OTHER_ROW - 1).gbps(),
                    Share.percent(sharedShare),
                    Share.percent(blockedShare),
                    engineLoads(result)));
        }
        return new Outcome.Table(
                title + " (predicted)",
                List.of(
                        heading,
                        "revision",
                        "others us",
                        "each other Gb/s",
                        "slow Gb/s",
                        "engine shared",
                        "VL blocked",
                        "engine: MB"),
                rows);
    }

    private static String engineLoads(RunResult result) {
        String prefix = SENDER + " sdma";
        Map<Integer, Long> bytes = new TreeMap<>();
        senderCounters(result, Metric.SDMA_BYTES)
                .forEach(counter ->
                        bytes.put(Integer.valueOf(counter.where().substring(prefix.length())), counter.value()));
        return bytes.entrySet().stream()
                .map(load -> String.format(Locale.ROOT, "%d:%.1f", load.getKey(), load.getValue() / 1e6))
                .collect(Collectors.joining(" "));
    }

    private static Stream<RunResult.Counter> senderCounters(RunResult result, Metric metric) {
        return result.counters().stream()
                .filter(counter -> counter.is(metric) && counter.where().startsWith(SENDER));
    }

    private static double othersLatencyUs(RunResult result) {
        return others(result)
                .mapToDouble(row -> Objects.requireNonNull(row.latency()).meanNs() / 1000)
                .average()
                .orElseThrow();
    }

    private static Stream<Row> others(RunResult result) {
        return rows(result).stream().skip(FIRST_OTHER_ROW);
    }

    private static List<Row> rows(RunResult result) {
        return result.workloads().get(0).rows();
    }
}
