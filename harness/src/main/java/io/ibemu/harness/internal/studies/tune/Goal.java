package io.ibemu.harness.internal.studies.tune;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.text.Quantities;
import io.ibemu.harness.internal.results.format.TextTable;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.latency.Latency;
import java.util.Locale;
import java.util.OptionalDouble;

/** What a search tries to improve. */
public enum Goal {
    THROUGHPUT,
    P99;

    /** A row's figure, in Gb/s or nanoseconds. */
    OptionalDouble of(Row row) {
        if (this == THROUGHPUT) {
            return OptionalDouble.of(row.gbps());
        }
        Latency latency = row.latency();
        return latency == null ? OptionalDouble.empty() : OptionalDouble.of(latency.p99Ns());
    }

    String format(double figure) {
        return this == THROUGHPUT
                ? TextTable.figure(figure) + " Gb/s"
                : Quantities.formatPicos(figure * Time.NANOSECOND);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
