package io.ibemu.core.kapi.kernel;

import io.ibemu.core.plugin.Gauged;

/**
 * One part's row in a trace: a core, a CQ, a ring or an engine. A part that is not traced has none, and pays one null check.
 * Times are the loop's. Call it at any time, since it drops what lies outside the times that were chosen.
 */
public interface Track {
    /** Adds a detail to the next slice, instant or end on this track. */
    Track with(String name, long value);

    Track with(String name, String text);

    Track with(String name, boolean flag);

    /** Marks the present moment. */
    void instant(String name);

    /** Starts a slice now, unless one is open. So a part may call it for as long as a stall lasts. */
    void begin(String name);

    /** Ends the open slice now, if there is one. */
    void end();

    /** A slice whose times are known, ahead or afterwards. It must not start before the last one on this track has ended. */
    void slice(String name, long startPs, long endPs);

    /** Gives a level, such as a ring's depth, which is drawn as a graph of its own. Only changes are written. */
    void counter(String name, long value);

    /** Takes each of a plug-in's gauges as a counter. Call it after each call of the plug-in. */
    void gauges(String plugin, Gauged state);
}
