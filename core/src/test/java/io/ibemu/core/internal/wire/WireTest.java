package io.ibemu.core.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.internal.subnet.ShortestPathSubnet;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.wire.Endpoint;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.testing.RandomFabrics;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
    private static final LinkRate EDR = new LinkRate(4, LinkSpeed.EDR);
    private static final long PS_PER_BYTE = 80;

    private final EventLoop loop = new EventLoop();
    private final List<Arrival> arrivals = new ArrayList<>();
    private WireSettings settings = WireSettings.DEFAULT;
    private Fabric wire;

    private record Arrival(long timePs, int slid, int dlid, int sl, int psn) {}

    @Test
    void cutThroughSerialisesAPacketOnce() {
        build(Topologies.generate("fat-tree:k=4", EDR), PortQos.PLAIN);
        send(0, 15, 0, 4096, 0);
        drain();
        assertThat(arrivals.get(0).timePs()).isEqualTo(4122 * PS_PER_BYTE + 6 * 50_000 + 5 * 90_000);
    }

    @Test
    void aFastLinkCannotFinishBeforeASlowOneHasDeliveredTheTail() {
        Topology star = Topologies.generate("star:hosts=2", EDR);
        Port slow = star.hosts().get(0).defaultPort();
        build(
                star.edit()
                        .cable(slow, slow.peer(), new LinkRate(1, LinkSpeed.EDR))
                        .build(),
                PortQos.PLAIN);
        send(0, 1, 0, 4096, 0);
        drain();
        assertThat(arrivals.get(0).timePs()).isEqualTo(4122 * 4 * PS_PER_BYTE + 2 * 50_000 + 90_000);
    }

    @ParameterizedTest
    @CsvSource({
        // high table, low table, high limit, VL0's share of the first 400 packets
        "'', 0:195 1:65, 0, 0.75",
        "0:255, 1:1, 255, 1.0",
        "0:255, 1:1, 0, 0.5",
        "0:255, 1:1, 4, 0.8",
        "'', 0:1, 0, 1.0"
    })
    void arbitrationTablesShareTheLink(String high, String low, int highLimit, double share) {
        build(
                Topologies.generate("star:hosts=2", EDR),
                new PortQos(PortQos.PLAIN.vlBySl(), turns(high), turns(low), highLimit, 0));
        for (int psn = 0; psn < 1000; psn++) {
            send(0, 1, psn % 2, 4096, psn);
        }
        drain();
        assertThat(arrivals.stream()
                                .limit(400)
                                .filter(arrival -> arrival.sl() == 0)
                                .count()
                        / 400.0)
                .isCloseTo(share, within(0.01));
    }

    @Test
    void aBlockedHeadIsDroppedAtItsLifetimeAndTheWaitIsCounted() {
        long lifePs = Time.MILLISECOND;
        build(
                Topologies.generate("star:hosts=2", EDR),
                new PortQos(PortQos.PLAIN.vlBySl(), List.of(), List.of(), 0, lifePs));
        end(1).attach(new Endpoint() {
            @Override
            public void receive(Packet packet) {}

            @Override
            public void sent(Packet packet, int input, long donePs) {}
        });
        int fitting = WireSettings.DEFAULT.vlBufferBytes() / 64 / 65;
        for (int psn = 0; psn < fitting + 2; psn++) {
            send(0, 1, 0, 4096, psn);
        }
        drain();
        PortCounters counters = wire.counters(end(1).port().peer());
        assertThat(counters.xmitPackets).isEqualTo(fitting);
        assertThat(counters.xmitDiscards)
                .isEqualTo(loop.trace().drops(DropCause.HEAD_OF_QUEUE))
                .isEqualTo(2);
        assertThat(counters.xmitWaitPs).isEqualTo(2 * lifePs);
    }

    @Test
    void anExpressWireKeepsTheRateAndOrderOfAnAdapterThatSendsAgainAtOnce() {
        settings = WireSettings.DEFAULT.asExpress();
        build(Topologies.generate("star:hosts=2", EDR), PortQos.PLAIN);
        int count = 10_000;
        end(0).attach(new Endpoint() {
            @Override
            public void receive(Packet packet) {}

            @Override
            public void sent(Packet packet, int input, long donePs) {
                if (packet.psn + 1 < count) {
                    send(0, 1, 0, 64, packet.psn + 1);
                }
            }
        });
        send(0, 1, 0, 64, 0);
        drain();
        assertThat(arrivals.stream().map(Arrival::psn).toList()).hasSize(count).isSorted();
        assertThat(arrivals.get(count - 1).timePs()).isCloseTo(count * 90L * PS_PER_BYTE, within(Time.MICROSECOND));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void multicastReachesEachOtherMemberOnce(boolean express) {
        settings = express ? settings.asExpress() : settings;
        build(Topologies.generate("fat-tree:k=4", EDR), PortQos.PLAIN);
        List.of(0, 1, 6, 15)
                .forEach(host -> wire.subnet().joinBroadcast(end(host).port(), Subnet.DEFAULT_PKEY));
        Packet packet = wire.packets.take();
        packet.opcode = Opcode.UD_SEND;
        packet.dlid = Subnet.FIRST_MULTICAST_LID;
        end(6).send(packet, 0);
        drain();
        assertThat(arrivals)
                .extracting(Arrival::dlid)
                .containsExactlyInAnyOrder(end(0).lid(), end(1).lid(), end(15).lid());
        assertThat(wire.packetsInUse()).isZero();
        assertThat(wire.creditsOutstanding()).isZero();
    }

    @Property(tries = 200)
    void packetsAndCreditsAreConservedAndEachFlowKeepsItsOrder(
            @ForAll long seed, @ForAll boolean faults, @ForAll boolean express) {
        WireTest test = new WireTest();
        test.settings = express ? WireSettings.DEFAULT.asExpress() : WireSettings.DEFAULT;
        test.build(
                RandomFabrics.of(seed), new PortQos(PortQos.PLAIN.vlBySl(), List.of(), List.of(), 0, Time.MILLISECOND));
        test.checkRandomLoad(new RandomStream(seed, "load"), faults);
    }

    private void checkRandomLoad(RandomStream random, boolean faulty) {
        int hosts = wire.topology().hosts().size();
        if (faulty) {
            List<Port> links = wire.topology().links();
            LinkFaults faults = wire.faults();
            faults.setCorruption(links.get(random.nextInt(links.size())), 0.1);
            loop.after(5 * Time.MICROSECOND, () -> faults.setLinkDown(links.get(random.nextInt(links.size())), true));
        }
        int count = 1500;
        for (int psn = 0; psn < count; psn++) {
            send(random.nextInt(hosts), random.nextInt(hosts), random.nextInt(3), random.nextInt(2049), psn);
        }
        drain();
        long dropped =
                Arrays.stream(DropCause.values()).mapToLong(loop.trace()::drops).sum();
        assertThat(arrivals.size() + dropped).isEqualTo(count);
        assertThat(faulty ? 0 : dropped - loop.trace().drops(DropCause.HEAD_OF_QUEUE))
                .isZero();
        assertThat(wire.packetsInUse()).isZero();
        assertThat(wire.creditsOutstanding()).isZero();
        arrivals.stream()
                .collect(Collectors.groupingBy(arrival -> List.of(arrival.slid(), arrival.dlid(), arrival.sl())))
                .values()
                .forEach(flow -> assertThat(flow.stream().map(Arrival::psn).toList())
                        .isSorted()
                        .doesNotHaveDuplicates());
    }

    private void build(Topology topology, PortQos qos) {
        wire = new Fabric(loop, new ShortestPathSubnet(topology, qos), settings, 1);
        for (int host = 0; host < topology.hosts().size(); host++) {
            AdapterPort end = end(host);
            end.attach(new Endpoint() {
                @Override
                public void receive(Packet packet) {
                    arrivals.add(new Arrival(loop.nowPs(), packet.slid, end.lid(), packet.sl, packet.psn));
                    end.freeBuffer(packet, loop.nowPs());
                    wire.packets.recycle(packet);
                }

                @Override
                public void sent(Packet packet, int input, long donePs) {}
            });
        }
    }

    private AdapterPort end(int host) {
        return wire.endPort(wire.topology().hosts().get(host).defaultPort());
    }

    private void send(int from, int to, int sl, int bytes, int psn) {
        Packet packet = wire.packets.take();
        packet.opcode = Opcode.SEND_ONLY;
        packet.dlid = end(to).lid();
        packet.sl = (byte) sl;
        packet.payloadBytes = bytes;
        packet.psn = psn;
        end(from).send(packet, 0);
    }

    private void drain() {
        loop.run(Long.MAX_VALUE, Integer.MAX_VALUE);
    }

    private static List<PortQos.Turn> turns(String table) {
        return Stream.of(table.split(" ", -1))
                .filter(turn -> !turn.isEmpty())
                .map(turn -> new PortQos.Turn(turn.charAt(0) - '0', Integer.parseInt(turn.substring(2))))
                .toList();
    }
}
