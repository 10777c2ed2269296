package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.Batch;
import io.ibemu.core.kapi.event.BatchHandler;
import io.ibemu.core.kapi.packet.Packet;
import java.util.Arrays;
import org.agrona.collections.Int2IntCounterMap;

/**
 * Flow control. A packet fills the buffer at the far end of the VL that sent it, which is its creditor. When it has left, its
 * credits travel back, and their own few bytes take no time. As an event, so many blocks, or if negative so many fewer, reach the VL with a given id.
 *
 * <p>The copies of a multicast packet share one place in the buffer. Their creditor is the original's frame, negated.
 */
final class Credits extends BatchHandler {
    private final Fabric fabric;
    private final Int2IntCounterMap copiesByOriginal = new Int2IntCounterMap(0);

    /** By id, from 1. */
    private VirtualLane[] lanes = new VirtualLane[64];

    /** The VLs that a batch has made ready, and how far into its tick. */
    private int[] ready = {};

    private int[] readyOffsetsPs = {};

    private int lastId = Packet.NO_CREDITOR;

    Credits(Fabric fabric) {
        super(fabric.loop);
        this.fabric = fabric;
    }

    VirtualLane newLane(Transmitter owner) {
        if (++lastId == lanes.length) {
            lanes = Arrays.copyOf(lanes, 2 * lastId);
        }
        lanes[lastId] = new VirtualLane(owner, lastId);
        return lanes[lastId];
    }

    VirtualLane lane(int id) {
        return lanes[id];
    }

    /** Frees a packet's place in a buffer as of a given time, if it still holds one. */
    void free(Packet packet, long atPs) {
        int creditor = packet.creditor;
        packet.creditor = Packet.NO_CREDITOR;
        free(creditor, Packet.blocks(packet.wireBytes()), atPs);
    }

    void free(int creditor, int blocks, long atPs) {
        if (creditor < 0) {
            copyLeft(-creditor, atPs);
        } else if (creditor != Packet.NO_CREDITOR) {
            giveBack(creditor, blocks, atPs);
        }
    }

    /** Gives a VL credits at once, and takes them back at a later time. */
    void lendUntil(int creditor, int blocks, long untilPs) {
        if (creditor > Packet.NO_CREDITOR) {
            schedule(untilPs, creditor, (char) -blocks);
            refundNow(creditor, blocks);
        }
    }

    /** Returns the creditor for one more copy of a multicast frame. The original ends with the last of them. */
    int share(int original) {
        copiesByOriginal.incrementAndGet(original);
        return -original;
    }

    long outstanding() {
        long sum = 0;
        for (int id = 1; id <= lastId; id++) {
            sum += lanes[id].creditsOutstanding();
        }
        return sum;
    }

    @Override
    protected void fire(Batch returns, long tickPs) {
        if (ready.length < returns.size()) {
            ready = new int[2 * returns.size()];
            readyOffsetsPs = new int[ready.length];
        }
        int count = 0;
        for (int i = 0; i < returns.size(); i++) {
            VirtualLane lane = lanes[returns.subject(i)];
            lane.refund((short) returns.detail(i));
            ready[count] = lane.id;
            readyOffsetsPs[count] = returns.offsetPs(i);
            count += lane.readiness();
        }
        fabric.readAhead.departures(ready, count);
        for (int i = 0; i < count; i++) {
            lanes[ready[i]].owner.wake(tickPs + readyOffsetsPs[i]);
        }
    }

    private void giveBack(int creditor, int blocks, long atPs) {
        if (fabric.express && atPs == fabric.loop.nowPs()) {
            refundNow(creditor, blocks);
        } else {
            schedule(atPs + delayPs(creditor), creditor, blocks);
        }
    }

    private void refundNow(int creditor, int blocks) {
        VirtualLane lane = lanes[creditor];
        lane.refund(blocks);
        if (lane.isReady()) {
            lane.owner.wake(fabric.loop.nowPs());
        }
    }

    /** Where all cables are alike, the VL's memory is left alone until the credits arrive. */
    private long delayPs(int creditor) {
        return fabric.equalCables ? fabric.linkDelayPs : fabric.settings.cableDelayPs(lanes[creditor].owner.port);
    }

    private void copyLeft(int original, long atPs) {
        if (copiesByOriginal.decrementAndGet(original) == 0) {
            Packet packet = fabric.frames.release(original);
            free(packet, atPs);
            fabric.packets.recycle(packet);
        }
    }
}
