package io.ibemu.core.kapi.counters;

import java.util.function.Consumer;

/** A component that can say what it did. It keeps plain fields, and is asked between events or after the run. */
@FunctionalInterface
public interface Instrumented {
    /** Gives the counters and the evidence of each of its parts. What they mean for a workload is for findings to say. */
    void counters(Consumer<Readings> out);

    /** Gives only the gauges, which are read far more often. */
    default void gauges(Consumer<Readings> out) {}
}
