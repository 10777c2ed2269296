package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.kernel.Cpu;
import io.ibemu.core.kapi.kernel.Task;
import io.ibemu.core.kapi.kernel.Track;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.verbs.SendRequest;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A channel's way out. It has S sends for all its QPs together. The queue stops when all S are outstanding, and meanwhile
 * up to {@code txqueuelen} packets wait in it. The legacy driver wakes it when half are outstanding, and the enhanced one
 * as soon as there is room.
 */
final class TransmitQueue {
    private static final long WATCHDOG_PS = Time.SECOND;

    private final NetDevice net;
    private final Channel channel;
    private final int entries;
    private final int wakeEntries;
    private final int length;
    private final SendRequest request = new SendRequest();
    private final ArrayDeque<NetBuffer> waiting = new ArrayDeque<>();
    private final Task restart;
    private final Timer watchdog;
    private final @Nullable Track track;
    private int outstanding;
    private boolean stopped;
    private boolean restarting;
    private long stoppedSincePs;
    private long stoppedPs;

    TransmitQueue(Channel channel) {
        this.channel = channel;
        net = channel.net;
        entries = net.settings.rings().sendEntries();
        wakeEntries = net.settings.isEnhanced() ? entries - 1 : entries / 2;
        length = net.settings.rings().txQueueLength();
        restart = new Restart(channel.cpu);
        watchdog = new Timer(net.loop, this::timedOut);
        track = net.device.machine().track(() -> channel.name("tx") + " ring");
    }

    int entries() {
        return entries;
    }

    int outstanding() {
        return outstanding;
    }

    int waiting() {
        return waiting.size();
    }

    int room() {
        return length - waiting.size();
    }

    /** The time for which the queue has been stopped. */
    long stoppedPs() {
        return stoppedPs + (stopped ? net.loop.nowPs() - stoppedSincePs : 0);
    }

    /** Takes a packet whose neighbour's hardware address is known. */
    void enqueue(NetBuffer packet) {
        if (!stopped && waiting.isEmpty()) {
            net.transmitPath.start(channel, packet);
        } else if (room() > 0) {
            waiting.addLast(packet);
            show();
        } else {
            net.counters.txQueueDrops++;
            net.monitor.noteCrowding();
            net.traceDrop(DropCause.TX_QUEUE);
            net.buffers.free(packet);
            if (track != null) {
                track.instant("txqueuelen exceeded");
            }
        }
    }

    /** Says where the next datagram goes. */
    void address(int dlid, int sl, int remoteQp, int qkey) {
        request.dlid = dlid;
        request.sl = sl;
        request.remoteQp = remoteQp;
        request.qkey = qkey;
    }

    /** Posts a packet, or drops it if it is longer than its way allows. */
    void post(SendRing ring, NetBuffer packet, int maxBytes) {
        int longestBytes = packet.segmentBytes == 0 ? packet.bytes() : Tcp.DATA_OFFSET + packet.segmentBytes;
        if (longestBytes > maxBytes) {
            net.log("packet len " + longestBytes + " (> " + maxBytes + ") too long to send, dropping");
            net.counters.txErrors++;
            net.drop(packet);
            return;
        }
        net.channels.memoryFor(packet).map(request, ring.nextId(), packet);
        request.immediate = packet.segmentBytes;
        if (!ring.qp.postSend(request)) {
            throw new IllegalStateException(
                    "QP " + ring.qp.number() + " is full with " + outstanding + " sends outstanding");
        }
        ring.add(packet);
        if (++outstanding == entries) {
            stopped = true;
            stoppedSincePs = net.loop.nowPs();
            net.counters.txQueueStops++;
            watchdog.setAfter(WATCHDOG_PS);
        }
        show();
    }

    void complete(SendRing ring, int slot) {
        NetBuffer packet = ring.complete(slot);
        // Only mlx5 counts the segments of a large send.
        int packets = net.settings.isEnhanced() ? Tcp.segments(packet) : 1;
        net.counters.txPackets += packets;
        net.counters.txBytes += packet.bytes() + (packets - 1L) * Tcp.DATA_OFFSET;
        release(packet);
    }

    /** Frees the sends of a QP that will not complete them. */
    void abandon(SendRing ring) {
        while (ring.outstanding() > 0) {
            release(ring.removeOldest());
        }
    }

    /** Drops the packets that wait, as the interface goes down. */
    void purge() {
        net.discardAll(waiting);
        watchdog.cancel();
        show();
    }

    void audit(List<String> faults) {
        if (stopped && outstanding <= wakeEntries) {
            faults.add("the queue is still stopped with " + outstanding + " of " + entries + " sends outstanding");
        }
        if (!stopped && !restarting && !waiting.isEmpty()) {
            faults.add(waiting.size() + " packets wait in a queue that is awake");
        }
    }

    void close() {
        watchdog.release();
    }

    private void release(NetBuffer packet) {
        net.channels.memoryFor(packet).unmap(packet);
        net.buffers.free(packet);
        if (--outstanding <= wakeEntries && stopped) {
            stoppedPs = stoppedPs();
            stopped = false;
            watchdog.cancel();
            if (!waiting.isEmpty()) {
                restarting = true;
                restart.wake();
            }
        }
        show();
    }

    private void show() {
        if (track != null) {
            track.counter("outstanding", outstanding);
            track.counter("waiting", waiting.size());
            if (stopped) {
                track.begin("queue stopped");
            } else {
                track.end();
            }
        }
    }

    private void timedOut() {
        net.counters.txTimeouts++;
        net.log("transmit timeout: latency " + (net.loop.nowPs() - stoppedSincePs) / Time.MILLISECOND + " msecs, "
                + outstanding + " sends outstanding");
        watchdog.setAfter(WATCHDOG_PS);
    }

    /** The transmit softirq, which posts what has waited. */
    private final class Restart extends Task {
        Restart(Cpu cpu) {
            super(cpu, Priority.SOFTIRQ);
        }

        @Override
        protected String name() {
            return channel.name("tx") + ", restart";
        }

        @Override
        protected long begin() {
            return net.costs.postPs();
        }

        @Override
        protected boolean finish() {
            if (!stopped && !waiting.isEmpty()) {
                net.transmitPath.start(channel, waiting.removeFirst());
                show();
                if (waiting.size() <= length / 2) {
                    net.upper.roomToSend();
                }
            }
            restarting = !stopped && !waiting.isEmpty();
            return restarting;
        }
    }
}
