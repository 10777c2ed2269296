package io.ibemu.ipoib.internal.driver;

import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.ipoib.internal.packet.Tcp;
import io.ibemu.verbs.kapi.device.DatagramOffloads;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.agrona.collections.Hashing;

/** The adapter's part in large sends and in receive-side scaling. The host only fills its table. */
final class AdapterOffloads implements DatagramOffloads {
    private static final int NO_QP = 0;

    private final long key;
    private final AtomicIntegerArray qpByHash;
    /** The adapter's own, since it may run on another thread. */
    private final NetBuffers buffers;

    private volatile boolean hashesUdpPorts = true;

    /** @param key that of the hash, which Linux draws at boot */
    AdapterOffloads(int channels, long key, boolean carriesPayload) {
        this.key = key;
        qpByHash = new AtomicIntegerArray(channels);
        buffers = new NetBuffers(carriesPayload);
    }

    int hash(int remoteAddress, int remotePort, int localPort) {
        long flow = (long) remoteAddress << Integer.SIZE | (long) remotePort << Short.SIZE | localPort;
        return Math.floorMod(Hashing.hash(flow ^ key), qpByHash.length());
    }

    void route(int hash, int qpNumber) {
        qpByHash.set(hash, qpNumber);
    }

    /** As {@code ethtool -N rx-flow-hash udp4 sd}: all the datagrams of one peer then keep their order. */
    void ignoreUdpPorts() {
        hashesUdpPorts = false;
    }

    @Override
    public int headerBytes() {
        return Tcp.DATA_OFFSET;
    }

    @Override
    public void finishSegment(Packet datagram, int index, int segmentBytes, boolean last) {
        NetBuffer segment = buffers.take(datagram.payloadBytes);
        segment.read(datagram);
        Tcp.segment(segment, index, segmentBytes, last);
        segment.getBytes(0, datagram.data(), 0, Tcp.DATA_OFFSET);
        buffers.free(segment);
    }

    @Override
    public int steer(Packet datagram, int ownNumber) {
        if (qpByHash.length() == 1 || datagram.isMulticast() || datagram.dataBytes < Ipv4.PAYLOAD) {
            return ownNumber;
        }
        NetBuffer start = buffers.take(Math.min(datagram.dataBytes, Ipv4.PAYLOAD + Integer.BYTES));
        start.read(datagram);
        int qpNumber = start.etherType() == NetBuffer.TYPE_IPV4 ? qpByHash.get(hash(start)) : NO_QP;
        buffers.free(start);
        return qpNumber == NO_QP ? ownNumber : qpNumber;
    }

    private int hash(NetBuffer packet) {
        int protocol = Ipv4.protocol(packet);
        return !Ipv4.isFragment(packet) && (protocol == Ipv4.TCP || (protocol == Ipv4.UDP && hashesUdpPorts))
                ? hash(Ipv4.source(packet), Ipv4.sourcePort(packet), Ipv4.destinationPort(packet))
                : hash(Ipv4.source(packet), 0, 0);
    }
}
