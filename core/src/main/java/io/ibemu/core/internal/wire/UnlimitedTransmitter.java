package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.Port;

/**
 * The sending half of an {@linkplain LinkRate#UNLIMITED unlimited} link between two switches, which adds its delay and nothing
 * else. A packet that waits beyond it still fills the buffer that it last entered by an ordinary link, so switches that such
 * links join push back on senders as a single switch does.
 */
final class UnlimitedTransmitter extends Transmitter {
    /** False while a fault has given the link a rate. */
    private boolean unlimited;

    /** Whether the frame in hand comes straight through. One that a fault has kept waiting is whole, and its tail trails no more. */
    private boolean passing;

    UnlimitedTransmitter(Fabric fabric, Port port) {
        super(fabric, port, null);
    }

    @Override
    void reread() {
        unlimited = fabric.registers.rate(port).isUnlimited();
        super.reread();
    }

    @Override
    void forward(int frame, long atPs) {
        if (unlimited && earlyFrames == 0 && waitingFrames == 0) {
            passing = freeAtPs <= atPs;
            accept(frame, atPs);
            passing = false;
        } else {
            super.forward(frame, atPs);
        }
    }

    /** On its way a packet takes no room, or the length of its route would limit its sender. */
    @Override
    void transmit(VirtualLane lane, int frame) {
        if (!unlimited) {
            super.transmit(lane, frame);
        } else if (condition == null || survives(condition, lane, frame, freeAtPs)) {
            Frames frames = fabric.frames;
            long arrivalPs = freeAtPs + delayPs;
            count(frames.wireBytes(frame), 0);
            frames.setCrossing(frame, receiverInput, passing ? frames.lengthPs(frame) : 0, frames.creditor(frame));
            fabric.credits.lendUntil(frames.creditor(frame), Packet.blocks(frames.wireBytes(frame)), arrivalPs);
            fabric.switches.schedule(arrivalPs, frame, receiver);
        }
    }
}
