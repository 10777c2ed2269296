package io.ibemu.harness.internal.results.report;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.results.run.Sampler;
import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Samples a run at even intervals. Whenever its memory is full it drops every other sample and doubles the interval. */
final class Timelines implements Sampler {
    private static final int MAX_SAMPLES = 256;
    private static final long FIRST_INTERVAL_PS = 100 * Time.NANOSECOND;

    /** In a larger cluster, those with the most flows are watched. */
    static final int MAX_HOSTS = 64;

    /** Of each name, the places that are recorded, and those that are drawn. */
    private static final int MAX_RECORDED = 256;

    private static final int MAX_DRAWN = 8;

    /** A rate is taken over this many intervals on each side of its sample. */
    private static final int SMOOTHING = 2;

    /** Gauges are read as often as keeps that a small part of the run's work. */
    private static final int EVENTS_PER_READING = 8;

    private static final int MIN_EVENTS_PER_GLANCE = 256;

    private final Testbed testbed;
    private final List<Workload> workloads;
    private final Map<String, long[]> completedBytes = new LinkedHashMap<>();
    private final Map<String, long[]> receivedBytes = new LinkedHashMap<>();
    private final long[] deliveredPackets = new long[MAX_SAMPLES];
    private final Map<Metric, Map<String, long[]>> gauges = new TreeMap<>(Comparator.comparing(Metric::name));
    private final Set<IbHost> watched = new LinkedHashSet<>();
    private final long startPs;
    private long intervalPs = FIRST_INTERVAL_PS;
    private int samples;
    private int readings;

    Timelines(Setup setup) {
        testbed = setup.testbed();
        workloads = setup.jobs().stream().map(Setup.Job::workload).toList();
        startPs = setup.jobs().stream().mapToLong(Setup.Job::startPs).min().orElse(0);
        workloads.stream().limit(MAX_RECORDED).forEach(each -> completedBytes.put(each.name(), new long[MAX_SAMPLES]));
    }

    @Override
    public long nextPs() {
        return startPs + samples * intervalPs;
    }

    @Override
    public void sample() {
        watchMoreHosts();
        workloads.forEach(workload -> record(completedBytes, workload.name(), workload.deliveredBytes()));
        deliveredPackets[samples] = testbed.wire().dataPacketsDelivered();
        watched.forEach(host -> record(receivedBytes, host.topologyHost().name(), receivedBytes(host.topologyHost())));
        readGauges();
        if (++samples == MAX_SAMPLES) {
            completedBytes.values().forEach(Timelines::halve);
            receivedBytes.values().forEach(Timelines::halve);
            halve(deliveredPackets);
            gauges.values().forEach(series -> series.values().forEach(Timelines::halvePeaks));
            samples /= 2;
            intervalPs *= 2;
        }
    }

    @Override
    public int eventsPerGlance() {
        return Math.max(MIN_EVENTS_PER_GLANCE, EVENTS_PER_READING * readings);
    }

    @Override
    public void glance() {
        if (watched.size() < testbed.hostsInUse().size() && testbed.hostsInUse().size() <= MAX_HOSTS) {
            watchMoreHosts();
        }
        readGauges();
    }

    /** Throughput first, and then each gauge that was ever above 0. */
    List<Chart> charts() {
        List<Chart> charts = new ArrayList<>();
        if (samples < 2) {
            return charts;
        }
        double gbpsPerByte = Workload.gbps(1, intervalPs);
        addChart(charts, "Payload of completed messages", "Gb/s", completedBytes, totals -> rates(totals, gbpsPerByte));
        addChart(
                charts, "Arriving at hosts, with headers", "Gb/s", receivedBytes, totals -> rates(totals, gbpsPerByte));
        if (testbed.hostsInUse().size() > MAX_HOSTS) {
            addChart(
                    charts,
                    "Data packets delivered",
                    "million/s",
                    Map.of("whole fabric", deliveredPackets),
                    totals -> rates(totals, (double) Time.MICROSECOND / intervalPs));
        }
        gauges.forEach((gauge, series) -> addChart(
                charts,
                gauge.label().replace('_', ' '),
                "",
                series,
                levels -> Arrays.stream(levels, 0, samples).asDoubleStream().toArray()));
        return charts;
    }

