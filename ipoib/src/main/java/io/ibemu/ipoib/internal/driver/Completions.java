package io.ibemu.ipoib.internal.driver;

import io.ibemu.ipoib.internal.packet.Arp;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.verbs.Completion;
import io.ibemu.verbs.Status;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Handles a channel's completions in two steps. As a poll begins, its packets are copied out and joined, which tells its
 * price. Once that is paid, what was sent is freed, and what was received is reposted and passed up.
 */
final class Completions {
    private final NetDevice net;
    private final Channel channel;
    private final ArrayDeque<NetBuffer> ready = new ArrayDeque<>();
    private final @Nullable Gro gro;

    Completions(Channel channel) {
        this.channel = channel;
        net = channel.net;
        gro = net.settings.offloads().gro() ? new Gro(net.buffers, ready) : null;
    }

    int held() {
        return ready.size();
    }

    /** The first step, which returns the driver's price for the completion. */
    long open(Completion completion) {
        if (hasPacket(completion)) {
            NetBuffer packet =
                    ringOf(completion).packet(net.buffers, (int) WorkId.slot(completion.id), completion.bytes);
            net.counters.rxPackets++;
            net.counters.rxBytes += packet.bytes() - NetBuffer.LINK_HEADER_BYTES;
            packet.channel = channel.index;
            packet.sourceLid = completion.slid;
            if (gro == null) {
                ready.addLast(packet);
            } else {
                gro.receive(packet);
            }
        }
        return net.costs.handlingPs(completion);
    }

    /** Ends the first step for a poll of receives, and returns the price of passing its packets up. */
    long gather() {
        if (gro != null) {
            gro.flush();
        }
        return ready.size() * net.costs.inputPs();
    }

    /** The second step. */
    void handle(Completion completion) {
        boolean receive = WorkId.isReceive(completion.id);
        long slot = WorkId.slot(completion.id);
        int entries = receive ? channel.receives.entries() : channel.queue.entries();
        if (slot < 0 || slot >= entries) {
            net.log((receive ? "recv" : "send") + " completion event with wrid " + slot + " (> " + entries + ")");
        } else if (receive) {
            received(ringOf(completion), completion, (int) slot);
            if (net.connections != null) {
                net.connections.closeDrainedIncoming();
            }
        } else if (net.connections != null && WorkId.isConnected(completion.id)) {
            net.connections.sendCompleted(completion, (int) slot);
        } else {
            logFailure("send", completion);
            channel.queue.complete(channel.sends, (int) slot);
        }
    }

    /** Ends the second step for a poll of receives. */
    void passUp() {
        while (!ready.isEmpty()) {
            NetBuffer packet = ready.removeFirst();
            if (packet.etherType() == NetBuffer.TYPE_IPV4) {
                net.upper.receive(packet);
            } else if (packet.etherType() == NetBuffer.TYPE_ARP && packet.bytes() >= Arp.BYTES) {
                net.neighbours.receive(packet);
            } else {
                net.buffers.free(packet);
            }
        }
    }

    /** Drops the packets on their way up, as the interface goes down. */
    void purge() {
        net.buffers.freeAll(ready);
    }

    private boolean hasPacket(Completion completion) {
        boolean ownBroadcast = !WorkId.isConnected(completion.id)
                && completion.slid == net.device.lid()
                && completion.sourceQp == channel.qp.number();
        return WorkId.isReceive(completion.id) && isWanted(completion) && !ownBroadcast;
    }

    private boolean isWanted(Completion receive) {
        return receive.status == Status.SUCCESS && net.hasCarrier();
    }

    private ReceiveRing ringOf(Completion receive) {
        return net.connections != null && WorkId.isConnected(receive.id) ? net.connections.receives : channel.receives;
    }

    /** A receive that failed is posted again only in the shared ring, which outlives any one QP. */
    private void received(ReceiveRing ring, Completion completion, int slot) {
        ring.reclaim(slot);
        boolean shared = ring != channel.receives;
        if (!shared) {
            logFailure("recv", completion);
        } else if (completion.status != Status.SUCCESS) {
            net.counters.rxDropped++;
        }
        if (shared || isWanted(completion)) {
            ring.post(slot);
            net.monitor.reposted(ring);
        }
    }

    private void logFailure(String direction, Completion completion) {
        if (completion.status != Status.SUCCESS && completion.status != Status.FLUSHED) {
            net.log("failed " + direction + " event (status=" + completion.status + ", wrid="
                    + WorkId.slot(completion.id) + ")");
        }
    }
}
