package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.latency.Latency;
import java.util.LinkedHashMap;
import java.util.Map;

/** A row's numbers by name, as the CSV files and the JSON of a sweep call them. */
final class Figures {
    static final String GBPS = "gbps";
    static final String P50 = "latency_p50_ns";
    static final String P99 = "latency_p99_ns";

    private Figures() {}

    static Map<String, Double> of(Row row) {
        Map<String, Double> figures = new LinkedHashMap<>();
        figures.put(GBPS, row.gbps());
        Latency latency = row.latency();
        if (latency != null) {
            figures.put("latency_mean_ns", latency.meanNs());
            figures.put(P50, latency.p50Ns());
            figures.put(P99, latency.p99Ns());
            figures.put("latency_p99_9_ns", latency.p999Ns());
            figures.put("latency_p99_99_ns", latency.p9999Ns());
            figures.put("latency_max_ns", latency.maxNs());
        }
        figures.putAll(row.extras());
        figures.values().removeIf(value -> !Double.isFinite(value));
        return figures;
    }
}
