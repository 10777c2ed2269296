package io.ibemu.harness.internal.studies.fit;

import com.google.gson.JsonPrimitive;
import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.results.RunResult;
import io.ibemu.harness.internal.results.run.Batch;
import io.ibemu.harness.internal.results.run.Simulation;
import io.ibemu.harness.internal.workloads.Row;
import io.ibemu.harness.internal.workloads.WorkloadResult;
import io.ibemu.harness.internal.workloads.latency.Latency;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The user's two hosts in the simulator, on one switch. It remembers each run, and counts the work of all. */
final class Replica {
    private record Run(Effort.Cut cut, boolean noisy, Map<String, String> constants, Point point) {
        List<Object> key() {
            return List.of(cut, noisy, constants);
        }
    }

    private final Scenario hosts;
    private final Map<List<Object>, Row> rows = new HashMap<>();
    private long work;

    Replica(Base base) {
        hosts = Scenario.empty()
                .readingThrough(base.inputs())
                .with("fidelity=packet")
                .with("fabric.generate=star:hosts=2")
                .with("fabric.link=" + base.link())
                .with("hosts.device", new JsonPrimitive(base.device()).toString(), Origin.of("--device"));
    }

    /** That of all runs so far. */
    long work() {
        return work;
    }

    double[] predict(List<Point> points, Effort effort, Map<String, String> constants) {
        return predict(points, effort, List.of(constants)).get(0);
    }

    /** For each choice of constants, the figure that each point's benchmark would print. */
    List<double[]> predict(List<Point> points, Effort effort, List<Map<String, String>> choices) {
        List<List<Run>> runs = choices.stream()
                .map(constants -> points.stream()
                        .map(point -> new Run(effort.cut(point), effort.noisy(), felt(constants, point), point))
                        .toList())
                .toList();
        Set<List<Object>> asked = new HashSet<>();
        List<Run> fresh = runs.stream()
                .flatMap(List::stream)
                .filter(run -> !rows.containsKey(run.key()) && asked.add(run.key()))
                .toList();
        List<Row> played = Batch.map(fresh, this::play, done -> {});
        for (int i = 0; i < fresh.size(); i++) {
            rows.put(fresh.get(i).key(), played.get(i));
            work += fresh.get(i).cut().work();
        }
        return runs.stream()
                .map(ofChoice -> ofChoice.stream().mapToDouble(this::figure).toArray())
                .toList();
    }

    /** perftest runs no MPI library, so its runs serve all choices that differ only in that. */
    private static Map<String, String> felt(Map<String, String> constants, Point point) {
        Map<String, String> felt = new TreeMap<>(constants);
        felt.keySet()
                .removeIf(key ->
                        point.shape().benchmark().isPerftest() && (key.startsWith("mpi.") || key.startsWith("psm.")));
        return felt;
    }

    private Row play(Run run) {
        Origin origin = run.point().measured().origin();
        Scenario scenario = run.noisy() ? hosts : hosts.with("hosts.jitter=0");
        for (Map.Entry<String, String> constant : run.constants().entrySet()) {
            scenario = scenario.with("hosts.profile." + constant.getKey(), constant.getValue(), Origin.NONE);
        }
        RunResult result = Simulation.run(
                scenario.withWorkload("test", Map.of("command", run.cut().command()), origin));
        WorkloadResult test = result.workloads().get(0);
        if (test.error() != null) {
            throw new InputException(
                    origin, "in ibemu this run fails (" + test.error() + "); measure with the default options");
        }
        return test.rows().get(0);
    }

    /** perftest's typical latency is a median, and OSU's a mean. */
    private double figure(Run run) {
        Row row = Objects.requireNonNull(rows.get(run.key()));
        Point point = run.point();
        if (!point.isLatency()) {
            return row.extras().containsKey("mb_per_s")
                    ? Objects.requireNonNull(row.extras().get("mb_per_s")) * Byte.SIZE / 1000
                    : row.gbps();
        }
        Latency latency = Objects.requireNonNull(row.latency());
        double longer = point.sizeBytes() == 0
                ? 1
                : (double) point.sizeBytes() / run.cut().sizeBytes();
        return longer * (point.shape().benchmark().isPerftest() ? latency.p50Ns() : latency.meanNs()) / 1000;
    }
}
