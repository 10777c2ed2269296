package io.ibemu.core.kapi.wire;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.topology.Port;

/**
 * What a topology file does not say about the wire. The defaults are estimates.
 *
 * @param linkDelayPs one way through a cable that has no delay of its own: 50 ns is about 10 m
 * @param switchDelayPs from a packet's head entering a switch to its leaving an idle port
 * @param vlBufferBytes the receive buffer of each VL of each port
 * @param sweepDelayPs from a trap to the start of the sweep, which then takes the time of its {@link Recovery}
 * @param express whether to give up true timing for speed, as a live cluster does: only a sending adapter keeps its
 *     rate, it sends in bursts, and HCAs send trains and merge their ACKs. Routes, credits, order and losses still hold.
 */
public record WireSettings(
        long linkDelayPs,
        CableDelays cableDelays,
        long switchDelayPs,
        int vlBufferBytes,
        long sweepDelayPs,
        boolean express) {
    public static final WireSettings DEFAULT = new WireSettings(
            50 * Time.NANOSECOND, CableDelays.NONE, 90 * Time.NANOSECOND, 64 << 10, 100 * Time.MILLISECOND, false);

    /** Room for the largest packet, which is Omni-Path's. */
    public static final int MIN_VL_BUFFER_BYTES = 11 << 10;

    public WireSettings {
        if (linkDelayPs < 0 || switchDelayPs < 0 || vlBufferBytes < MIN_VL_BUFFER_BYTES) {
            throw new IllegalArgumentException(
                    "delays cannot be negative, and a VL buffers at least " + MIN_VL_BUFFER_BYTES + " bytes");
        }
    }

    /** One way through the cable of a port, which is the same from both ends. */
    public long cableDelayPs(Port port) {
        return cableDelays.orElsePs(port, linkDelayPs);
    }

    public WireSettings with(CableDelays delays) {
        return new WireSettings(linkDelayPs, delays, switchDelayPs, vlBufferBytes, sweepDelayPs, express);
    }

    public WireSettings asExpress() {
        return new WireSettings(linkDelayPs, cableDelays, switchDelayPs, vlBufferBytes, sweepDelayPs, true);
    }
}
