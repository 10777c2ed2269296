package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.topology.Port;

/** The wire as it was when a workload started. */
record Baseline(long timePs, Tables tables, PortHistory history) {
    PortCounters at(Port port) {
        return history.at(port, timePs);
    }
}
