package io.ibemu.harness.internal.cluster.ledger;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.kernel.Machine;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.Port;
import io.ibemu.verbs.kapi.Testbed;
import io.ibemu.verbs.kapi.device.IbHost;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** What the fabric, its ports and the hosts' parts have counted, up to some moment or over some stretch of a run. */
public final class Totals {
    private static final int DATA_PACKETS = 0;
    private static final int ACKS = 1;
    private static final int FIRST_DROP = 2;
    private static final int METRICS = Metric.values().length;

    /** The key of what is counted for the whole fabric. A port's is its index, and a part's a list. */
    private static final String FABRIC = "fabric";

    /** Places that have counted nothing are left out. */
    private final Map<Object, double[]> byPlace = new HashMap<>();

    Totals() {}

    /** All that has been played. */
    static Totals played(Testbed testbed) {
        Totals totals = new Totals();
        Wire wire = testbed.wire();
        double[] ofFabric = new double[FIRST_DROP + DropCause.values().length];
        ofFabric[DATA_PACKETS] = (double) wire.dataPacketsDelivered();
        ofFabric[ACKS] = (double) wire.acksDelivered();
        for (DropCause cause : DropCause.values()) {
            ofFabric[FIRST_DROP + cause.ordinal()] =
                    (double) wire.loop().trace().drops(cause);
        }
        totals.put(FABRIC, ofFabric);
        for (Port port : wire.topology().ports()) {
            if (port.isCabled()) {
                totals.put(port.index(), PortTotals.of(wire.counters(port)));
            }
        }
        for (IbHost host : testbed.hostsInUse()) {
            forEachPart(host.machine(), (key, part) -> {
                double[] values = new double[METRICS];
                part.forEachTotal((metric, value) -> values[metric.ordinal()] = (double) value);
                totals.put(key, values);
            });
        }
        return totals;
    }

    /** The sum of two stretches, each counted so many times. A total that would fall below 0 stays there. */
    public static Totals mix(Totals one, double weight, Totals other, double otherWeight) {
        Totals sum = new Totals();
        sum.add(one, weight);
        sum.add(other, otherWeight);
        sum.byPlace.values().forEach(values -> Arrays.setAll(values, i -> Math.max(0, values[i])));
        return sum;
    }

    public boolean hasDrops() {
        return Arrays.stream(DropCause.values()).anyMatch(cause -> drops(cause) > 0);
    }

    void add(Totals other, double weight) {
        other.byPlace.forEach((place, values) -> {
            double[] own = byPlace.computeIfAbsent(place, unused -> new double[values.length]);
            for (int i = 0; i < own.length; i++) {
                own[i] += weight * values[i];
            }
        });
    }

    boolean isEmpty() {
        return byPlace.isEmpty();
    }

    long dataPackets() {
        return ofFabric(DATA_PACKETS);
    }

    long acks() {
        return ofFabric(ACKS);
    }

    long drops(DropCause cause) {
        return ofFabric(FIRST_DROP + cause.ordinal());
    }

    long linkTraversals() {
        long sum = 0;
        for (Map.Entry<Object, double[]> entry : byPlace.entrySet()) {
            sum += entry.getKey() instanceof Integer ? PortTotals.packetsSent(entry.getValue()) : 0;
        }
        return sum;
    }

    PortCounters addTo(PortCounters counters, Port port) {
        double[] values = isEmpty() ? null : byPlace.get(port.index());
        return values == null ? counters : PortTotals.addTo(counters, values);
    }

    /** Gives the parts of a host, each with these totals added to its own. */
    void addTo(Machine host, Consumer<Readings> out) {
        forEachPart(host, (key, part) -> {
            double[] values = byPlace.get(key);
            out.accept(values == null ? part : part.plus(metric -> Math.round(values[metric.ordinal()])));
        });
    }

    private long ofFabric(int index) {
        return of(FABRIC, index);
    }

    long of(Object place, int index) {
        double[] values = byPlace.get(place);
        return values == null ? 0 : Math.round(values[index]);
    }

    void put(Object place, double[] values) {
        for (double value : values) {
            if (value != 0) {
                byPlace.put(place, values);
                return;
            }
        }
    }

    /** Parts of one kind and name are told apart by their order. */
    private static void forEachPart(Machine host, BiConsumer<Object, Readings> action) {
        Map<Object, Integer> seen = new HashMap<>();
        host.counters(part -> {
            Object name = List.of(host, part.part(), part.where());
            action.accept(List.of(name, seen.merge(name, 1, Integer::sum)), part);
        });
    }
}
