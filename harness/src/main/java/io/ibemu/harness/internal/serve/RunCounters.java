package io.ibemu.harness.internal.serve;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Port;

/** The counters that a run has left on the wire's ports. */
record RunCounters(Wire wire) implements CounterSource {
    @Override
    public long read(Port port, Counter counter) {
        Port built = wire.topology().ports().get(port.index());
        if (!built.isCabled()) {
            return 0;
        }
        PortCounters counted = wire.counters(built);
        return switch (counter) {
            case LINK_DOWNED -> counted.linkDowned;
            case RCV_ERRORS -> counted.rcvErrors;
            // The wire counts a packet with no route for the whole fabric, and not by port.
            case RCV_SWITCH_RELAY_ERRORS -> 0;
            case XMIT_DISCARDS -> counted.xmitDiscards;
            case XMIT_DATA -> counted.xmitWords;
            case RCV_DATA -> counted.rcvWords;
            case XMIT_PACKETS -> counted.xmitPackets;
            case RCV_PACKETS -> counted.rcvPackets;
            case XMIT_WAIT -> Math.round(counted.xmitWaitPs / tickPs(built.rate()));
        };
    }

    /** Devices choose their tick. This one is a symbol time: that of one byte on one lane, 4 ns at SDR. */
    private static double tickPs(LinkRate rate) {
        return Byte.SIZE * Time.SECOND / rate.speed().dataBitsPerSecond();
    }
}
