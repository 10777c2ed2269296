package io.ibemu.harness.internal.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one fault cost, over all its repeats.
 *
 * @param times how often it began
 * @param stallNs the time for which some connection waited for a packet that it had lost
 * @param longestStallNs the longest such wait of one connection
 * @param lost null if no workload had shown its rate before the fault
 * @param killed the names of the workloads that failed by it
 */
public record FaultResult(
        String name,
        String what,
        long times,
        long stallNs,
        long longestStallNs,
        @Nullable Loss lost,
        List<String> killed) {
    /**
     * The payload that workloads would have moved at their rates without the fault, and did not.
     *
     * @param overNs the time for which that was measured
     * @param gbps its mean over that time
     * @param partial whether some workloads had no rate to compare with, so that more may have been lost
     */
    public record Loss(long bytes, long overNs, double gbps, boolean partial) {}

    public FaultResult {
        killed = List.copyOf(killed);
    }
}
