package io.ibemu.ipoib.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.ipoib.internal.packet.Ipv4;
import io.ibemu.ipoib.internal.packet.NetBuffer;
import io.ibemu.ipoib.internal.packet.NetBuffers;
import io.ibemu.ipoib.internal.packet.Tcp;
import java.util.ArrayDeque;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class GroTest {
    private static final int SEGMENT_BYTES = 3000;

    private final NetBuffers buffers = new NetBuffers(true);
    private final ArrayDeque<NetBuffer> out = new ArrayDeque<>();
    private final Gro gro = new Gro(buffers, out);

    @Test
    void aFlowIsJoinedUpToTheLargestIpPacket() {
        for (int i = 0; i < 25; i++) {
            gro.receive(segment(1, i * SEGMENT_BYTES, SEGMENT_BYTES, Tcp.ACK));
        }
        gro.flush();

        assertThat(out).extracting(Tcp::segments).containsExactly(21, 4);
    }

    @Test
    void aDamagedSegmentIsLeftForIpToCount() {
        NetBuffer damaged = segment(1, SEGMENT_BYTES, SEGMENT_BYTES, Tcp.ACK);
        damaged.putLong(100, 1);
        gro.receive(segment(1, 0, SEGMENT_BYTES, Tcp.ACK));
        gro.receive(damaged);

        assertThat(out).containsExactly(damaged);
        assertThat(damaged.segmentBytes).isZero();
    }

    /** An operation picks one of three flows, and a full segment, a short one, a push, a loss or the end of a poll. */
    @Property(tries = 200)
    void everyByteComesOutOnceInItsPlaceAndInOrder(
            @ForAll @Size(max = 80) List<@IntRange(max = 23) Integer> operations) {
        buffers.freeAll(out);
        int[] next = new int[3];
        int sentBytes = 0;
        for (int operation : operations) {
            int flow = operation % 3;
            int kind = operation / 3;
            int bytes = kind == 4 ? 7 : SEGMENT_BYTES;
            if (kind == 7) {
                gro.flush();
            } else if (kind != 6) {
                gro.receive(segment(flow, next[flow], bytes, kind == 5 ? Tcp.ACK | Tcp.PUSH : Tcp.ACK));
                sentBytes += bytes;
            }
            next[flow] += bytes;
        }
        gro.flush();

        int[] reached = new int[3];
        for (NetBuffer packet : out) {
            int flow = Ipv4.sourcePort(packet);
            byte[] data = new byte[Tcp.dataBytes(packet)];
            packet.getBytes(Tcp.DATA_OFFSET, data);
            assertThat(Tcp.sequence(packet)).isGreaterThanOrEqualTo(reached[flow]);
            assertThat(data).isEqualTo(data(flow, Tcp.sequence(packet), data.length));
            reached[flow] = Tcp.sequence(packet) + data.length;
        }
        assertThat(out.stream().mapToInt(Tcp::dataBytes).sum()).isEqualTo(sentBytes);
        assertThat(buffers.inUse()).isEqualTo(out.size());
    }

    private NetBuffer segment(int port, int sequence, int bytes, int flags) {
        NetBuffer packet = buffers.take(Tcp.DATA_OFFSET + bytes);
        Ipv4.write(packet, Ipv4.TCP, 1, 2, 0);
        Tcp.write(packet, Tcp.HEADER_BYTES, flags, sequence, 0);
        packet.putBytes(Tcp.DATA_OFFSET, data(port, sequence, bytes));
        Tcp.seal(packet, port, 80);
        return packet;
    }

    private static byte[] data(int flow, int from, int bytes) {
        byte[] data = new byte[bytes];
        for (int i = 0; i < bytes; i++) {
            data[i] = (byte) ((from + i) % 251 + flow);
        }
        return data;
    }
}
