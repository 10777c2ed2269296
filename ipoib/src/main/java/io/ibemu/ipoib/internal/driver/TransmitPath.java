package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.ipoib.internal.packet.Arp;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import java.util.Objects;

/** Chooses how a packet leaves: to the broadcast group, as a datagram to a neighbour, or over a connection. */
final class TransmitPath {
    private static final int MULTICAST_QP = 0xff_ffff;

    private final NetDevice net;

    TransmitPath(NetDevice net) {
        this.net = net;
    }

    /** The driver's {@code ndo_start_xmit}, which the queue calls only while it is awake. */
    void start(Channel channel, NetBuffer packet) {
        Join.Member member = net.group.member();
        if (member == null) {
            if (packet.nextHop == Ipv4.BROADCAST) {
                net.group.hold(packet);
            } else {
                net.drop(packet);
            }
        } else if (packet.nextHop == Ipv4.BROADCAST) {
            channel.queue.address(member.mlid(), member.sl(), MULTICAST_QP, member.qkey());
            channel.queue.post(channel.sends, packet, member.mtuBytes());
        } else {
            startUnicast(channel, packet, member);
        }
    }

    private void startUnicast(Channel channel, NetBuffer packet, Join.Member member) {
        Neighbour neighbour = Objects.requireNonNull(net.neighbours.find(packet.nextHop));
        Arp.Station peer = Objects.requireNonNull(neighbour.station);
        PathRecord path = neighbour.path;
        if (path == null) {
            net.neighbours.hold(neighbour, packet);
        } else if (net.connections != null && peer.takesConnections() && packet.etherType() != NetBuffer.TYPE_ARP) {
            net.connections.send(neighbour, path, packet);
        } else {
            channel.queue.address(path.dlid(), path.sl(), peer.qpNumber(), member.qkey());
            channel.queue.post(channel.sends, packet, member.mtuBytes());
        }
    }
}
