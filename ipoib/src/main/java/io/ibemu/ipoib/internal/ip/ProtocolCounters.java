package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.counters.Instrumented;

/** What {@code nstat} would show of one interface's traffic. */
public final class ProtocolCounters {
    public long checksumErrors;
    public long reassemblyFailures;
    public long socketBufferDrops;
    public long retransmittedSegments;
    public long timeouts;

    void report(String where, Instrumented.Readings out) {
        out.add(where, "ip_checksum_errors", checksumErrors);
        out.add(where, "ip_reassembly_failures", reassemblyFailures);
        out.add(where, "socket_buffer_drops", socketBufferDrops);
        out.add(where, "tcp_retransmitted_segments", retransmittedSegments);
        out.add(where, "tcp_timeouts", timeouts);
    }
}
