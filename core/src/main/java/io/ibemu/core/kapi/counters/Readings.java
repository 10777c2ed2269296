package io.ibemu.core.kapi.counters;

import io.ibemu.core.topology.Node;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** What one part reports at one moment. Asking for a metric that it does not report is an error, and never gives 0. */
public final class Readings {
    /** A chain, newest first: a large cluster has tens of thousands of parts, most with a few metrics each. */
    private record Reading(
            Metric metric, Object value, @Nullable Reading earlier) {}

    private final Part part;
    private final String where;
    private @Nullable Reading newest;
    private @Nullable Node adapter;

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
        return put(metric, value);
    }

    public Readings with(Metric metric, boolean flag) {
        return put(metric, flag);
    }

    public Readings with(Metric metric, String text) {
        return put(metric, text);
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
        return (Long) valueOf(metric);
    }

    public boolean is(Metric flag) {
        return (Boolean) valueOf(flag);
    }

    public String text(Metric metric) {
        return (String) valueOf(metric);
    }

    /** Gives each metric of a role, in the order reported, with its value as results show it. */
    public void forEach(Metric.Role role, ObjLongConsumer<Metric> action) {
        forEachUpTo(newest, role, action);
    }

    private static void forEachUpTo(@Nullable Reading last, Metric.Role role, ObjLongConsumer<Metric> action) {
        if (last == null) {
            return;
        }
        forEachUpTo(last.earlier, role, action);
        if (last.metric.role() == role) {
            action.accept(last.metric, last.metric.shown((Long) last.value));
        }
    }

    private Readings put(Metric metric, Object value) {
        boolean fits = switch (metric.unit()) {
            case FLAG -> value instanceof Boolean;
            case TEXT -> value instanceof String;
            default -> value instanceof Long;
        };
        if (!fits) {
            throw new IllegalArgumentException(metric + " is in " + metric.unit() + ", and cannot be " + value);
        }
        newest = new Reading(metric, value, newest);
        return this;
    }

    private Object valueOf(Metric metric) {
        for (Reading reading = newest; reading != null; reading = reading.earlier) {
            if (reading.metric == metric) {
                return reading.value;
            }
        }
        throw new IllegalArgumentException(where + ", a " + part + ", does not report " + metric);
    }
}
