package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.counters.Readings;
import io.ibemu.harness.internal.results.FindingKind;

/**
 * A resource in a host that held work up. Whether it limited a workload is for {@link Diagnosis} to say.
 *
 * @param place the readings of the part at fault
 * @param share the part of the time, from 0 to 1, for which it was busy or stalled its users
 * @param message the evidence, and what to change
 */
record Limit(FindingKind kind, Readings place, double share, String message) {
    String where() {
        return place.where();
    }
}
