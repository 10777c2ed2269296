package io.ibemu.core.plugin;

/** A plug-in's state, which may have figures of its own for traces and timelines. */
public interface Gauged {
    /** Takes the present values of a plug-in's figures. */
    @FunctionalInterface
    interface Gauges {
        /** Takes one figure. Put its unit in its name, as in {@code gap_ns}. */
        void put(String name, long value);
    }

    /** Gives each figure. It is called only while a trace or a timeline is taken, and must change nothing. */
    default void gauges(Gauges out) {}
}
