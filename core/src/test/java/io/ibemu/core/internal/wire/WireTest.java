package io.ibemu.core.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.packet.Headers;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.core.kapi.packet.PacketPool;
import io.ibemu.core.kapi.wire.CableDelays;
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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest extends WireRig {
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
            public void sent(int input, int wireBytes, long donePs) {}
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
            private int psn;

            @Override
            public void receive(Packet packet) {}

            @Override
            public void sent(int input, int wireBytes, long donePs) {
                if (++psn < count) {
                    send(0, 1, 0, 64, psn);
                }
            }
        });
        send(0, 1, 0, 64, 0);
        assertThat(loop.run(Long.MAX_VALUE, Integer.MAX_VALUE))
                .as("steps of the loop, when a burst takes one")
                .isLessThan(count / 10);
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
        packet.pkey = Subnet.DEFAULT_PKEY;
        end(6).send(packet, 0);
        drain();
        assertThat(arrivals)
                .extracting(Arrival::dlid)
                .containsExactlyInAnyOrder(end(0).lid(), end(1).lid(), end(15).lid());
        assertThat(wire.packetsInUse()).isZero();
        assertThat(wire.creditsOutstanding()).isZero();
    }

    @Test
    void eachCableAddsItsOwnDelayToPacketsAndCredits() {
        Topology star = Topologies.generate("star:hosts=3", EDR);
        long longPs = 100 * Time.MICROSECOND;
        settings = settings.with(new CableDelays(Map.of(star.hosts().get(0).defaultPort(), longPs)));
        build(star, PortQos.PLAIN);
        int fitting = WireSettings.DEFAULT.vlBufferBytes() / 64 / 65;
        for (int psn = 0; psn <= fitting; psn++) {
            send(0, 1, 0, 4096, psn);
        }
        send(2, 1, 0, 4096, 0);
        drain();
        long lengthPs = 4122 * PS_PER_BYTE;
        long firstPs = longPs + 90_000 + 50_000 + lengthPs;
        assertThat(arrivals.get(0).timePs()).isEqualTo(2 * 50_000 + 90_000 + lengthPs);
        assertThat(arrivals.get(1).timePs()).isEqualTo(firstPs);
        assertThat(arrivals.get(fitting + 1).timePs()).isEqualTo(2 * longPs + 90_000 + lengthPs + firstPs);
    }

    @Property(tries = 200)
    void aFlowKeepsItsOrderWhileLinksChangeTheirRates(@ForAll long seed, @ForAll boolean unlimited) {
        WireTest test = new WireTest();
        RandomStream random = new RandomStream(seed, "rates");
        Topology tree = Topologies.generate("fat-tree:k=4", new LinkRate(4, LinkSpeed.NDR));
        Topology.Builder edited = tree.edit();
        tree.links().stream()
                .filter(link -> unlimited
                        && link.node().isSwitch()
                        && link.peer().node().isSwitch())
                .forEach(link -> edited.cable(link, link.peer(), LinkRate.UNLIMITED));
        test.build(edited.build(), PortQos.PLAIN);
        List<Port> links = test.wire.topology().links();
        for (int psn = 0; psn < 2000; psn++) {
            test.send(0, 15, 0, random.nextInt(300), psn);
            Port link = links.get(random.nextInt(links.size()));
            LinkRate rate = random.nextInt(8) == 0 ? new LinkRate(1, LinkSpeed.SDR) : link.rate();
            test.loop.after(random.nextInt(50_000_000), () -> test.wire.faults().setRate(link, rate));
        }
        test.drain();
        assertThat(test.arrivals.stream().map(Arrival::psn).toList())
                .hasSize(2000)
                .isSorted();
    }

    @Property(tries = 100)
    void aLinkThatIsShortOfCreditsSendsOneBufferInEachRoundTrip(
            @ForAll @IntRange(min = 200_000, max = 900_000) int cablePs) {
        WireTest test = new WireTest();
        test.settings = new WireSettings(cablePs, CableDelays.NONE, 0, WireSettings.MIN_VL_BUFFER_BYTES, 0, false);
        test.build(Topologies.generate("star:hosts=2", EDR), PortQos.PLAIN);
        for (int psn = 0; psn <= 40; psn++) {
            test.send(0, 1, 0, 4096, psn);
        }
        test.drain();
        assertThat(test.arrivals.get(40).timePs() - test.arrivals.get(0).timePs())
                .isEqualTo(20 * (2L * cablePs + 4122 * PS_PER_BYTE));
    }

    /** The event that {@code sendAt} spares a packet makes no difference to it. */
    @Property(tries = 100)
    void aPacketGivenEarlyArrivesAsOneGivenOnTime(@ForAll long seed) {
        List<List<Arrival>> seen = new ArrayList<>();
        for (boolean early : List.of(true, false)) {
            WireTest test = new WireTest();
            test.build(Topologies.generate("star:hosts=2", EDR), PortQos.PLAIN);
            RandomStream random = new RandomStream(seed, "times");
            long readyPs = 0;
            for (int psn = 0; psn < 200; psn++) {
                long untilPs = test.loop.nowPs() + random.nextInt(300_000);
                test.loop.run(untilPs, Integer.MAX_VALUE);
                test.loop.skipTo(untilPs);
                readyPs = Math.max(readyPs + 1, untilPs + random.nextInt(400_000));
                Packet packet = test.packet(random.nextInt(9) == 0 ? 0 : 1, 0, random.nextInt(4097), psn);
                if (early) {
                    test.end(0).sendAt(packet, 0, readyPs);
                } else {
                    packet.travel(test.loop, ready -> test.end(0).send(ready, 0), readyPs);
                }
            }
            test.drain();
            test.arrivals.sort(Comparator.comparingInt(Arrival::psn));
            seen.add(test.arrivals);
        }
        assertThat(seen.get(0)).hasSize(200).isEqualTo(seen.get(1));
    }

    /** Ties within a tick may fall either way, but no packet may gain time by them, and no link may carry two at once. */
    @Property(tries = 200)
    void smallPacketsNeverBeatTheirCablesOrTheirLinks(@ForAll long seed) {
        WireTest test = new WireTest();
        RandomStream random = new RandomStream(seed, "load");
        long cablePs = (long) random.nextInt(40) << random.nextInt(17);
        test.settings = new WireSettings(cablePs, CableDelays.NONE, 0, WireSettings.MIN_VL_BUFFER_BYTES, 0, false);
        test.build(Topologies.generate("fat-tree:k=4", EDR), PortQos.PLAIN);
        long[] earliestPs = new long[3000];
        for (Port port :
                test.wire.topology().ports().stream().filter(Port::isCabled).toList()) {
            long[] freeAtPs = {0};
            test.wire.tap(port, (timePs, packet, vl) -> {
                assertThat(timePs).isGreaterThanOrEqualTo(Math.max(earliestPs[packet.psn], freeAtPs[0]));
                freeAtPs[0] = timePs + packet.wireBytes() * PS_PER_BYTE;
                earliestPs[packet.psn] = timePs + cablePs;
            });
        }
        for (int psn = 0; psn < earliestPs.length; psn++) {
            int id = psn;
            int from = random.nextInt(14);
            earliestPs[id] = random.nextInt(3_000_000);
            test.loop.after(earliestPs[id], () -> test.send(from, 14 + id % 2, id % 3, random.nextInt(40), id));
        }
        test.drain();
        assertThat(test.arrivals).hasSize(earliestPs.length);
    }

    @Property(tries = 200)
    void aFrameGivesBackTheHeadersThatItTook(@ForAll long seed, @ForAll Opcode opcode) {
        RandomStream random = new RandomStream(seed, "headers");
        PacketPool pool = new PacketPool();
        Frames frames = new Frames(pool);
        Packet packet = pool.take();
        packet.opcode = opcode;
        packet.dlid = random.nextInt(1 << 16);
        packet.slid = random.nextInt(1 << 16);
        packet.sl = (byte) random.nextInt(16);
        packet.pkey = random.nextInt(1 << 16);
        packet.destinationQp = random.nextInt(1 << 24);
        packet.psn = random.nextInt(1 << 24);
        packet.remoteAddress = seed;
        packet.payloadBytes = random.nextInt(10_241);
        packet.ackRequest = random.nextInt(2) == 0;
        packet.solicited = random.nextInt(2) == 0;
        packet.global = random.nextInt(2) == 0;
        byte[] before = headers(packet);
        int frame = frames.admit(packet, random.nextInt(256));
        Packet other = pool.take();
        assertThat(headers(frames.copyOf(frame))).isEqualTo(before);
        assertThat(frames.release(frame))
                .isNotSameAs(other)
                .extracting(WireTest::headers)
                .isEqualTo(before);
    }

    @Property(tries = 200)
    void packetsAndCreditsAreConservedAndEachFlowKeepsItsOrder(
            @ForAll long seed, @ForAll boolean faults, @ForAll boolean express) {
        WireTest test = new WireTest();
        Topology topology = RandomFabrics.of(seed);
        test.settings =
                (express ? WireSettings.DEFAULT.asExpress() : WireSettings.DEFAULT).with(someDelays(topology, seed));
        test.build(topology, new PortQos(PortQos.PLAIN.vlBySl(), List.of(), List.of(), 0, Time.MILLISECOND));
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

    private static byte[] headers(Packet packet) {
        byte[] bytes = new byte[Headers.MAX_BYTES];
        Headers.write(packet, 0, 1, 2, new UnsafeBuffer(bytes), 0);
        return bytes;
    }

    /** For half of the seeds, each cable gets a delay of its own, from none to 200 us. */
    private static CableDelays someDelays(Topology topology, long seed) {
        RandomStream random = new RandomStream(seed, "delays");
        return seed % 2 == 0
                ? CableDelays.NONE
                : new CableDelays(topology.links().stream()
                        .collect(Collectors.toMap(
                                link -> link, link -> (long) random.nextInt(200) << random.nextInt(21))));
    }

    private static List<PortQos.Turn> turns(String table) {
        return Stream.of(table.split(" ", -1))
                .filter(turn -> !turn.isEmpty())
                .map(turn -> new PortQos.Turn(turn.charAt(0) - '0', Integer.parseInt(turn.substring(2))))
                .toList();
    }
}
