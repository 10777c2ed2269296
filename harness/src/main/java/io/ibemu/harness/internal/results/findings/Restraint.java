package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.core.topology.Port;

/**
 * A sender that congestion control held back further than its way called for.
 *
 * @param share the part of the time for which it was throttled
 * @param link the one that marked the most packets on its flows' ways or, if it had no BECN, its own
 */
record Restraint(Port sender, double share, long becns, Link link, CongestionControl settings) {}
