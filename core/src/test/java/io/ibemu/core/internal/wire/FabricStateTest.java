package io.ibemu.core.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.internal.state.SwitchTables;
import io.ibemu.core.kapi.event.DropCause;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.mad.SmpAttribute;
import io.ibemu.core.kapi.mad.SubnetSetters;
import io.ibemu.core.kapi.wire.PortCounters;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.testing.RandomFabrics;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** What is written through the management agents takes effect on the wire, in the middle of a run. */
class FabricStateTest extends WireRig {
    @Test
    void onlyAnActivePortSendsAndOnlyAnArmedOneTakesIn() {
        build(Topologies.generate("star:hosts=2", EDR), PortQos.PLAIN);
        Port own = end(0).port();
        assertThat(delivers(0, 1)).isTrue();

        assertThat(sma().setState(own, PortState.DOWN)).isTrue();
        assertThat(List.of(stateCode(own), stateCode(own.peer()))).containsOnly(2);
        assertThat(delivers(0, 1) || delivers(1, 0)).isFalse();
        assertThat(sma().setState(own, PortState.ACTIVE)).isFalse();
        assertThat(sma().setState(own, PortState.ARMED)).isTrue();
        assertThat(sma().setState(own, PortState.ACTIVE))
                .as("while its peer is in Init")
                .isFalse();
        assertThat(sma().setState(own.peer(), PortState.ARMED)).isTrue();
        assertThat(delivers(0, 1) || delivers(1, 0)).isFalse();

        assertThat(sma().setState(own, PortState.ACTIVE)).isTrue();
        assertThat(List.of(stateCode(own), stateCode(own.peer()))).containsExactly(4, 3);
        assertThat(List.of(delivers(0, 1), delivers(1, 0))).containsExactly(true, false);
        assertThat(wire.counters(own).linkDowned).isEqualTo(1);
    }

    @Test
    void aLinkThatReturnsWaitsInInitForTheSweep() {
        build(Topologies.generate("star:hosts=2", EDR), PortQos.PLAIN);
        Port own = end(1).port();
        wire.faults().setLinkDown(own, true);
        assertThat(stateCode(own)).isEqualTo(1);
        assertThat(sma().setState(own, PortState.ARMED)).isFalse();
        wire.faults().setLinkDown(own, false);
        assertThat(stateCode(own)).isEqualTo(2);
        assertThat(delivers(0, 1)).as("sent before the sweep").isFalse();
        assertThat(stateCode(own)).isEqualTo(4);
        assertThat(delivers(0, 1)).isTrue();
        assertThat(wire.counters(own).initPs).isEqualTo(settings.sweepDelayPs());
        assertThat(wire.counters(own).downPs).isEqualTo(settings.sweepDelayPs());
    }

    @Test
    void aPortAnswersToItsNewLidOnceTheSwitchKnowsIt() {
        build(Topologies.generate("star:hosts=2", EDR), PortQos.PLAIN);
        assertThat(delivers(0, 1)).isTrue();
        Port own = end(1).port();
        Node hub = own.peer().node();
        byte[] shared = wire.subnet().forwardingTable(hub);
        byte[] asGiven = shared.clone();
        assertThat(wire.forwardingTables()[hub.index()]).isSameAs(shared);

        sma().setLid(own, 130, 0);
        assertThat(delivers(0, 1)).isFalse();
        byte[] block = new byte[SmpAttribute.BYTES];
        block[2] = (byte) own.peer().number();
        sma().setForwardingBlock(hub, 2, block);
        assertThat(delivers(0, 1) && delivers(1, 0)).isTrue();
        assertThat(get(SmpAttribute.LINEAR_FORWARDING_TABLE, 2, own.peer()).array())
                .isEqualTo(block);
        assertThat(get(SmpAttribute.LINEAR_FORWARDING_TABLE, 1, own.peer()).array())
                .containsOnly((byte) Subnet.NO_ROUTE);
        assertThat(get(SmpAttribute.PORT_INFO, 0, own).getShort(16)).isEqualTo((short) 130);
        assertThat(shared).isEqualTo(asGiven);
    }

    @Property(tries = 100)
    void writingABlockChangesNeitherASharedTableNorASnapshot(@ForAll long seed) {
        RandomStream random = new RandomStream(seed, "blocks");
        SwitchTables tables = new SwitchTables(Topologies.generate("star:hosts=1", EDR));
        byte[] expected = new byte[4 * SmpAttribute.BYTES];
        IdentityHashMap<byte[], byte[]> lent = new IdentityHashMap<>();
        tables.setTable(0, expected.clone());
        for (byte step = 1; step < 30; step++) {
            byte[] block = new byte[SmpAttribute.BYTES];
            Arrays.fill(block, step);
            int at = random.nextInt(4);
            tables.setBlock(0, at, block);
            System.arraycopy(block, 0, expected, at * block.length, block.length);
            if (random.nextInt(3) == 0) {
                lent.put(tables.snapshot()[0], expected.clone());
            } else if (random.nextInt(3) == 0) {
                byte[] given = expected.clone();
                tables.setTable(0, given);
                lent.put(given, expected.clone());
            }
        }
        assertThat(tables.snapshot()[0]).isEqualTo(expected);
        lent.forEach((table, asLent) -> assertThat(table).isEqualTo(asLent));
    }