    long startPs() {
        return startPs;
    }

    long intervalPs() {
        return intervalPs;
    }

    private void readGauges() {
        readings = watched.size();
        for (IbHost host : watched) {
            host.machine()
                    .gauges(part -> part.forEach(Metric.Role.GAUGE, (gauge, value) -> {
                        readings++;
                        record(gauges.computeIfAbsent(gauge, unused -> new LinkedHashMap<>()), part.where(), value);
                    }));
        }
    }

    /** Hosts come into use as the run goes on. Once watched, a host stays so. */
    private void watchMoreHosts() {
        List<IbHost> inUse = testbed.hostsInUse();
        if (inUse.size() <= MAX_HOSTS) {
            watched.addAll(inUse);
        } else if (watched.size() < MAX_HOSTS
                && workloads.stream().anyMatch(workload -> !workload.flows().isEmpty())) {
            Map<IbHost, Integer> flows = new HashMap<>();
            for (Workload workload : workloads) {
                for (Workload.Flow flow : workload.flows()) {
                    flows.merge(testbed.host(flow.from().node()), 1, Integer::sum);
                    flows.merge(testbed.host(flow.to().node()), 1, Integer::sum);
                }
            }
            inUse.stream()
                    .filter(host -> !watched.contains(host))
                    .sorted(Comparator.comparingInt(host -> -flows.getOrDefault(host, 0)))
                    .limit(MAX_HOSTS - watched.size())
                    .toList()
                    .forEach(watched::add);
        }
    }

    private long receivedBytes(Host host) {
        long words = 0;
        for (Node adapter : host.adapters()) {
            for (Port port : adapter.cabledPorts()) {
                words += testbed.wire().counters(port).rcvWords;
            }
        }
        return words * Integer.BYTES;
    }

    /** Keeps the highest value since the last sample. */
    private void record(Map<String, long[]> series, String where, long value) {
        if (series.containsKey(where) || (value != 0 && series.size() < MAX_RECORDED)) {
            long[] values = series.computeIfAbsent(where, unused -> new long[MAX_SAMPLES]);
            values[samples] = Math.max(values[samples], value);
        }
    }

    private static void halve(long[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = 2 * i < values.length ? values[2 * i] : 0;
        }
    }

    private static void halvePeaks(long[] peaks) {
        for (int i = 1; i < peaks.length; i++) {
            long peak = peaks[i];
            peaks[i] = 0;
            peaks[(i + 1) / 2] = Math.max(peaks[(i + 1) / 2], peak);
        }
    }

    /** Each is the mean over a few intervals, since whole packets and messages make a single one jump. */
    private double[] rates(long[] totals, double scale) {
        double[] rates = new double[samples];
        for (int i = 0; i < samples; i++) {
            int from = Math.max(0, i - SMOOTHING);
            int to = Math.min(samples - 1, i + SMOOTHING);
            rates[i] = (totals[to] - totals[from]) * scale / (to - from);
        }
        return rates;
    }

    private void addChart(
            List<Chart> charts,
            String title,
            String unit,
            Map<String, long[]> series,
            Function<long[], double[]> reading) {
        List<Map.Entry<String, double[]>> lines = series.entrySet().stream()
                .map(each -> Map.entry(each.getKey(), reading.apply(each.getValue())))
                .filter(line -> Arrays.stream(line.getValue()).anyMatch(value -> value > 0))
                .toList();
        if (lines.isEmpty()) {
            return;
        }
        double[] timesNs = IntStream.range(0, samples)
                .mapToDouble(i -> (double) (startPs + i * intervalPs) / Time.NANOSECOND)
                .toArray();
        Chart chart =
                Chart.overTime(lines.size() > MAX_DRAWN ? title + ": the highest " + MAX_DRAWN : title, timesNs, unit);
        lines.stream()
                .sorted(Comparator.comparingDouble(
                        line -> -Arrays.stream(line.getValue()).sum()))
                .limit(MAX_DRAWN)
                .sorted(Comparator.comparingInt(lines::indexOf))
                .forEach(line -> chart.line(line.getKey(), line.getValue()));
        charts.add(unit.isEmpty() ? chart.stepped() : chart);
    }
}
