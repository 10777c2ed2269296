package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.topology.Port;

/**
 * A transmitter of an {@linkplain WireSettings#express express} wire. An adapter's sends in bursts and keeps its rate on
 * average; a switch's sends all that has credits. A packet crosses an adapter's cable by a plain call, with no event.
 */
final class ExpressTransmitter extends Transmitter {
    private static final long BURST_PS = 500 * Time.NANOSECOND;

    /** Cables between switches keep their events, so that no route, however long or circular, deepens the stack. */
    private final boolean betweenSwitches;

    /** A packet that the calls of a transmission bring here must wait, or it would overtake. */
    private boolean transmitting;

    ExpressTransmitter(Fabric fabric, Port port) {
        super(fabric, port);
        betweenSwitches = port.node().isSwitch() && port.peer().node().isSwitch();
    }

    @Override
    boolean isFree() {
        return !transmitting && loop.nowPs() + BURST_PS >= freeAtPs;
    }

    @Override
    void wake() {
        if (!isScheduled()) {
            loop.schedule(this, Math.max(freeAtPs, loop.nowPs()));
        }
    }

    @Override
    protected void fire() {
        while (isFree()) {
            if (sendNext() == null) {
                return;
            }
        }
        if (waitingPackets > 0) {
            wake();
        }
    }

    @Override
    void transmit(VirtualLane lane, Packet packet) {
        transmitting = true;
        super.transmit(lane, packet);
        transmitting = false;
    }

    @Override
    void propagate(Packet packet) {
        packet.lengthPs = 0;
        if (betweenSwitches) {
            super.propagate(packet);
        } else {
            receiver.accept(packet);
        }
    }
}
