package io.ibemu.harness.internal.results.report;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.topology.Host;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.cluster.ledger.Ledger;
import io.ibemu.harness.internal.results.format.PlainText;
import io.ibemu.harness.internal.results.run.Sampler;
import io.ibemu.harness.internal.workloads.Setup;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.skipping.Skipper;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Samples a run at even intervals of the scenario's time. Whenever its memory is full it drops every other sample and doubles
 * the interval. In a skip, totals rise evenly, and levels stay at the highest of the window that is repeated.
 */
final class Timelines implements Sampler {
    private static final int MAX_SAMPLES = 256;
    private static final long FIRST_INTERVAL_PS = 100 * Time.NANOSECOND;

    /** In a larger cluster, those with the most flows are watched. */
    static final int MAX_HOSTS = 64;

    /** Of each name, the places that are recorded. */
    private static final int MAX_RECORDED = 256;

    /** The names of plug-ins' gauges that are recorded. */
    private static final int MAX_PLUGIN_GAUGES = 32;

    private static final Timeline.Quantity COMPLETED =
            new Timeline.Quantity("completed_payload", "Payload of completed messages", "Gb/s", false);
    private static final Timeline.Quantity ARRIVING =
            new Timeline.Quantity("arriving", "Arriving at hosts, with headers", "Gb/s", false);
    private static final Timeline.Quantity DELIVERED =
            new Timeline.Quantity("data_packets_delivered", "Data packets delivered", "million/s", false);

    /** A rate is taken over this many intervals on each side of its sample. */
    private static final int SMOOTHING = 2;

    /** Gauges are read as often as keeps that a small part of the run's work. */
    private static final int EVENTS_PER_READING = 8;

    private static final int MIN_EVENTS_PER_GLANCE = 256;

    /** A count that only rises, with its last two readings. */
    private static final class Total {
        final long[] values = new long[MAX_SAMPLES];
        long earlier;
        long latest;

        void read(long value) {
            earlier = latest;
            latest = value;
        }
    }

    /** A gauge's highest readings: since the sample before, and since the skipper's last window began. */
    private static final class Level {
        /** A plug-in's gauge can be below 0. */
        static final long UNREAD = Long.MIN_VALUE;

        final long[] peaks = new long[MAX_SAMPLES];
        long windowPeak = UNREAD;

        Level() {
            Arrays.fill(peaks, UNREAD);
        }
    }

    private final Testbed testbed;
    private final Ledger ledger;
    private final Skipper skipper;
    private final List<Workload> workloads;
    private final Map<String, Total> completedBytes = new LinkedHashMap<>();
    private final Map<String, Total> receivedBytes = new LinkedHashMap<>();
    private final Total deliveredPackets = new Total();
    private final List<Total> totals = new ArrayList<>(List.of(deliveredPackets));
    private final Map<Metric, Map<String, Level>> gauges = new TreeMap<>(Comparator.comparing(Metric::name));
    private final Map<String, Map<String, Level>> pluginGauges = new TreeMap<>();
    private final List<Level> levels = new ArrayList<>();
    private final Set<IbHost> watched = new LinkedHashSet<>();
    private final long startPs;
    private long intervalPs = FIRST_INTERVAL_PS;
    private int samples;
    private int readings;
    private long totalsReadPs;
    private long window;

    Timelines(Setup setup) {
        testbed = setup.testbed();
        ledger = setup.ledger();
        skipper = setup.skipper();
        workloads = setup.jobs().stream().map(Setup.Job::workload).toList();
        startPs = setup.jobs().stream().mapToLong(Setup.Job::startPs).min().orElse(0);
        workloads.stream().limit(MAX_RECORDED).forEach(each -> completedBytes.put(each.name(), new Total()));
        totals.addAll(completedBytes.values());
    }

    @Override
    public long nextPs() {
        return startPs + samples * intervalPs;
    }

    @Override
    public void sample() {
        readTotals(nextPs());
        readGauges();
        store(1);
    }

