package io.ibemu.harness.internal.cluster.ledger;

import io.ibemu.core.kapi.wire.PortCounters;
import java.util.Arrays;

/** The counters of a port that add up over time, as a vector. */
final class PortTotals {
    private PortTotals() {}

    static double[] of(PortCounters port) {
        return Arrays.stream(new long[] {
                    port.xmitPackets,
                    port.rcvPackets,
                    port.xmitWords,
                    port.rcvWords,
                    port.xmitDiscards,
                    port.rcvErrors,
                    port.xmitWaitPs,
                    port.busyPs,
                    port.loopbackPs,
                    port.downPs,
                    port.initPs,
                    port.unroutedPackets,
                    port.markedPackets
                })
                .asDoubleStream()
                .toArray();
    }

    static long packetsSent(double[] values) {
        return Math.round(values[0]);
    }

    static PortCounters addTo(PortCounters port, double[] values) {
        port.xmitPackets += Math.round(values[0]);
        port.rcvPackets += Math.round(values[1]);
        port.xmitWords += Math.round(values[2]);
        port.rcvWords += Math.round(values[3]);
        port.xmitDiscards += Math.round(values[4]);
        port.rcvErrors += Math.round(values[5]);
        port.xmitWaitPs += Math.round(values[6]);
        port.busyPs += Math.round(values[7]);
        port.loopbackPs += Math.round(values[8]);
        port.downPs += Math.round(values[9]);
        port.initPs += Math.round(values[10]);
        port.unroutedPackets += Math.round(values[11]);
        port.markedPackets += Math.round(values[12]);
        return port;
    }
}
