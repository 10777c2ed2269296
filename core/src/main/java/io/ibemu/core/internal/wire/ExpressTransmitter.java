package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.topology.Port;
import org.jspecify.annotations.Nullable;

/**
 * A transmitter of an {@linkplain WireSettings#express express} wire. An adapter's sends in bursts and keeps its rate on
 * average; a switch's sends all that has credits. A packet crosses an adapter's cable by a plain call, with no event.
 */
final class ExpressTransmitter extends Transmitter {
    private static final long BURST_PS = 500 * Time.NANOSECOND;

    /** A packet that the calls of a transmission bring here must wait, or it would overtake. */
    private boolean transmitting;

    ExpressTransmitter(Fabric fabric, Port port, @Nullable AdapterPort source) {
        super(fabric, port, source);
    }

    @Override
    boolean isFree(long atPs) {
        return !transmitting && atPs + BURST_PS >= freeAtPs;
    }

    @Override
    void wake(long atPs) {
        wakeAt(Math.max(freeAtPs, atPs));
    }

    @Override
    void transmit(VirtualLane lane, int frame) {
        transmitting = true;
        super.transmit(lane, frame);
        transmitting = false;
    }

    /** Cables between switches keep their events, so that no route, however long or circular, deepens the stack. */
    @Override
    void propagate(VirtualLane lane, int frame, long startPs) {
        if (toSwitch && source == null) {
            super.propagate(lane, frame, startPs);
            return;
        }
        fabric.frames.setCrossing(frame, receiverInput, 0, lane.id);
        if (toSwitch) {
            fabric.switches.accept(frame, receiver, fabric.loop.nowPs());
        } else {
            fabric.deliveries.fire(frame, receiver);
        }
    }
}
