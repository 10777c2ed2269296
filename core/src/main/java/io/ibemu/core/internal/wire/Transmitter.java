package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.topology.Port;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a port. It keeps what a hop needs of the port's registers at hand, and {@linkplain #reread rereads}
 * them when they are written. The moment when its link falls free is an event only if a frame waits for it.
 *
 * <p>Its events come in batches, so a method's {@code atPs} can be up to a tick later than the loop's clock.
 */
sealed class Transmitter extends PortLanes permits ExpressTransmitter, UnlimitedTransmitter {
    final int portIndex;

    /** The adapter's port that it belongs to; null on a switch. */
    final @Nullable AdapterPort source;

    /** The index of the switch at the far end, or of the adapter's port there. */
    final int receiver;

    final boolean toSwitch;
    final short receiverInput;

    /** The cable's, and that of a switch at its far end. */
    final long delayPs;

    final short maxWireBytes;
    private int byteRate;
    boolean expiresHeads;

    int waitingFrames;
    boolean wakeDue;

    /** Frames that are on their way to it as {@link Hops.Handovers}. No later frame of their inputs may pass them. */
    int earlyFrames;

    /** The earliest that the next frame can start: when the link falls free, or when frames began to wait for it. */
    long freeAtPs;

    @Nullable
    LinkCondition condition;

    /** Null unless it is a switch's, under congestion control. */
    private @Nullable Marker marker;

    /** Whether {@link Counters} has it among the ports that changed. */
    boolean listed;

    long sentPackets;
    long sentWords;
    private long busyPs;
    private long stalledPs;

    Transmitter(Fabric fabric, Port port, @Nullable AdapterPort source) {
        super(fabric, port);
        this.source = source;
        portIndex = port.index();

        Port peer = port.peer();
        toSwitch = peer.node().isSwitch();
        receiver = toSwitch ? peer.node().index() : peer.index();
        receiverInput = (short) peer.number();
        delayPs = fabric.settings.cableDelayPs(port) + (toSwitch ? fabric.settings.switchDelayPs() : 0);
        maxWireBytes =
                (short) (Math.min(port.mtuCapBytes(), peer.mtuCapBytes()) + Headers.MAX_BYTES + Headers.CRC_BYTES);
    }

    /** Takes up the port's rate, state and tables. */
    void reread() {
        boolean untimed = source == null && fabric.express;
        byteRate = (int)
                (untimed
                        ? ByteRate.UNLIMITED
                        : ByteRate.ofBitsPerSecond(fabric.registers.rate(port).dataBitsPerSecond()));
        boolean closed = !fabric.registers.passesData(port);
        if (closed || condition != null) {
            condition().set(fabric.registers.state(port) == PortState.DOWN, closed, fabric.loop.nowPs());
        }
        expiresHeads = source == null && qos().headOfQueueLifePs() > 0;
        marker = Marker.of(this, marker);
        for (VirtualLane lane : rereadTables()) {
            lane.watchHead();
            if (lane.isReady()) {
                wake(fabric.loop.nowPs());
            }
        }
    }

    final LinkCondition condition() {
        if (condition == null) {
            condition = new LinkCondition();
            fabric.counters.list(this);
        }
        return condition;
    }

    /** Takes a frame whose head has crossed the switch. A faster link waits, so as not to run out of bytes midway. */
    void forward(int frame, long atPs) {
        long leadPs = fabric.frames.lengthPs(frame) - lengthPs(fabric.frames.wireBytes(frame));
        if (leadPs > 0 || earlyFrames > 0) {
            expect(frame, atPs + Math.max(0, leadPs));
        } else {
            accept(frame, atPs);
        }
    }

    /** Has a frame handed to the port at a later time. */
    final void expect(int frame, long atPs) {
        earlyFrames++;
        fabric.handovers.schedule(atPs, frame, portIndex);
    }

    final void accept(int frame, long atPs) {
        Frames frames = fabric.frames;
        int wireBytes = frames.wireBytes(frame);
        if (!listed) {
            fabric.counters.list(this);
        }
        VirtualLane lane = laneOf(frames.laneKey(frame), frames.input(frame));
        if (lane == null || (wireBytes > maxWireBytes && !takesOversize(frame))) {
            discard(frame, lane == null ? DropCause.UNMAPPED_SL : DropCause.OVER_MTU);
            return;
        }
        if (waitingFrames == 0) {
            freeAtPs = Math.max(freeAtPs, atPs);
            if (isFree(atPs) && Packet.blocks(wireBytes) <= lane.credits()) {
                transmit(lane, frame);
                return;
            }
        }
        waitingFrames++;
        if (lane.add(frames, frame, atPs) && lane.isReady()) {
            wake(atPs);
        }
    }

    /** Whether a frame that is too long for one packet may pass all the same. */
    boolean takesOversize(int frame) {
        return false;
    }

