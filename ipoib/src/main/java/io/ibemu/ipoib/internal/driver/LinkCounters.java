package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.counters.Instrumented;

/** The counters of {@code ip -s link}, and a few that Linux does not keep. */
public final class LinkCounters {
    public long rxPackets;

    /** Without the IPoIB header. */
    public long rxBytes;

    public long rxDropped;

    /** Send completions, whatever their status. */
    public long txPackets;

    /** With the IPoIB header. */
    public long txBytes;

    public long txErrors;
    public long txDropped;

    /** Packets that found the transmit queue full, which {@code tc} would show. */
    public long txQueueDrops;

    public long txQueueStops;
    public long txTimeouts;
    public long interrupts;
    public long connectionFailures;

    void report(String where, Instrumented.Readings out) {
        out.add(where, "rx_packets", rxPackets);
        out.add(where, "rx_bytes", rxBytes);
        out.add(where, "rx_dropped", rxDropped);
        out.add(where, "tx_packets", txPackets);
        out.add(where, "tx_bytes", txBytes);
        out.add(where, "tx_errors", txErrors);
        out.add(where, "tx_dropped", txDropped);
        out.add(where, "tx_queue_drops", txQueueDrops);
        out.add(where, "tx_queue_stops", txQueueStops);
        out.add(where, "tx_timeouts", txTimeouts);
        out.add(where, "ipoib_interrupts", interrupts);
        out.add(where, "ipoib_connection_failures", connectionFailures);
    }
}
