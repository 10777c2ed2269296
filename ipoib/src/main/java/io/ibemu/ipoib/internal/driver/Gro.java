package io.ibemu.ipoib.internal.driver;

import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.ipoib.internal.packet.Tcp;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Generic receive offload: joins the TCP segments of a flow that come in one poll, so that IP and TCP handle
 * them as one. A joined packet's checksums are those of its first segment, and each segment's were checked here.
 */
final class Gro {
    /** Linux has 8 lists of 8. */
    private static final int MAX_FLOWS = 64;

    private final NetBuffers buffers;
    private final ArrayDeque<NetBuffer> out;
    private final List<NetBuffer> growing = new ArrayList<>();

    /** @param out takes the packets, each flow's in order */
    Gro(NetBuffers buffers, ArrayDeque<NetBuffer> out) {
        this.buffers = buffers;
        this.out = out;
    }

    void receive(NetBuffer packet) {
        if (!isSoundSegment(packet)) {
            out.addLast(packet);
            return;
        }
        for (int i = growing.size() - 1; i >= 0; i--) {
            NetBuffer earlier = growing.get(i);
            if (!Tcp.isSameFlow(earlier, packet)) {
                continue;
            }
            if (fits(earlier, packet)) {
                join(i, packet);
                return;
            }
            out.addLast(growing.remove(i));
        }
        packet.segmentBytes = Tcp.dataBytes(packet);
        if (packet.segmentBytes == 0 || Tcp.has(packet, Tcp.SYN | Tcp.FIN | Tcp.RESET | Tcp.PUSH)) {
            out.addLast(packet);
            return;
        }
        if (growing.size() == MAX_FLOWS) {
            out.addLast(growing.remove(0));
        }
        growing.add(packet);
    }

    /** Ends a poll. Only a kernel with a tick of 1000 Hz, where the default is 250, would hold packets for the next. */
    void flush() {
        for (int i = 0; i < growing.size(); i++) {
            out.addLast(growing.get(i));
        }
        growing.clear();
    }

    private static boolean isSoundSegment(NetBuffer packet) {
        return packet.etherType() == NetBuffer.TYPE_IPV4
                && packet.bytes() >= Tcp.DATA_OFFSET
                && Ipv4.protocol(packet) == Ipv4.TCP
                && !Ipv4.isFragment(packet)
                && Ipv4.isValid(packet)
                && Ipv4.isPayloadValid(packet);
    }

    private static boolean fits(NetBuffer earlier, NetBuffer next) {
        int bytes = Tcp.dataBytes(next);
        return bytes > 0
                && bytes <= earlier.segmentBytes
                && earlier.bytes() - NetBuffer.LINK_HEADER_BYTES + bytes <= Ipv4.MAX_BYTES
                && Tcp.continues(earlier, next);
    }

    /** A short segment, a push or a FIN is the last. */
    private void join(int index, NetBuffer next) {
        NetBuffer earlier = growing.get(index);
        buffers.append(earlier, next, Tcp.dataOffset(next));
        Tcp.takeFlags(earlier, next);
        if (Tcp.dataBytes(next) < earlier.segmentBytes || Tcp.has(next, Tcp.FIN | Tcp.PUSH)) {
            out.addLast(growing.remove(index));
        }
        buffers.free(next);
    }
}
