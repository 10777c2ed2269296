package io.ibemu.harness.internal.workloads.fio;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.harness.internal.workloads.LatencyRecorder;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.fio.jobs.FioJob;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * The figures of one reporting group. What came before the phase was warm is kept apart: it belongs to a group that ran
 * to its end, and not to a sample of one that was cut short.
 */
final class Group {
    private static final class Tally {
        final LatencyRecorder latency = new LatencyRecorder();
        long bytes;
    }

    private final FioJob first;
    private final Tally[] early = {new Tally(), new Tally()};
    private final Tally[] late = {new Tally(), new Tally()};
    private Tally[] current = early;
    private long warmPs;
    private long startPs = Long.MAX_VALUE;
    private long endPs;
    private boolean cut;

    Group(FioJob first) {
        this.first = first;
    }

    void record(boolean write, int bytes, long latencyPs) {
        Tally tally = current[write ? 1 : 0];
        tally.latency.record(latencyPs);
        tally.bytes += bytes;
    }

    void warm(long nowPs) {
        current = late;
        warmPs = nowPs;
    }

    /** One of its threads was measured over this time. */
    void ran(long fromPs, long toPs) {
        startPs = Math.min(startPs, fromPs);
        endPs = Math.max(endPs, toPs);
    }

    /** Likewise, and it had more to do. */
    void cut(long fromPs, long toPs) {
        cut = true;
        ran(fromPs, toPs);
    }

    /** A row for its reads and one for its writes, if it had any. */
    List<Row> rows() {
        long elapsedPs = Math.max(1, endPs - (cut ? Math.max(startPs, warmPs) : startPs));
        List<Row> rows = new ArrayList<>();
        for (int direction = 0; direction < late.length; direction++) {
            Tally tally = late[direction];
            if (!cut) {
                tally.latency.add(early[direction].latency);
                tally.bytes += early[direction].bytes;
            }
            if (tally.latency.count() > 0) {
                rows.add(row(tally, elapsedPs).labelled(first.name() + (direction == 0 ? " read" : " write")));
            }
        }
        return rows;
    }

    private Row row(Tally tally, long elapsedPs) {
        long ios = tally.latency.count();
        Row row = new Row(
                        tally.bytes / ios, ios, Workload.gbps((double) tally.bytes, elapsedPs), tally.latency.summary())
                .with("iops", (double) ios * Time.SECOND / (double) elapsedPs);
        for (BigDecimal percent : first.reporting().percentiles()) {
            row = row.with(
                    "p" + percent.toPlainString().replace('.', '_') + "_ns",
                    tally.latency.percentileNs(percent.doubleValue()));
        }
        return row;
    }
}
