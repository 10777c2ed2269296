package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.ipoib.internal.packet.Arp;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import java.util.ArrayDeque;
import java.util.Optional;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The two look-ups between an IPv4 address and a send: ARP gives the QP and the port, and the administrator the path. */
final class Neighbours {
    /** Per neighbour, while its path or connection is pending. */
    private static final int HELD_PACKETS = 3;

    /** Linux's defaults for {@code unres_qlen}, {@code mcast_solicit} and {@code retrans_time_ms}. */
    private static final int UNRESOLVED_PACKETS = 101;

    private static final int PROBES = 3;
    private static final long PROBE_INTERVAL_PS = Time.SECOND;

    private final NetDevice net;
    private final Int2ObjectHashMap<Neighbour> byAddress = new Int2ObjectHashMap<>();

    Neighbours(NetDevice net) {
        this.net = net;
    }

    @Nullable
    Neighbour find(int address) {
        return byAddress.get(address);
    }

    /** Passes a packet to the transmit queue, now or when ARP has answered. */
    void resolve(NetBuffer packet) {
        Neighbour neighbour = entry(packet.nextHop);
        if (neighbour.station != null) {
            net.enqueue(packet);
            return;
        }
        if (neighbour.unresolved.size() == UNRESOLVED_PACKETS) {
            net.drop(neighbour.unresolved.removeFirst());
        }
        neighbour.unresolved.addLast(packet);
        if (neighbour.probes == 0) {
            openChannel(neighbour.address);
            probe(neighbour);
        }
    }

    /** Broadcasts an ARP request. Its reply replaces what is known of the neighbour. */
    void ask(int address) {
        NetBuffer request = net.buffers.take(Arp.BYTES);
        Arp.request(request, net.station, address);
        request.nextHop = Ipv4.BROADCAST;
        net.enqueue(request);
    }

    /** Takes an ARP packet. Only its target learns from it, as in Linux. */
    void receive(NetBuffer packet) {
        if (Arp.targetAddress(packet) == net.address()) {
            Arp.Station sender = Arp.sender(packet);
            if (Arp.isRequest(packet)) {
                NetBuffer reply = net.buffers.take(Arp.BYTES);
                Arp.reply(reply, net.station, sender);
                reply.nextHop = sender.address();
                entry(sender.address()).unresolved.addFirst(reply);
            }
            learn(sender, packet.sourceLid);
        }
        net.buffers.free(packet);
    }

    void learn(Arp.Station station, int lid) {
        Neighbour neighbour = entry(station.address());
        neighbour.station = station;
        neighbour.lid = lid;
        openChannel(station.address());
        release(neighbour.unresolved);
    }

    /** Keeps a packet until its neighbour's path or connection is there, and asks for the path if need be. */
    void hold(Neighbour neighbour, NetBuffer packet) {
        ArrayDeque<NetBuffer> held = packet.etherType() == NetBuffer.TYPE_ARP ? neighbour.heldArp : neighbour.held;
        if (held.size() < HELD_PACKETS) {
            held.addLast(packet);
        } else {
            net.drop(packet);
        }
        if (neighbour.path == null && !neighbour.askingForPath) {
            neighbour.askingForPath = true;
            net.device
                    .host()
                    .sa()
                    .path(net.device.lid(), neighbour.lid, net.pkey, path -> pathAnswered(neighbour, path));
        }
    }

    /** Puts held packets back into the transmit queue. They may be held again, for the next look-up. */
    void release(ArrayDeque<NetBuffer> held) {
        for (int left = held.size(); left > 0; left--) {
            net.enqueue(held.removeFirst());
        }
    }

    /** Forgets a neighbour's path and drops what waited for it. Later traffic asks again. */
    void forgetPath(Neighbour neighbour) {
        neighbour.path = null;
        net.dropAll(neighbour.held);
        net.dropAll(neighbour.heldArp);
    }

    void flush() {
        for (Neighbour neighbour : byAddress.values()) {
            forgetPath(neighbour);
            net.discardAll(neighbour.unresolved);
        }
        byAddress.clear();
    }

    int held() {
        int count = 0;
        for (Neighbour neighbour : byAddress.values()) {
            count += neighbour.unresolved.size() + neighbour.held.size() + neighbour.heldArp.size();
        }
        return count;
    }

    /** That of a neighbour's fragments and echoes. It is open before the neighbour can know us, so none overtakes another. */
    private void openChannel(int address) {
        net.channelOf(address, 0, 0);
    }

    private Neighbour entry(int address) {
        return byAddress.computeIfAbsent(address, Neighbour::new);
    }

    private boolean isCurrent(Neighbour neighbour) {
        return find(neighbour.address) == neighbour;
    }

    private void probe(Neighbour neighbour) {
        if (neighbour.station != null || !isCurrent(neighbour)) {
            return;
        }
        if (neighbour.probes++ == PROBES) {
            net.dropAll(neighbour.unresolved);
            byAddress.remove(neighbour.address);
            return;
        }
        ask(neighbour.address);
        net.loop.after(PROBE_INTERVAL_PS, () -> probe(neighbour));
    }

    private void pathAnswered(Neighbour neighbour, Optional<PathRecord> answer) {
        neighbour.askingForPath = false;
        if (answer.isEmpty()) {
            net.log("no path to " + Ipv4.format(neighbour.address) + " at LID " + neighbour.lid);
            forgetPath(neighbour);
            return;
        }
        neighbour.path = answer.get();
        release(neighbour.heldArp);
        release(neighbour.held);
    }
}
