package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.Batch;
import io.ibemu.core.kapi.event.EventHandler;
import io.ibemu.core.kapi.event.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * {@linkplain EventHandler#readAhead Reads ahead} for the wire's events. Each loop follows one more reference for a whole
 * batch. Nothing here can change a result.
 */
final class ReadAhead {
    private final Fabric fabric;
    private final Frames frames;
    private int[] laneIds = {};

    /** Keeps the compiler from dropping the reads. */
    @SuppressWarnings("unused")
    private int kept;

    ReadAhead(Fabric fabric) {
        this.fabric = fabric;
        frames = fabric.frames;
    }

    /** For frames that reach switches, and the indices of their exits. */
    void arrivals(Batch arrivals, int[] exits) {
        if (arrivals.size() < EventLoop.WORTH_READING_AHEAD) {
            return;
        }
        int sum = 0;
        for (int i = 0; i < arrivals.size(); i++) {
            Transmitter exit = fabric.existingTransmitter(exits[i]);
            sum += exit == null ? 0 : exit.readAhead() + exit.recentLane().headBlocks();
        }
        for (int i = 0; i < arrivals.size(); i++) {
            Transmitter exit = fabric.existingTransmitter(exits[i]);
            sum += exit == null ? 0 : exit.recentLane().readAheadQueue(frames, frames.input(arrivals.subject(i)));
        }
        kept += sum;
    }

    /** For VLs whose links fall free. */
    void wakeUps(Batch lanes) {
        if (laneIds.length < lanes.size()) {
            laneIds = new int[2 * lanes.size()];
        }
        for (int i = 0; i < lanes.size(); i++) {
            laneIds[i] = fabric.credits.lane(lanes.subject(i)).id;
        }
        departures(laneIds, lanes.size());
    }

    /** For VLs that are about to send. */
    void departures(int[] ids, int count) {
        if (count < EventLoop.WORTH_READING_AHEAD) {
            return;
        }
        int sum = 0;
        for (int i = 0; i < count; i++) {
            VirtualLane lane = fabric.credits.lane(ids[i]);
            sum += lane.owner.readAhead() + frames.readAhead(lane.head());
        }
        for (int i = 0; i < count; i++) {
            VirtualLane lane = fabric.credits.lane(ids[i]);
            sum += lane.readAheadNext(frames) + sending(lane.owner.source);
        }
        kept += sum;
    }

    /** For frames that reach adapters. */
    int deliveries(int[] arriving, int[] receivers, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            AdapterPort end = fabric.existingEndPort(receivers[i]);
            sum += frames.readAhead(arriving[i])
                    + frames.contents.readAhead(arriving[i])
                    + (end == null ? 0 : end.lid());
        }
        for (int i = 0; i < count; i++) {
            AdapterPort end = fabric.existingEndPort(receivers[i]);
            sum += end == null ? 0 : end.readAheadReceive();
        }
        return sum;
    }

    /** For frames that are handed to transmitters. */
    int handovers(int[] handed, int[] senders, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            Transmitter exit = fabric.existingTransmitter(senders[i]);
            sum += frames.readAhead(handed[i])
                    + (exit == null ? 0 : exit.readAhead() + exit.recentLane().headBlocks());
        }
        for (int i = 0; i < count; i++) {
            Transmitter exit = fabric.existingTransmitter(senders[i]);
            sum += exit == null
                    ? 0
                    : exit.recentLane().readAheadQueue(frames, frames.input(handed[i])) + sending(exit.source);
        }
        return sum;
    }

    private static int sending(@Nullable AdapterPort source) {
        return source == null ? 0 : source.readAheadSent();
    }
}
