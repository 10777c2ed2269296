package io.ibemu.ipoib.internal.ip;

import io.ibemu.core.kapi.counters.Metric;
import io.ibemu.core.kapi.counters.Part;
import io.ibemu.core.kapi.counters.Readings;

/** What {@code nstat} would show of one interface's traffic. */
public final class ProtocolCounters {
    public long checksumErrors;
    public long reassemblyFailures;
    public long socketBufferDrops;
    public long retransmittedSegments;
    public long lossProbes;
    public long timeouts;

    Readings readings(String where) {
        return new Readings(Part.IP_STACK, where)
                .with(Metric.IP_CHECKSUM_ERRORS, checksumErrors)
                .with(Metric.IP_REASSEMBLY_FAILURES, reassemblyFailures)
                .with(Metric.SOCKET_BUFFER_DROPS, socketBufferDrops)
                .with(Metric.TCP_RETRANSMITTED_SEGMENTS, retransmittedSegments)
                .with(Metric.TCP_LOSS_PROBES, lossProbes)
                .with(Metric.TCP_TIMEOUTS, timeouts);
    }
}