    @Override
    public void jumped() {
        long fromPs = totalsReadPs;
        long nowPs = ledger.nowPs();
        while (samples > 0 && nextPs() - intervalPs > nowPs) {
            levels.forEach(level -> level.peaks[samples] = Level.UNREAD);
            samples--;
        }
        readTotals(nowPs);
        readGauges();
        holdLevels();
        while (nextPs() < nowPs) {
            store((double) (nextPs() - fromPs) / (double) (nowPs - fromPs));
            holdLevels();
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
        if (window != skipper.windows()) {
            // A skip is then drawn from within the steady part, and takes up nothing of what came before.
            readTotals(ledger.nowPs());
        }
        readGauges();
    }

    /** Throughput first, and then each gauge that was ever other than 0. */
    List<Timeline> list() {
        if (samples < 2) {
            return List.of();
        }
        List<Timeline> all = new ArrayList<>();
        double gbpsPerByte = Workload.gbps(1, intervalPs);
        all.add(timeline(COMPLETED, completedBytes, total -> rates(total, gbpsPerByte)));
        all.add(timeline(ARRIVING, receivedBytes, total -> rates(total, gbpsPerByte)));
        if (testbed.hostsInUse().size() > MAX_HOSTS) {
            all.add(timeline(
                    DELIVERED,
                    Map.of("whole fabric", deliveredPackets),
                    total -> rates(total, (double) Time.MICROSECOND / intervalPs)));
        }
        gauges.forEach((gauge, series) -> {
            String unit = gauge.unit().name().toLowerCase(Locale.ROOT);
            all.add(timeline(
                    new Timeline.Quantity(gauge.label(), gauge.label().replace('_', ' '), unit, true),
                    series,
                    this::peaks));
        });
        pluginGauges.forEach((name, series) ->
                all.add(timeline(new Timeline.Quantity(name, PlainText.line(name), "", true), series, this::peaks)));
        all.removeIf(each -> each.byPlace().isEmpty());
        return all;
    }

    long startPs() {
        return startPs;
    }

    long intervalPs() {
        return intervalPs;
    }

    /** Takes the next sample, whose time lies so far along from the totals' earlier reading to their latest. */
    private void store(double share) {
        for (Total total : totals) {
            total.values[samples] = total.earlier + Math.round(share * (double) (total.latest - total.earlier));
        }
        if (++samples == MAX_SAMPLES) {
            totals.forEach(total -> halve(total.values));
            levels.forEach(level -> halvePeaks(level.peaks));
            samples /= 2;
            intervalPs *= 2;
        }
    }

    private void holdLevels() {
        levels.forEach(level -> level.peaks[samples] = Math.max(level.peaks[samples], level.windowPeak));
    }

    private void readTotals(long atPs) {
        watchMoreHosts();
        totalsReadPs = atPs;
        workloads.forEach(workload -> readTotal(completedBytes, workload.name(), workload.deliveredBytes()));
        deliveredPackets.read(ledger.dataPacketsDelivered());
        watched.forEach(
                host -> readTotal(receivedBytes, host.topologyHost().name(), receivedBytes(host.topologyHost())));
    }

    private void readGauges() {
        if (window != skipper.windows()) {
            window = skipper.windows();
            levels.forEach(level -> level.windowPeak = Level.UNREAD);
        }
        readings = watched.size();
        for (IbHost host : watched) {
            host.machine().gauges(this::readGauges);
        }
    }

    private void readGauges(Readings part) {
        part.forEach(
                Metric.Role.GAUGE,
                (gauge, value) ->
                        readLevel(gauges.computeIfAbsent(gauge, unused -> new LinkedHashMap<>()), part.where(), value));
        part.forEachPluginGauge((name, value) -> {
            if (pluginGauges.size() < MAX_PLUGIN_GAUGES || pluginGauges.containsKey(name)) {
                readLevel(pluginGauges.computeIfAbsent(name, unused -> new LinkedHashMap<>()), part.where(), value);
            }
        });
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
                words += ledger.counters(port).rcvWords;
            }
        }
        return words * Integer.BYTES;
    }

    private void readTotal(Map<String, Total> series, String where, long value) {
        Total total = recorded(series, where, value, totals, Total::new);
        if (total != null) {
            total.read(value);
        }
    }

    private void readLevel(Map<String, Level> series, String where, long value) {
        readings++;
        Level level = recorded(series, where, value, levels, Level::new);
        if (level != null) {
            level.peaks[samples] = Math.max(level.peaks[samples], value);
            level.windowPeak = Math.max(level.windowPeak, value);
        }
    }

    /** A place is recorded from its first value other than 0 on, if there is room. */
    private static <T> @Nullable T recorded(
            Map<String, T> series, String where, long value, List<T> all, Supplier<T> maker) {
        T line = series.get(where);
        if (line == null && value != 0 && series.size() < MAX_RECORDED) {
            line = maker.get();
            series.put(where, line);
            all.add(line);
        }
        return line;
    }

    private static void halve(long[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = 2 * i < values.length ? values[2 * i] : 0;
        }
    }

    private static void halvePeaks(long[] peaks) {
        for (int i = 1; i < peaks.length; i++) {
            long peak = peaks[i];
            peaks[i] = Level.UNREAD;
            peaks[(i + 1) / 2] = Math.max(peaks[(i + 1) / 2], peak);
        }
    }

    /**
     * Each is the mean over a few intervals, since whole packets and messages make a single one jump. A total falls only
     * where a trial was struck out.
     */
    private double[] rates(Total total, double scale) {
        double[] rates = new double[samples];
        for (int i = 0; i < samples; i++) {
            int from = Math.max(0, i - SMOOTHING);
            int to = Math.min(samples - 1, i + SMOOTHING);
            rates[i] = Math.max(0, total.values[to] - total.values[from]) * scale / (to - from);
        }
        return rates;
    }

    private double[] peaks(Level level) {
        return Arrays.stream(level.peaks, 0, samples)
                .mapToDouble(peak -> peak == Level.UNREAD ? 0 : (double) peak)
                .toArray();
    }

    private <T> Timeline timeline(Timeline.Quantity quantity, Map<String, T> series, Function<T, double[]> reading) {
        Map<String, double[]> byPlace = new LinkedHashMap<>();
        series.forEach((where, each) -> byPlace.put(where, reading.apply(each)));
        byPlace.values().removeIf(values -> Arrays.stream(values).allMatch(value -> value == 0));
        List<Long> timesNs = IntStream.range(0, samples)
                .mapToObj(i -> (startPs + i * intervalPs) / Time.NANOSECOND)
                .toList();
        return new Timeline(quantity, timesNs, byPlace);
    }
}
