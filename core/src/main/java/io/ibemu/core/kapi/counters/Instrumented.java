package io.ibemu.core.kapi.counters;

import io.ibemu.core.kapi.kernel.Limit;
import java.util.function.Consumer;

/** A component that can say what it did. It keeps plain fields, and is asked between events or after the run. */
public interface Instrumented {
    /** Takes named figures. Names are in snake case and carry their unit. */
    @FunctionalInterface
    interface Readings {
        void add(String where, String name, long value);
    }

    /** Totals since the start. */
    default void counters(Readings out) {}

    /** Present levels, such as a ring's occupancy, which a run samples for its timelines. */
    default void gauges(Readings out) {}

    /** The resources that held work up for a notable share of the time so far. */
    default void limits(long elapsedPs, Consumer<Limit> out) {}
}
