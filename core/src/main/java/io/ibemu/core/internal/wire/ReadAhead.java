package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.EventHandler;
import org.jspecify.annotations.Nullable;

/**
 * {@linkplain EventHandler#readAhead Reads ahead} for the wire's events. Each loop follows one more reference for a whole
 * batch. Nothing here can change a result.
 */
final class ReadAhead {
    private final Fabric fabric;
    private final Frames frames;
    private final int[] ports = new int[EventHandler.BATCH];
    private final int[] laneIds = new int[EventHandler.BATCH];

    ReadAhead(Fabric fabric) {
        this.fabric = fabric;
        frames = fabric.frames;
    }

    /** For frames that reach switches. */
    int arrivals(int[] arriving, int[] nodes, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += frames.readAhead(arriving[i]);
            ports[i] = fabric.tables.exit(nodes[i], frames.dlid(arriving[i]));
        }
        for (int i = 0; i < count; i++) {
            ports[i] = fabric.switches.portIndex(nodes[i], ports[i]);
            Transmitter exit = fabric.existingTransmitter(ports[i]);
            sum += exit == null
                    ? 0
                    : exit.readAhead()
                            + exit.recentLane().id
                            + exit.recentLane().headBlocks();
        }
        for (int i = 0; i < count; i++) {
            Transmitter exit = fabric.existingTransmitter(ports[i]);
            sum += exit == null ? 0 : exit.recentLane().readAheadQueue(frames, frames.input(arriving[i]));
        }
        return sum;
    }

    /** For VLs that get so many blocks of credit, and then send if they can. */
    int departures(int[] ids, int[] blocks, int count) {
        int ready = 0;
        for (int i = 0; i < count; i++) {
            VirtualLane lane = fabric.credits.lane(ids[i]);
            laneIds[ready] = lane.id;
            ready += (lane.headBlocks() - 1 - lane.credits() - blocks[i]) >>> 31;
        }
        int sum = 0;
        for (int i = 0; i < ready; i++) {
            VirtualLane lane = fabric.credits.lane(laneIds[i]);
            sum += lane.owner.readAhead() + frames.readAhead(lane.head());
        }
        int sources = 0;
        for (int i = 0; i < ready; i++) {
            VirtualLane lane = fabric.credits.lane(laneIds[i]);
            sum += lane.readAheadNext(frames);
            laneIds[sources] = lane.id;
            sources += lane.owner.source == null ? 0 : 1;
        }
        for (int i = 0; i < sources; i++) {
            sum += sending(fabric.credits.lane(laneIds[i]).owner.source);
        }
        return sum;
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
