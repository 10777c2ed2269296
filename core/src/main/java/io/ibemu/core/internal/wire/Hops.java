package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.Batch;
import io.ibemu.core.kapi.event.BatchHandler;
import io.ibemu.core.kapi.event.EventHandler;
import java.util.Objects;

/** The wire's events, besides a frame reaching one of the {@link Switches} and {@link Credits} coming back. */
final class Hops {
    private Hops() {}

    /** A frame's tail reaches the adapter's port with a given index. */
    static final class Deliveries extends EventHandler {
        private final Fabric fabric;

        Deliveries(Fabric fabric) {
            super(fabric.loop);
            this.fabric = fabric;
        }

        @Override
        protected void fire(int frame, int port) {
            fabric.endPort(port).receive(frame);
        }

        @Override
        protected int readAhead(int[] frames, int[] ports, int count) {
            return fabric.readAhead.deliveries(frames, ports, count);
        }
    }

    /** A frame is ready to leave by a port: its adapter has fetched it, or enough of it has entered its switch. */
    static final class Handovers extends EventHandler {
        private final Fabric fabric;

        Handovers(Fabric fabric) {
            super(fabric.loop);
            this.fabric = fabric;
        }

        @Override
        protected void fire(int frame, int port) {
            Transmitter transmitter = Objects.requireNonNull(fabric.existingTransmitter(port));
            transmitter.earlyFrames--;
            if (transmitter.source != null) {
                transmitter.source.launch(frame);
            } else {
                transmitter.accept(frame, fabric.loop.nowPs());
            }
        }

        @Override
        protected int readAhead(int[] frames, int[] ports, int count) {
            return fabric.readAhead.handovers(frames, ports, count);
        }
    }

    /** The link of the VL with a given id falls free, and a frame waits for that. */
    static final class WakeUps extends BatchHandler {
        private final Fabric fabric;

        WakeUps(Fabric fabric) {
            super(fabric.loop);
            this.fabric = fabric;
        }

        @Override
        protected void fire(Batch lanes, long tickPs) {
            fabric.readAhead.wakeUps(lanes);
            for (int i = 0; i < lanes.size(); i++) {
                Transmitter transmitter = fabric.credits.lane(lanes.subject(i)).owner;
                transmitter.wakeDue = false;
                transmitter.sendWaiting(tickPs + lanes.offsetPs(i));
            }
        }
    }
}
