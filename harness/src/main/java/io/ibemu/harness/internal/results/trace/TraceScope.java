package io.ibemu.harness.internal.results.trace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a trace is to hold.
 *
 * @param hosts hostlists; none for the first hosts that the run uses
 * @param times null for all that the run plays anyway
 */
public record TraceScope(List<String> hosts, @Nullable Times times, long limitBytes) {
    /** A stretch of the scenario's time, which is played even where the run would have skipped it. */
    public record Times(long fromPs, long toPs) {}
}
