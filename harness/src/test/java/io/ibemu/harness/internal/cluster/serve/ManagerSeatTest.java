package io.ibemu.harness.internal.cluster.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.kapi.CoreModule;
import io.ibemu.core.kapi.mad.BareFabric;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import java.io.IOException;
import java.net.DatagramSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Who may change the fabric, and when. Each client holds a UDP port, as a living process does. */
class ManagerSeatTest {
    private static final Topology STAR = Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.QDR));

    private final BareFabric fabric = CoreModule.bareFabric(STAR);
    private final List<String> log = new ArrayList<>();
    private final LoopbackPorts ports = LoopbackPorts.bind(0);
    private final ManagerSeat seat = new ManagerSeat(fabric, ports, log::add);
    private final DatagramSocket firstSocket = new DatagramSocket(LoopbackPorts.address(0));
    private final DatagramSocket secondSocket = new DatagramSocket(LoopbackPorts.address(0));
    private final Client first = new Client(STAR.smPort(), firstSocket.getLocalPort());
    private final Client second = new Client(STAR.smPort(), secondSocket.getLocalPort());

    ManagerSeatTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        firstSocket.close();
        secondSocket.close();
        ports.close();
    }

    @Test
    void listensOnTheLoopbackAddressOnly() {
        assertThat(List.of(ports.control(), ports.data()))
                .allMatch(channel ->
                        channel.socket().getLocalAddress().getHostAddress().equals("127.0.0.1"));
    }

    @Test
    void onlyTheFirstManagerChangesTheFabricAndOnlyUntilItIsSealed() {
        assertThat(lidAfterSet(first, 5, Mad.BYTES)).as("before its claim").isZero();
        assertThat(List.of(seat.claim(first), seat.claim(second))).containsExactly(true, false);
        assertThat(lidAfterSet(second, 6, Mad.BYTES)).isZero();
        assertThat(lidAfterSet(first, 7, 100)).as("cut short").isZero();
        assertThat(lidAfterSet(first, 8, Mad.BYTES)).isEqualTo(8);
        seat.sealIf(() -> true);
        assertThat(lidAfterSet(first, 9, Mad.BYTES)).isEqualTo(8);
        assertThat(log).anyMatch(line -> line.contains("a second subnet manager"));
    }

    @Test
    void aManagerThatHasWrittenNothingLeavesTheSeatToTheNext() {
        seat.claim(first);
        firstSocket.close();
        assertThat(seat.claim(second)).isTrue();
        assertThat(lidAfterSet(second, 6, Mad.BYTES)).isEqualTo(6);
    }

    @Test
    void oneThatDiesHalfWayEndsTheWaitAndHasNoHeir() {
        seat.claim(first);
        lidAfterSet(first, 5, Mad.BYTES);
        firstSocket.close();
        assertThat(seat.await(() -> false, Duration.ofMinutes(1))).isFalse();
        assertThat(seat.hasLeft()).isTrue();
        assertThat(seat.claim(second)).isFalse();
    }

    /** Sends a Set of PortInfo to the sender's own port. */
    private int lidAfterSet(Client sender, int lid, int madBytes) {
        Envelope envelope = new Envelope(ByteBuffer.allocate(Envelope.BYTES)
                .putShort(0, (short) -1)
                .putLong(24, madBytes)
                .array());
        envelope.mad
                .body()
                .put(0, new byte[] {1, (byte) Mad.DIRECTED_ROUTE, 1, Mad.SET})
                .putShort(16, (short) 0x15)
                .putShort(80, (short) lid);
        assertThat(seat.carry(envelope, sender)).isTrue();
        return fabric.agents().lid(sender.port());
    }
}