    /** Whether a frame would wait until a given time anyway, behind the earlier ones of its input. */
    final boolean isHeldUntil(int frame, long timePs) {
        Frames frames = fabric.frames;
        VirtualLane lane = laneOf(frames.laneKey(frame), frames.input(frame));
        return lane != null
                && Math.max(freeAtPs, fabric.loop.nowPs()) + lengthPs(lane.queuedBytes()) >= timePs
                && lane.holdsOnly(frames, frames.input(frame));
    }

    /** Whether the link falls free within the present tick. The next frame is then chosen at once, and starts when it does. */
    boolean isFree(long atPs) {
        return freeAtPs < fabric.loop.tickEndPs();
    }

    /** A VL has become ready. */
    void wake(long atPs) {
        if (!wakeDue) {
            sendWaiting(atPs);
        }
    }

    final void wakeAt(long atPs) {
        if (!wakeDue) {
            wakeDue = true;
            fabric.wakeUps.schedule(atPs, recentLane().id, 0);
        }
    }

    /** Sends what is ready while the link is free, by the turns of its VLs. */
    final void sendWaiting(long atPs) {
        while (waitingFrames > 0 && mayBeReady()) {
            if (!isFree(atPs)) {
                wakeAt(freeAtPs);
                return;
            }
            VirtualLane lane = pick();
            if (lane == null) {
                return;
            }
            transmit(lane, takeHead(lane, atPs));
        }
    }

    final void expireHead(VirtualLane lane, long nowPs) {
        discard(takeHead(lane, nowPs), DropCause.HEAD_OF_QUEUE);
        if (lane.isReady()) {
            wake(nowPs);
        }
    }

    /** Sends a frame as the link falls free. */
    void transmit(VirtualLane lane, int frame) {
        Frames frames = fabric.frames;
        int wireBytes = frames.wireBytes(frame);
        long startPs = freeAtPs;
        long lengthPs = lengthPs(wireBytes);
        freeAtPs += lengthPs;
        if (condition != null && !survives(condition, lane, frame, startPs)) {
            return;
        }
        count(wireBytes, lengthPs);
        int blocks = Packet.blocks(wireBytes);
        lane.spend(blocks);
        if (source == null) {
            fabric.credits.free(frames.creditor(frame), blocks, freeAtPs);
        } else {
            source.sent(frame, freeAtPs);
        }
        propagate(lane, frame, startPs);
    }

    /** A switch takes a frame when its head arrives, and an adapter when its tail does. */
    void propagate(VirtualLane lane, int frame, long startPs) {
        fabric.frames.setCrossing(frame, receiverInput, (int) (freeAtPs - startPs), lane.id);
        if (toSwitch) {
            fabric.switches.schedule(startPs + delayPs, frame, receiver);
        } else {
            fabric.deliveries.schedule(freeAtPs + delayPs, frame, receiver);
        }
    }

    final void count(int wireBytes, long lengthPs) {
        sentPackets++;
        sentWords += wireBytes / Integer.BYTES;
        busyPs += lengthPs;
    }

    /** Puts a frame through a link that has a fault or a tap, and drops it if it would not arrive. */
    boolean survives(LinkCondition link, VirtualLane lane, int frame, long startPs) {
        if (link.tap != null && !link.closed) {
            Packet copy = fabric.frames.copyOf(frame);
            link.tap.see(startPs, copy, lane.vl);
            fabric.packets.recycle(copy);
        }
        DropCause loss = link.loss(fabric.frames.wireBytes(frame));
        if (loss == DropCause.CORRUPT) {
            count(fabric.frames.wireBytes(frame), freeAtPs - startPs);
            lose(frame, loss);
        } else if (loss != null) {
            discard(frame, loss);
        }
        return loss == null;
    }

    /** Adds what it has counted. A stall is time for which frames waited while the link stood idle, for want of credits. */
    final void report(PortCounters counters) {
        counters.xmitPackets = sentPackets;
        counters.xmitWords = sentWords;
        counters.busyPs = busyPs;
        if (marker != null) {
            marker.report(counters);
        }
        counters.xmitWaitPs = stalledPs + (waitingFrames > 0 ? Math.max(0, fabric.loop.nowPs() - freeAtPs) : 0);
    }

    /** Reads one field from each cache line that it spans. */
    final int readAhead() {
        return portIndex + (int) stalledPs + (condition == null ? 0 : 1);
    }

    private long lengthPs(long bytes) {
        return ByteRate.picos(byteRate, bytes);
    }

    private int takeHead(VirtualLane lane, long atPs) {
        stalledPs += Math.max(0, atPs - freeAtPs);
        freeAtPs = Math.max(freeAtPs, atPs);
        waitingFrames--;
        if (marker != null) {
            marker.see(lane);
        }
        return lane.remove(fabric.frames, atPs);
    }

    private void discard(int frame, DropCause cause) {
        condition().discards += fabric.frames.contents.packetCount(frame);
        lose(frame, cause);
    }

    private void lose(int frame, DropCause cause) {
        if (source != null) {
            source.sent(frame, fabric.loop.nowPs() + lengthPs(fabric.frames.wireBytes(frame)));
        }
        fabric.drop(frame, cause, port.node().index());
    }
}
