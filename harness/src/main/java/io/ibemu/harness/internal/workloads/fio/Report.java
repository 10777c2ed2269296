package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.Notes;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The rows of one job or reporting group. On each host a rate is all that its threads moved, over the time in which any of
 * them ran. The hosts' rates are added up.
 */
final class Report {
    /** How much longer than its longest thread a row must last to get a note. */
    private static final double STAGGERED = 1.02;

    private final List<Schedule.Entry> entries;
    private final Notes notes;
    private final FioJob first;

    Report(List<Schedule.Entry> entries, Notes notes) {
        this.notes = notes;
        this.entries = entries;
        first = entries.get(0).job;
    }

    List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        if (first.reporting().apart()) {
            row("read", true, false).ifPresent(rows::add);
            row("write", false, true).ifPresent(rows::add);
        }
        if (first.reporting().together()) {
            row("mixed", true, true).ifPresent(rows::add);
        }
        return rows;
    }

    double startMs() {
        long startPs = entries.stream()
                .flatMap(entry -> entry.runs.stream())
                .mapToLong(JobRun::startPs)
                .filter(ps -> ps != FioJob.UNLIMITED)
                .min()
                .orElse(0);
        return (double) startPs / Time.MILLISECOND;
    }

    private Optional<Row> row(String direction, boolean reads, boolean writes) {
        Latencies.Tally tally = new Latencies.Tally();
        for (Schedule.Entry entry : entries) {
            if (reads) {
                entry.latencies.addTo(tally, false);
            }
            if (writes) {
                entry.latencies.addTo(tally, true);
            }
        }
        long ios = tally.latency.count();
        if (ios == 0) {
            return Optional.empty();
        }
        Meter.Amount perSecond = Meter.Amount.NONE;
        for (int host = 0; host < entries.get(0).runs.size(); host++) {
            perSecond = perSecond.plus(perSecondOn(host, reads, writes), 1);
        }
        Row row = new Row(
                        tally.bytes / ios, ios, Workload.gbps(perSecond.bytes(), Time.SECOND), tally.latency.summary())
                .labelled(first.name() + " " + direction)
                .with("iops", perSecond.ios());
        for (BigDecimal percent : first.reporting().percentiles()) {
            row = row.with(
                    "p" + percent.toPlainString().replace('.', '_') + "_ns",
                    tally.latency.percentileNs(percent.doubleValue()));
        }
        return Optional.of(row);
    }

    private Meter.Amount perSecondOn(int host, boolean reads, boolean writes) {
        List<JobRun> runs = entries.stream()
                .filter(entry -> (writes && entry.job.load().mix().hasWrites()) || (reads && mayRead(entry.job)))
                .map(entry -> entry.runs.get(host))
                .toList();
        Meter.Amount sum = Meter.Amount.NONE;
        long allPs = 0;
        long coveredPs = 0;
        for (Meter.Span span : runs.stream()
                .flatMap(run -> run.spans().stream())
                .sorted(Comparator.comparingLong(Meter.Span::fromPs))
                .toList()) {
            sum = sum.plus(span.of(reads, writes), 1);
            allPs += Math.max(0, span.toPs() - Math.max(coveredPs, span.fromPs()));
            coveredPs = Math.max(coveredPs, span.toPs());
        }
        long longestPs = runs.stream().mapToLong(JobRun::longestPs).max().orElse(0);
        if ((double) allPs > STAGGERED * (double) longestPs) {
            notes.add(
                    first.origin(),
                    "the jobs in the row of " + first.name() + " do not all run at once, so its rate is over all their"
                            + " time; fio divides by the longest job's alone, and prints more");
        }
        return Meter.Amount.NONE.plus(sum, (double) Time.SECOND / (double) Math.max(1, allPs));
    }

    private static boolean mayRead(FioJob job) {
        return job.load().mix().hasReads() || job.load().data().backlog() > 0;
    }
}
