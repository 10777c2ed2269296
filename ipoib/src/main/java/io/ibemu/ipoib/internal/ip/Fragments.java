package io.ibemu.ipoib.internal.ip;

import io.ibemu.ipoib.internal.driver.NetDevice;
import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Cuts packets to the MTU, and puts them together again. The fabric keeps their order, so a gap is a loss. */
final class Fragments {
    /** The packet that one source's fragments are building. */
    private static final class Partial {
        @Nullable
        NetBuffer packet;

        int receivedBytes;
    }

    private final NetBuffers buffers;
    private final ProtocolCounters counters;
    private final Int2ObjectHashMap<Partial> bySource = new Int2ObjectHashMap<>();
    private int held;

    Fragments(NetBuffers buffers, ProtocolCounters counters) {
        this.buffers = buffers;
        this.counters = counters;
    }

    /** How many packets of an MTU one packet becomes. */
    static int count(NetBuffer packet, int mtuBytes) {
        int payloadBytes = Ipv4.payloadBytes(packet);
        return payloadBytes + Ipv4.HEADER_BYTES <= mtuBytes ? 1 : (payloadBytes - 1) / stepBytes(mtuBytes) + 1;
    }

    void transmit(NetBuffer packet, NetDevice net) {
        int mtuBytes = net.mtuBytesTo(Ipv4.destination(packet));
        if (count(packet, mtuBytes) == 1) {
            net.transmit(packet);
            return;
        }
        int payloadBytes = Ipv4.payloadBytes(packet);
        for (int offset = 0; offset < payloadBytes; offset += stepBytes(mtuBytes)) {
            int bytes = Math.min(stepBytes(mtuBytes), payloadBytes - offset);
            NetBuffer fragment = buffers.take(Ipv4.PAYLOAD + bytes);
            fragment.copyFrom(packet, 0, 0, Ipv4.PAYLOAD);
            fragment.copyFrom(packet, Ipv4.PAYLOAD + offset, Ipv4.PAYLOAD, bytes);
            Ipv4.fragment(fragment, offset, offset + bytes < payloadBytes);
            fragment.channel = packet.channel;
            net.transmit(fragment);
        }
        buffers.free(packet);
    }

    /** Takes a packet, and returns the whole that it is or completes. */
    @Nullable
    NetBuffer reassemble(NetBuffer fragment) {
        int offset = Ipv4.fragmentOffsetBytes(fragment);
        boolean more = Ipv4.hasMoreFragments(fragment);
        if (offset == 0 && !more) {
            return fragment;
        }
        Partial partial = bySource.computeIfAbsent(Ipv4.source(fragment), (int unused) -> new Partial());
        NetBuffer whole = partial.packet;
        if (whole != null && (offset != partial.receivedBytes || Ipv4.id(whole) != Ipv4.id(fragment))) {
            counters.reassemblyFailures++;
            buffers.free(whole);
            held--;
            whole = null;
        }
        if (offset == 0) {
            whole = buffers.take(NetBuffer.LINK_HEADER_BYTES + Ipv4.MAX_BYTES);
            whole.copyFrom(fragment, 0, 0, Ipv4.PAYLOAD);
            whole.channel = fragment.channel;
            held++;
        }
        if (whole != null) {
            whole.copyFrom(fragment, Ipv4.PAYLOAD, Ipv4.PAYLOAD + offset, Ipv4.payloadBytes(fragment));
            partial.receivedBytes = offset + Ipv4.payloadBytes(fragment);
        }
        buffers.free(fragment);
        partial.packet = more ? whole : null;
        if (whole == null || more) {
            return null;
        }
        held--;
        whole.trim(Ipv4.PAYLOAD + partial.receivedBytes);
        Ipv4.fragment(whole, 0, false);
        return whole;
    }

    int held() {
        return held;
    }

    private static int stepBytes(int mtuBytes) {
        return (mtuBytes - Ipv4.HEADER_BYTES) & -Long.BYTES;
    }
}
