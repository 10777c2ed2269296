package io.ibemu.harness.internal.workloads.goal;

import java.util.List;

/**
 * A GOAL schedule. Its dependencies have no cycle.
 *
 * @param operations for each rank
 */
public record Schedule(String file, List<List<Operation>> operations) {
    public int ranks() {
        return operations.size();
    }
}
