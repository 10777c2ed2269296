package io.ibemu.harness.internal.simulation;

import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.names.NodeNames;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.result.RunResult;
import io.ibemu.verbs.internal.host.HostStack;
import io.ibemu.verbs.internal.host.Testbed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Reads the counters and kernel logs of a cluster. A result stays small however large the cluster is. */
final class Readout {
    /** Of each counter, a result keeps this many: the largest. */
    private static final int KEPT_PER_NAME = 32;

    private static final int KEPT_LOG_LINES = 200;
    private static final List<String> PORT_COUNTERS = List.of(
            "port_xmit_packets", "port_xmit_bytes", "port_xmit_wait_ns", "port_xmit_discards", "port_rcv_errors");

    private Readout() {}

    static List<RunResult.Counter> counters(Testbed testbed, NodeNames names) {
        Map<String, Largest<String>> byName = new TreeMap<>();
        Instrumented.Readings readings = (where, name, value) ->
                byName.computeIfAbsent(name, unused -> new Largest<>()).offer(where, value);
        testbed.hostsInUse().forEach(host -> host.machine().counters(readings));
        readPorts(testbed.wire(), names, readings);
        List<RunResult.Counter> counters = new ArrayList<>();
        byName.forEach((name, largest) ->
                largest.forEach((where, value) -> counters.add(new RunResult.Counter(where, name, value))));
        return counters;
    }

    /** The first lines of all hosts' logs, in order of time. */
    static List<String> log(Testbed testbed) {
        record Line(String host, Machine.LogLine line) {}
        List<Line> lines = new ArrayList<>();
        for (HostStack host : testbed.hostsInUse()) {
            for (Machine.LogLine line : host.machine().logLines()) {
                lines.add(new Line(host.machine().name(), line));
            }
        }
        lines.sort(Comparator.comparingLong(each -> each.line().timePs()));
        List<String> text = new ArrayList<>();
        for (Line each : lines.subList(0, Math.min(lines.size(), KEPT_LOG_LINES))) {
            text.add(String.format(
                    Locale.ROOT,
                    "[%11.6f] %s: %s",
                    (double) each.line().timePs() / Time.SECOND,
                    each.host(),
                    each.line().text()));
        }
        if (lines.size() > KEPT_LOG_LINES) {
            text.add("... and " + (lines.size() - KEPT_LOG_LINES) + " more lines");
        }
        return text;
    }

    /** Ports are named only once chosen, since there can be a quarter of a million. */
    private static void readPorts(Wire wire, NodeNames names, Instrumented.Readings readings) {
        List<Largest<Port>> largest =
                PORT_COUNTERS.stream().map(name -> new Largest<Port>()).toList();
        for (Port port : wire.topology().ports()) {
            if (port.isCabled()) {
                PortCounters counters = wire.counters(port);
                largest.get(0).offer(port, counters.xmitPackets);
                largest.get(1).offer(port, counters.xmitWords * Integer.BYTES);
                largest.get(2).offer(port, counters.xmitWaitPs / Time.NANOSECOND);
                largest.get(3).offer(port, counters.xmitDiscards);
                largest.get(4).offer(port, counters.rcvErrors);
            }
        }

        for (int i = 0; i < largest.size(); i++) {
            String name = PORT_COUNTERS.get(i);
            largest.get(i).forEach((port, value) -> readings.add(names.name(port), name, value));
        }
    }

    /** The places with the largest values above 0, largest first, and the earlier first among equals. */
    private static final class Largest<T> {
        private final List<T> places = new ArrayList<>();
        private final long[] values = new long[KEPT_PER_NAME + 1];

        void offer(T place, long value) {
            if (value <= values[KEPT_PER_NAME - 1]) {
                return;
            }
            int at = Math.min(places.size(), KEPT_PER_NAME);
            for (; at > 0 && values[at - 1] < value; at--) {
                values[at] = values[at - 1];
            }
            values[at] = value;
            places.add(at, place);
            if (places.size() > KEPT_PER_NAME) {
                places.remove(KEPT_PER_NAME);
            }
        }

        void forEach(BiConsumer<T, Long> action) {
            for (int i = 0; i < places.size(); i++) {
                action.accept(places.get(i), values[i]);
            }
        }
    }
}