    @Test
    void aPortDropsWhatIsNotOfItsPartitions() {
        build(Topologies.generate("star:hosts=2", EDR), PortQos.PLAIN);
        assertThat(delivers(0, 1)).isTrue();
        sma().setPkeys(end(1).port(), List.of(0x8001));
        assertThat(delivers(0, 1)).isFalse();
        assertThat(loop.trace().drops(DropCause.WRONG_KEY)).isEqualTo(1);
        sma().setPkeys(end(1).port(), List.of(0x8001, 0x7fff));
        assertThat(delivers(0, 1)).isTrue();
        assertThat(get(SmpAttribute.PKEY_TABLE, 0, end(1).port()).getInt(0)).isEqualTo(0x8001_7fff);
    }

    @Test
    void newArbitrationTablesShareTheLinkAmongPacketsThatAlreadyWait() {
        build(Topologies.generate("star:hosts=2", EDR), qos(PortQos.PLAIN.vlBySl(), 65, 0));
        for (int psn = 0; psn < 1000; psn++) {
            send(0, 1, psn % 2, 4096, psn);
        }
        loop.run(100 * 4122 * PS_PER_BYTE, Integer.MAX_VALUE);
        assertThat(arrivals).extracting(Arrival::sl).containsOnly(0);
        for (Port port : List.of(end(0).port(), end(1).port().peer())) {
            sma().setQos(port, qos(PortQos.PLAIN.vlBySl(), 65, 195));
        }
        drain();
        assertThat(arrivals).hasSize(1000);
        assertThat(arrivals.subList(110, 510))
                .filteredOn(arrival -> arrival.sl() == 1)
                .hasSize(300);
        assertThat(wire.creditsOutstanding()).isZero();
    }

    @Test
    void aNewSlToVlTableHoldsForTheNextPacket() {
        build(Topologies.generate("star:hosts=2", EDR), PortQos.PLAIN);
        List<Integer> vls = new ArrayList<>();
        Port exit = end(1).port().peer();
        wire.tap(exit, (timePs, packet, vl) -> vls.add(vl));
        for (int vl : List.of(0, 5, PortQos.VL15, 0)) {
            sma().setQos(exit, new PortQos(Collections.nCopies(PortQos.SLS, vl), List.of(), List.of(), 0, 0));
            assertThat(delivers(0, 1)).isEqualTo(vl != PortQos.VL15);
        }
        assertThat(vls).containsExactly(0, 5, 0);
    }

    @Test
    void aSwitchMapsAnSlByThePortThatItCameInBy() {
        build(Topologies.generate("star:hosts=3", EDR), PortQos.PLAIN);
        List<Integer> vls = new ArrayList<>();
        Port exit = end(2).port().peer();
        wire.tap(exit, (timePs, packet, vl) -> vls.add(vl));
        List<List<Integer>> byInput = Stream.of(0, 4, 6, 0)
                .map(vl -> Collections.nCopies(PortQos.SLS, vl))
                .toList();
        sma().setQos(exit, new PortQos(byInput.get(0), List.of(), List.of(), 0, 0, byInput));
        assertThat(delivers(0, 2) && delivers(1, 2) && delivers(0, 2)).isTrue();
        assertThat(vls).containsExactly(4, 6, 4);
    }

    @Property(tries = 100)
    void everyPortWhoseCountersChangeIsReported(@ForAll long seed) {
        FabricStateTest test = new FabricStateTest();
        test.build(
                RandomFabrics.of(seed), new PortQos(PortQos.PLAIN.vlBySl(), List.of(), List.of(), 0, Time.MILLISECOND));
        Fabric fabric = test.wire;
        RandomStream random = new RandomStream(seed, "load");
        List<Port> links = fabric.topology().links();
        List<Port> ports =
                links.stream().flatMap(link -> Stream.of(link, link.peer())).toList();
        int hosts = fabric.topology().hosts().size();
        Map<Port, List<Long>> known = new HashMap<>();
        Consumer<Port> read = port -> known.put(port, sending(fabric.counters(port)));
        ports.forEach(read);
        for (int round = 0; round < 20; round++) {
            for (int i = random.nextInt(60); i > 0; i--) {
                test.send(random.nextInt(hosts), random.nextInt(hosts), 0, 2048, i);
            }
            Port link = links.get(random.nextInt(links.size()));
            fabric.faults().setLinkDown(link, random.nextInt(8) == 0);
            fabric.faults().setCorruption(link, random.nextInt(8) == 0 ? 0.5 : 0);
            test.loop.run(Long.MAX_VALUE, random.nextInt(500));
            fabric.forEachChanged(read);
            ports.forEach(port -> assertThat(known.get(port)).isEqualTo(sending(fabric.counters(port))));
        }
    }

    private static List<Long> sending(PortCounters c) {
        return List.of(
                c.xmitPackets, c.xmitDiscards, c.xmitWaitPs, c.rcvErrors, c.loopbackPs, c.downPs, c.unroutedPackets);
    }

    private static PortQos qos(List<Integer> vlBySl, int weight0, int weight1) {
        return new PortQos(
                vlBySl, List.of(), List.of(new PortQos.Turn(0, weight0), new PortQos.Turn(1, weight1)), 0, 0);
    }

    private SubnetSetters sma() {
        return wire.agents().setters();
    }

    private boolean delivers(int from, int to) {
        arrivals.clear();
        send(from, to, 0, 64, 0);
        drain();
        return !arrivals.isEmpty();
    }

    private int stateCode(Port port) {
        return get(SmpAttribute.PORT_INFO, port.number(), port).get(32) & 0xF;
    }

    private ByteBuffer get(SmpAttribute attribute, int modifier, Port arrival) {
        ByteBuffer data = ByteBuffer.allocate(SmpAttribute.BYTES);
        assertThat(wire.agents().get(attribute, modifier, arrival, data)).isEqualTo(Mad.OK);
        return data;
    }
}
