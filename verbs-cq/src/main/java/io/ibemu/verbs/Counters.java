package io.ibemu.verbs;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.counters.Instrumented;
import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.text.Spelling;
import io.ibemu.core.kapi.wire.PortCounters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a port or a host had counted at one moment, under the names that results use. A name ends in its unit, or counts events.
 * Immutable.
 */
public final class Counters {
    /**
     * One counter of one part.
     *
     * @param where the part, such as {@code node0 cpu3}
     */
    public record Counter(String where, String name, long value) {}

    private final List<Counter> all = new ArrayList<>();

    /** For each name that may be asked, the figure for all parts. */
    private final Map<String, Long> byName = new LinkedHashMap<>();

    private Counters() {}

    static Counters of(String port, PortCounters counted) {
        Counters counters = new Counters();
        counters.add(port, Metric.PORT_XMIT_PACKETS.label(), counted.xmitPackets);
        counters.add(port, Metric.PORT_XMIT_BYTES.label(), counted.xmitWords * Integer.BYTES);
        counters.add(port, Metric.PORT_XMIT_WAIT.label(), Metric.PORT_XMIT_WAIT.shown(counted.xmitWaitPs));
        counters.add(port, Metric.PORT_XMIT_DISCARDS.label(), counted.xmitDiscards);
        counters.add(port, "port_rcv_packets", counted.rcvPackets);
        counters.add(port, "port_rcv_bytes", counted.rcvWords * Integer.BYTES);
        counters.add(port, Metric.PORT_RCV_ERRORS.label(), counted.rcvErrors);
        counters.add(port, Metric.PORT_FECN_MARKS.label(), counted.markedPackets);
        counters.add(port, "link_downed", counted.linkDowned);
        return counters;
    }

    static Counters of(Instrumented host) {
        Counters counters = new Counters();
        for (Metric metric : Metric.values()) {
            if (metric.role() == Metric.Role.COUNTER && !metric.label().startsWith("port_")) {
                counters.byName.put(metric.label(), 0L);
            }
        }
        host.counters(part -> part.forEach(Metric.Role.COUNTER, (metric, value) -> {
            counters.all.add(new Counter(part.where(), metric.label(), value));
            counters.byName.merge(metric.label(), value, metric.isTotal() ? Long::sum : Long::max);
        }));
        return counters;
    }

    /**
     * A counter's sum over all parts, or the largest if it is a peak or a size. It is 0 while no part that has it is in use.
     *
     * @throws InputException if a port, or a host, has no counter of that name
     */
    public long get(String name) {
        Long value = byName.get(name);
        if (value == null) {
            throw new InputException(
                    Origin.NONE, "no counter here is named '" + name + "'; " + Spelling.advice(name, byName.keySet()));
        }
        return value;
    }

    /** Each counter of each part in use, also where it is 0. */
    public List<Counter> list() {
        return Collections.unmodifiableList(all);
    }

    /** A line for each that is not 0. */
    @Override
    public String toString() {
        return all.stream()
                .filter(counter -> counter.value() != 0)
                .map(counter -> counter.where() + " " + counter.name() + " " + counter.value())
                .collect(Collectors.joining("\n"));
    }

    private void add(String where, String name, long value) {
        all.add(new Counter(where, name, value));
        byName.put(name, value);
    }
}
