package io.ibemu.core.kapi.counters;

import java.util.function.Consumer;

/** A component that can say what it did. It keeps plain fields, and is asked between events or after the run. */
@FunctionalInterface
public interface Instrumented {
    /** Gives the counters and the evidence of each of its parts. What they mean for a workload is for findings to say. */
    void counters(Consumer<Readings> out);

    /**
     * The longest time for which any of its parts was busy, if nothing else that they report is evidence for findings.
     * It lets those pass over a host that has had little to do, without reading it.
     */
    default long longestBusyPs() {
        return Long.MAX_VALUE;
    }

    /** Gives only the gauges, which are read far more often. */
    default void gauges(Consumer<Readings> out) {}
}
