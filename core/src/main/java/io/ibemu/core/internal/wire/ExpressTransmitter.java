package io.ibemu.core.internal.wire;

import org.jspecify.annotations.Nullable;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.topology.Port;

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
    boolean isFree() {
        return !transmitting && fabric.loop.nowPs() + BURST_PS >= freeAtPs;
    }

    @Override
    void wake() {
        if (!wakeDue) {
            wakeAt(Math.max(freeAtPs, fabric.loop.nowPs()));
        }
    }

    @Override
    void sendWaiting() {
        while (isFree()) {
            if (sendNext() == null) {
                return;
            }
        }
        if (waitingFrames > 0) {
            wake();
        }
    }

    @Override
    void transmit(VirtualLane lane, int frame) {
        transmitting = true;
        super.transmit(lane, frame);
        transmitting = false;
    }

    /** Cables between switches keep their events, so that no route, however long or circular, deepens the stack. */
    @Override
    void propagate(VirtualLane lane, int frame, int lengthPs) {
        if (toSwitch && source == null) {
            super.propagate(lane, frame, 0);
            return;
        }
        fabric.frames.setCrossing(frame, receiverInput, 0, lane.id);
        if (toSwitch) {
            fabric.switches.fire(frame, receiver);
        } else {
            fabric.deliveries.fire(frame, receiver);
        }
    }
}
