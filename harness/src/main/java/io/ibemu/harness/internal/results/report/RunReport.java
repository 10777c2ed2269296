package io.ibemu.harness.internal.results.report;

import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunFinding;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.Share;
import io.ibemu.harness.internal.results.format.ResultText;
import io.ibemu.harness.internal.results.format.Tails;
import io.ibemu.harness.internal.results.format.TextTable;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import io.ibemu.harness.internal.workloads.latency.Latency;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The page of one run. Make it before the run, so that it can sample the timelines. */
public final class RunReport {
    private static final int LISTED_LINKS = 10;
    private static final int MAX_LINES = 8;
    private static final List<String> PERCENTILES = List.of("p50", "p99", "p99.9", "p99.99", "max");

    private final Simulation simulation;
    private final Scenario scenario;
    private final Timelines timelines;

    public RunReport(Simulation simulation, Scenario scenario) {
        this.simulation = simulation;
        this.scenario = scenario;
        timelines = new Timelines(simulation.setup());
        simulation.sampleWith(timelines);
    }

    public String html(RunResult result) {
        Page page = new Page(
                "ibemu run",
                ResultText.summary(result) + "; digest " + result.digest() + " of model version "
                        + result.stamp().modelVersion());
        ResultText.played(result).ifPresent(line -> page.paragraph(line + "."));
        findings(page.heading("Findings"), result);
        if (!result.faults().isEmpty()) {
            page.heading("Faults").table(ResultText.faults(result.faults()));
        }
        fabric(page.heading("Fabric"), result);
        workloads(page.heading("Throughput and latency"), result);
        page.heading("Timelines")
                .paragraph("Sampled every " + Quantities.formatPicos((double) timelines.intervalPs())
                        + (simulation.setup().testbed().hostsInUse().size() > Timelines.MAX_HOSTS
                                ? ", on " + Timelines.MAX_HOSTS + " of the hosts with the most flows"
                                : "")
                        + ". A level is the highest seen since the sample before."
                        + (ResultText.played(result).isPresent()
                                ? " A skipped stretch is drawn with the rates and levels of the part played for it."
                                : "")
                        + " Drag to zoom, and double-click to go back.");
        timelines.list().forEach(timeline -> page.chart(timeline.chart()));
        page.heading("Kernel log")
                .code(result.log().isEmpty() ? "No host logged anything." : String.join("\n", result.log()));
        assumptions(page.heading("Assumptions"), result);
        return page.html();
    }

    /** The page's timelines, with the places that it has no room to draw. */
    public String timelinesCsv() {
        return Timeline.csv(timelines.list());
    }

    private static void findings(Page page, RunResult result) {
        for (WorkloadResult workload : result.workloads()) {
            if (workload.error() != null) {
                page.failure(workload.name(), workload.error());
            }
        }
        if (!result.failed() && result.findings().stream().noneMatch(RunFinding::isWarning)) {
            page.paragraph("No warnings.");
        }
        result.findings().forEach(page::finding);
    }

    private void fabric(Page page, RunResult result) {
        Wire wire = simulation.setup().testbed().wire();
        Ledger ledger = simulation.setup().ledger();
        NodeNames names = new NodeNames(wire.topology());
        long elapsedPs = ledger.nowPs() - timelines.startPs();
        page.map(FabricMap.of(wire, ledger, names, elapsedPs, result.findings()))
                .paragraph(
                        "Switches stand in tiers, with a cell for each host's port below its leaf. Each takes the colour of its hottest link over the whole run. Congestion has its root where links send without waiting. Point at anything for its figures.");
        TextTable table =
                new TextTable("busiest links", "rate", "sending", "waiting for credits", "Gb/s", "packets", "discards");
        wire.topology().ports().stream()
                .filter(Port::isCabled)
                .map(port -> Map.entry(port, ledger.counters(port)))
                .filter(link -> link.getValue().xmitPackets > 0)
                .sorted(Comparator.comparingLong(link -> -link.getValue().busyPs))
                .limit(LISTED_LINKS)
                .forEach(link -> table.add(
                        names.name(link.getKey()) + " -> "
                                + names.name(link.getKey().peer()),
                        link.getKey().rate().toString(),
                        Share.percent(link.getValue().busyPs, elapsedPs),
                        Share.percent(link.getValue().xmitWaitPs, elapsedPs),
                        TextTable.figure(Workload.gbps((double) link.getValue().xmitWords * Integer.BYTES, elapsedPs)),
                        Long.toString(link.getValue().xmitPackets),
                        Long.toString(link.getValue().xmitDiscards)));
        page.table(table);
    }

    private static void workloads(Page page, RunResult result) {
        page.table(ResultText.table(result.workloads()));
        if (ResultText.hasSampledTails(result)) {
            page.paragraph(Tails.LEGEND + ".");
        }
        page.paragraph(ResultText.totals(result.totals()) + ".");
        Chart percentiles = Chart.over("Latency percentiles", "percentile", PERCENTILES, Chart.NANOSECONDS)
                .logarithmic();
        List<Chart> bySize = new ArrayList<>();
        int lines = 0;
        for (WorkloadResult workload : result.workloads()) {
            List<Row> rows = workload.rows();
            boolean sweepsSizes = rows.size() > 2
                    && rows.stream().map(Row::sizeBytes).distinct().count() == rows.size();
            if (sweepsSizes && bySize.size() < MAX_LINES) {
                bySize.addAll(bySize(workload));
            }
            for (Row row : sweepsSizes ? List.of(rows.get(0), rows.get(rows.size() - 1)) : rows) {
                Latency ns = row.latency();
                if (ns != null && lines++ < MAX_LINES) {
                    String which = Objects.requireNonNullElse(row.label(), Quantities.formatBytes(row.sizeBytes()));
                    percentiles.line(
                            Tails.marked(
                                    rows.size() == 1 ? workload.name() : workload.name() + ", " + which, ns.sampled()),
                            ns.p50Ns(),
                            ns.p99Ns(),
                            ns.p999Ns(),
                            ns.p9999Ns(),
                            ns.maxNs());
                }
            }
        }
        if (lines > 0) {
            page.chart(percentiles);
        }
        bySize.forEach(page::chart);
    }

    private static List<Chart> bySize(WorkloadResult workload) {
        List<Row> rows = workload.rows();
        List<String> sizes = rows.stream()
                .map(row -> Quantities.formatBytes(row.sizeBytes()))
                .toList();
        Chart throughput = Chart.over("Throughput of " + workload.name(), "message size", sizes, "Gb/s")
                .line("payload", rows.stream().mapToDouble(Row::gbps).toArray());
        List<Latency> latencies =
                rows.stream().map(Row::latency).filter(Objects::nonNull).toList();
        if (latencies.size() < rows.size()) {
            return List.of(throughput);
        }
        return List.of(
                throughput,
                Chart.over("Latency of " + workload.name(), "message size", sizes, Chart.NANOSECONDS)
                        .logarithmic()
                        .line(
                                "p50",
                                latencies.stream().mapToDouble(Latency::p50Ns).toArray())
                        .line(
                                Tails.marked("p99", rows.stream().anyMatch(Tails::areSampled)),
                                latencies.stream().mapToDouble(Latency::p99Ns).toArray()));
    }

    private void assumptions(Page page, RunResult result) {
        page.paragraph(
                "These figures come from a model. The costs of hosts and adapters are those of the device profiles, which give each constant's source or mark it as an estimate.");
        if (!result.notes().isEmpty()) {
            page.list(result.notes());
        }
        page.subheading("The scenario").code(scenario.toToml());
    }
}
