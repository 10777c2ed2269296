package io.ibemu.core.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ibemu.core.internal.subnet.ShortestPathSubnet;
import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.RandomStream;
import io.ibemu.core.kapi.mad.PortState;
import io.ibemu.core.kapi.wire.LinkFaults;
import io.ibemu.core.kapi.wire.Recovery;
import io.ibemu.core.kapi.wire.WireSettings;
import io.ibemu.core.subnet.PortQos;
import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Node;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Training, sweeps that take time, and bit errors. */
class RecoveryTest {
    private static final long MS = Time.MILLISECOND;
    private static final long SMP_PS = 10 * Time.MICROSECOND;
    private static final Recovery RECOVERY = new Recovery(500 * MS, SMP_PS, 3000 * MS);
    private static final String TREE = "fat-tree:leaves=4,spines=2,hosts_per_leaf=2";

    private final EventLoop loop = new EventLoop();
    private Fabric fabric;
    private LinkFaults faults;
    private byte[][] healthy;

    @Test
    void aLinkTrainsAndThenWaitsInInitForTheSweep() {
        build("star:hosts=2");
        Port port = host(1);
        faults.setLinkDown(port, true);
        runTo(200 * MS);
        faults.setLinkDown(port, false);
        runTo(700 * MS - 1);
        assertThat(fabric.registers.state(port)).isEqualTo(PortState.DOWN);
        assertThat(faults.untilStepPs()).isPresent();
        runTo(700 * MS);
        assertThat(fabric.registers.state(port)).isEqualTo(PortState.INIT);
        runTo(Time.SECOND);
        assertThat(fabric.registers.state(port)).isEqualTo(PortState.ACTIVE);
        // The switch with its ports and two cables, two adapters, one block of the table, and two ports in two steps.
        int smps = (2 + port.peer().node().portCount() + 1 + 2) + 2 * 3 + 1 + 2 * 2;
        assertThat(fabric.counters(port).initPs).isEqualTo(100 * MS + smps * SMP_PS);
        assertThat(faults.untilStepPs()).isEmpty();
    }

    @Test
    void aBreakStartsTheTrainingAfresh() {
        build("star:hosts=2");
        faults.retrain(host(1));
        runTo(400 * MS);
        faults.setLinkDown(host(1), true);
        faults.setLinkDown(host(1), false);
        runTo(899 * MS);
        assertThat(fabric.registers.state(host(1))).isEqualTo(PortState.DOWN);
        runTo(900 * MS);
        assertThat(fabric.registers.state(host(1))).isEqualTo(PortState.INIT);
    }

    @Test
    void switchesAreWrittenOneAfterAnother() {
        build(TREE);
        faults.setLinkDown(host(7), true);
        List<Long> rewritten = new ArrayList<>();
        while (loop.step(Long.MAX_VALUE)) {
            rewritten.add(rewritten());
        }
        assertThat(rewritten.stream().distinct()).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L);
    }

    @Test
    void aLinkThatComesUpDuringASweepIsLeftToTheNext() {
        build(TREE);
        faults.setRecovery(new Recovery(0, SMP_PS, 0));
        faults.setLinkDown(host(7), true);
        runTo(100 * MS + SMP_PS);
        faults.setLinkDown(host(7), false);
        runTo(200 * MS);
        assertThat(fabric.registers.state(host(7))).isEqualTo(PortState.INIT);
        assertThat(rewritten()).isEqualTo(6);
        runTo(210 * MS);
        assertThat(fabric.registers.state(host(7))).isEqualTo(PortState.ACTIVE);
        assertThat(rewritten()).isZero();
    }

    @Test
    void aManagerThatDiesLeavesItsSweepHalfDoneUntilAStandbyTakesOver() {
        build(TREE);
        faults.setLinkDown(host(7), true);
        while (rewritten() < 2) {
            assertThat(loop.step(Long.MAX_VALUE)).isTrue();
        }
        faults.setNodeDown(fabric.subnet().smPort().node(), true);
        long diedPs = loop.nowPs();
        assertThat(faults.untilStepPs()).hasValue(3000 * MS + WireSettings.DEFAULT.sweepDelayPs());
        runTo(diedPs + 3100 * MS);
        assertThat(rewritten()).isEqualTo(2);
        runTo(diedPs + 3110 * MS);
        assertThat(rewritten()).isEqualTo(6);
    }

    @Property(tries = 60)
    void whateverBreaksAndWhenItIsWholeOnceAllIsMended(@ForAll long seed) {
        RecoveryTest test = new RecoveryTest();
        test.build(TREE);
        test.breakAndMend(new RandomStream(seed, "faults"));
    }

    private void breakAndMend(RandomStream random) {
        faults.setRecovery(
                new Recovery(random.nextInt(3) * 40L * MS, random.nextInt(3) * MS, random.nextInt(2) * 200L * MS));
        if (random.nextInt(3) == 0) {
            faults.sweepOnlyEvery(300 * MS);
        }
        List<Port> links = fabric.topology().links();
        List<Node> nodes = fabric.topology().nodes();
        for (int i = 0; i < 30; i++) {
            switch (random.nextInt(3)) {
                case 0 -> faults.setLinkDown(links.get(random.nextInt(4)), random.nextInt(2) == 0);
                case 1 -> faults.setNodeDown(nodes.get(random.nextInt(nodes.size())), random.nextInt(3) == 0);
                default -> faults.retrain(links.get(random.nextInt(links.size())));
            }
            runTo(loop.nowPs() + random.nextInt(150) * MS);
        }
        links.forEach(link -> faults.setLinkDown(link, false));
        nodes.forEach(node -> faults.setNodeDown(node, false));
        runTo(loop.nowPs() + 5 * Time.SECOND);
        assertThat(loop.isIdle() && !faults.untilStepPs().isPresent()).isTrue();
        assertThat(links)
                .allMatch(link -> fabric.registers.passesData(link) && fabric.registers.passesData(link.peer()));
        assertThat(rewritten()).isZero();
    }

    @Test
    void aBitErrorRateTakesLongPacketsMoreOften() {
        for (int bytes : List.of(30, 4122)) {
            LinkCondition link = new LinkCondition();
            link.random = new RandomStream(1, "link");
            link.bitErrorRate = 2e-5;
            link.drawCleanBytes();
            for (int i = 0; i < 1_000_000; i++) {
                link.loss(bytes);
            }
            assertThat((double) link.corruptPackets)
                    .isCloseTo(1e6 * (1 - Math.pow(1 - 2e-5, 8 * bytes)), withinPercentage(4));
        }
    }

    private void build(String shape) {
        Topology topology = Topologies.generate(shape, new LinkRate(4, LinkSpeed.EDR));
        fabric = new Fabric(loop, new ShortestPathSubnet(topology, PortQos.PLAIN), WireSettings.DEFAULT, 1);
        faults = fabric.faults();
        faults.setRecovery(RECOVERY);
        healthy = fabric.forwardingTables();
    }

    private Port host(int number) {
        return fabric.topology().hosts().get(number).defaultPort();
    }

    /** The switches whose tables are not those of the healthy fabric. */
    private long rewritten() {
        byte[][] tables = fabric.forwardingTables();
        return IntStream.range(0, tables.length)
                .filter(node -> !Arrays.equals(tables[node], healthy[node]))
                .count();
    }

    private void runTo(long timePs) {
        loop.run(timePs, Integer.MAX_VALUE);
        loop.skipTo(timePs);
    }
}
