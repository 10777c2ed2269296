package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.packet.Train;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.topology.Port;
import org.jspecify.annotations.Nullable;

/**
 * A transmitter of an {@linkplain WireSettings#express express} wire. An adapter's sends in bursts and keeps its rate on
 * average; a switch's sends all that has credits. A packet crosses an adapter's cable by a plain call, with no event.
 * A {@link Train} is sent as one frame, but each of its packets is counted, shown to a tap and lost by itself.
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

    @Override
    boolean takesOversize(int frame) {
        Train train = fabric.frames.contents.train(frame);
        if (train == null) {
            return false;
        }
        if (train.longestBytes() > maxWireBytes) {
            for (int i = train.build() - 1; i >= 0; i--) {
                if (train.car(i).wireBytes() > maxWireBytes) {
                    condition().discards++;
                    fabric.drop(
                            train.uncouple(i), DropCause.OVER_MTU, port.node().index());
                }
            }
        }
        return true;
    }

    @Override
    boolean survives(LinkCondition link, VirtualLane lane, int frame, long startPs) {
        Train train = fabric.frames.contents.train(frame);
        if (train == null || link.closed) {
            return super.survives(link, lane, frame, startPs);
        }
        if (link.tap == null && link.passesClean(train.length())) {
            return true;
        }
        for (int i = 0; i < train.build(); i++) {
            if (link.tap != null) {
                link.tap.see(startPs, train.car(i), lane.vl);
            }
            DropCause loss = link.loss(train.car(i).wireBytes());
            if (loss != null) {
                sentPackets++;
                fabric.drop(train.uncouple(i--), loss, port.node().index());
            }
        }
        return true;
    }

    /** Cables between switches keep their events, so that no route, however long or circular, deepens the stack. */
    @Override
    void propagate(VirtualLane lane, int frame, long startPs) {
        sentPackets += fabric.frames.contents.packetCount(frame) - 1;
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
