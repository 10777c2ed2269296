package io.ibemu.core.kapi.counters;

import io.ibemu.core.plugin.Gauged;
import io.ibemu.core.topology.Node;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What one part reports at one moment. Asking for a metric that it does not report is an error, and never gives 0. */
public final class Readings {
    /** A chain, newest first: a large cluster has tens of thousands of parts, most with a few metrics each. */
    private record Reading(
            Metric metric,
            long value,
            String text,
            @Nullable Reading earlier) {}

    private final Part part;
    private final String where;
    private @Nullable Reading newest;
    private @Nullable Node adapter;
    private String plugin = "";
    private @Nullable Gauged pluginState;

    /** @param where what results call the part, such as {@code node0 cpu3} */
    public Readings(Part part, String where) {
        this.part = part;
        this.where = where;
    }

    /** Says that the part serves only one of its host's adapters. */
    public Readings of(Node onlyAdapter) {
        adapter = onlyAdapter;
        return this;
    }

    public Readings with(Metric metric, long value) {
        return put(metric, metric.isNumber(), value, "");
    }

    public Readings with(Metric metric, boolean flag) {
        return put(metric, metric.unit() == Metric.Unit.FLAG, flag ? 1 : 0, "");
    }

    public Readings with(Metric metric, String text) {
        return put(metric, metric.unit() == Metric.Unit.TEXT, 0, text);
    }

    /** Adds the gauges of the plug-in that decides for this part. They stand outside the catalogue. */
    public Readings withGauges(String pluginName, Gauged state) {
        plugin = pluginName;
        pluginState = state;
        return this;
    }

    public Part part() {
        return part;
    }

    public String where() {
        return where;
    }

    /** Null if it serves the whole host. */
    public @Nullable Node adapter() {
        return adapter;
    }

    /** In the metric's own unit. */
    public long get(Metric metric) {
        return find(metric, metric.isNumber()).value;
    }

    public boolean is(Metric flag) {
        return find(flag, flag.unit() == Metric.Unit.FLAG).value != 0;
    }

    public String text(Metric metric) {
        return find(metric, metric.unit() == Metric.Unit.TEXT).text;
    }

    /** Gives each metric of a role, in the order reported, with its value as results show it. */
    public void forEach(Metric.Role role, ObjLongConsumer<Metric> action) {
        forEachUpTo(newest, role, action);
    }

    /** Gives each gauge of its plug-in, under a name such as {@code rdma_dim.level}. */
    public void forEachPluginGauge(Gauged.Gauges action) {
        if (pluginState != null) {
            pluginState.gauges((name, value) -> action.put(plugin + "." + name, value));
        }
    }

    /** Gives each {@linkplain Metric#isTotal total} in its own unit. */
    public void forEachTotal(ObjLongConsumer<Metric> action) {
        for (Reading reading = newest; reading != null; reading = reading.earlier) {
            if (reading.metric.isTotal()) {
                action.accept(reading.metric, reading.value);
            }
        }
    }

    /** Adds to each of its totals. */
    public Readings plus(ToLongFunction<Metric> more) {
        newest = plus(newest, more);
        return this;
    }

    private static @Nullable Reading plus(@Nullable Reading last, ToLongFunction<Metric> more) {
        if (last == null) {
            return null;
        }
        long added = last.metric.isTotal() ? more.applyAsLong(last.metric) : 0;
        return new Reading(last.metric, last.value + added, last.text, plus(last.earlier, more));
    }

    private static void forEachUpTo(@Nullable Reading last, Metric.Role role, ObjLongConsumer<Metric> action) {
        if (last == null) {
            return;
        }
        forEachUpTo(last.earlier, role, action);
        if (last.metric.role() == role) {
            action.accept(last.metric, last.metric.shown(last.value));
        }
    }

    private Readings put(Metric metric, boolean fits, long value, String text) {
        if (!fits) {
            throw wrongType(metric);
        }
        newest = new Reading(metric, value, text, newest);
        return this;
    }

    private static IllegalArgumentException wrongType(Metric metric) {
        return new IllegalArgumentException(metric + " is in " + metric.unit() + ", and has no value of that type");
    }

    private Reading find(Metric metric, boolean fits) {
        if (!fits) {
            throw wrongType(metric);
        }
        for (Reading reading = newest; reading != null; reading = reading.earlier) {
            if (reading.metric == metric) {
                return reading;
            }
        }
        throw new IllegalArgumentException(where + ", a " + part + ", does not report " + metric);
    }
}
