package io.ibemu.core.internal.wire;

import io.ibemu.core.kapi.event.Batch;
import io.ibemu.core.kapi.event.EventHandler;
import io.ibemu.core.kapi.event.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * {@linkplain EventHandler#readAhead Reads ahead} for the wire's events. Each loop follows one more reference for a whole
 * batch: the shorter the loop, the more of its misses overlap. Nothing here can change a result.
 */
final class ReadAhead {
    private final Fabric fabric;
    private final Frames frames;
    private int[] scratch = new int[EventHandler.MOST_READ_AHEAD];

    /** Keeps the compiler from dropping the reads. */
    @SuppressWarnings("unused")
    private int kept;

    ReadAhead(Fabric fabric) {
        this.fabric = fabric;
        frames = fabric.frames;
    }

    /** For frames that reach switches, and the indices of their exits. */
    void arrivals(Batch arrivals, int[] exits) {
        int count = arrivals.size();
        if (count >= EventLoop.WORTH_READING_AHEAD) {
            kept += transmitters(exits, count);
            kept += queues(arrivals, exits);
        }
    }

    /** For VLs whose links fall free. */
    void wakeUps(Batch lanes) {
        int[] ids = scratch(lanes.size());
        for (int i = 0; i < lanes.size(); i++) {
            ids[i] = fabric.credits.lane(lanes.subject(i)).id;
        }
        departures(ids, lanes.size());
    }

    /** For VLs that are about to send. */
    void departures(int[] ids, int count) {
        if (count >= EventLoop.WORTH_READING_AHEAD) {
            kept += heads(ids, count);
            int[] ports = scratch(count);
            int senders = adaptersAmong(ids, count, ports);
            kept += devices(ports, senders);
            kept += sendQueues(ports, senders);
        }
    }

    /** For frames that reach adapters. */
    int deliveries(int[] arriving, int[] ports, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += frames.readAhead(arriving[i]) + frames.contents.readAhead(arriving[i]);
        }
        for (int i = 0; i < count; i++) {
            sum += fabric.endPort(ports[i]).readAhead();
        }
        sum += devices(ports, count);
        for (int i = 0; i < count; i++) {
            sum += fabric.endPort(ports[i]).readAheadReceiver();
        }
        return sum;
    }

    /** For frames that are handed to transmitters. */
    int handovers(int[] handed, int[] ports, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += frames.readAhead(handed[i]) + readAhead(fabric.existingEndPort(ports[i]));
        }
        return sum + transmitters(ports, count);
    }

    private int transmitters(int[] ports, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            Transmitter exit = fabric.existingTransmitter(ports[i]);
            sum += exit == null ? 0 : exit.readAhead() + exit.recentLane().headBlocks();
        }
        return sum;
    }

    private int queues(Batch arrivals, int[] exits) {
        int sum = 0;
        for (int i = 0; i < arrivals.size(); i++) {
            Transmitter exit = fabric.existingTransmitter(exits[i]);
            sum += exit == null ? 0 : exit.recentLane().readAheadQueue(frames.input(arrivals.subject(i)));
        }
        return sum;
    }

    private int heads(int[] ids, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            VirtualLane lane = fabric.credits.lane(ids[i]);
            sum += lane.owner.readAhead() + frames.readAhead(lane.head());
        }
        return sum;
    }

    /** Lists the ports of the VLs that belong to adapters, and returns their number. */
    private int adaptersAmong(int[] ids, int count, int[] ports) {
        int found = 0;
        for (int i = 0; i < count; i++) {
            Transmitter transmitter = fabric.credits.lane(ids[i]).owner;
            ports[found] = transmitter.portIndex;
            found += transmitter.source == null ? 0 : 1;
        }
        return found;
    }

    private int devices(int[] ports, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += fabric.endPort(ports[i]).readAheadDevice();
        }
        return sum;
    }

    private int sendQueues(int[] ports, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += fabric.endPort(ports[i]).readAheadSendQueue();
        }
        return sum;
    }

    private static int readAhead(@Nullable AdapterPort end) {
        return end == null ? 0 : end.readAhead();
    }

    private int[] scratch(int size) {
        if (scratch.length < size) {
            scratch = new int[2 * size];
        }
        return scratch;
    }
}
